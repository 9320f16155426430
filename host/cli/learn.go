package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/solvers/learn"
)

func init() { register(learnCommand) }

func learnCommand() *cobra.Command {
	var (
		request simkern.LearnRequest
		seed    int
		asJSON  bool
	)
	command := &cobra.Command{
		Use:   "learn DIR",
		Short: "Fit the learner to a run's outcomes, and say whether the simulation helps",
		Example: `  simkern learn radiation.run
  simkern learn study.run --data follow-up.csv --outcome response`,
		Args: arguments("DIR"),
		RunE: func(command *cobra.Command, args []string) error {
			request.Dir = args[0]
			if command.Flags().Changed("seed") {
				request.Seed = &seed
			}
			scores, err := simkern.Learn(command.Context(), request, observe(command))
			if err != nil {
				return err
			}
			return show(command, asJSON, scores, printVerdict)
		},
	}
	flags := command.Flags()
	dataFlags(flags, &request.Data, "a `TABLE` of new outcomes for the run's samples")
	labelFlags(flags, &request.Data)
	countFlag(flags, &seed, "seed", 0, "seed of the folds and forests (default: the run's)")
	workersFlag(flags, &request.Workers)
	jsonFlag(flags, &asJSON)
	return command
}

func printVerdict(out io.Writer, s *learn.Summary) {
	if s.Further != nil {
		printField(out, "outcome", s.Outcome)
	}
	printScores(out, s)
	for _, further := range s.Further {
		printField(out, "outcome", further.Outcome)
		printScores(out, &further)
	}
}

func printScores(out io.Writer, s *learn.Summary) {
	rows, times, digits := fmt.Sprintf("%d rows", s.Rows), "once", 3
	if s.Groups < s.Rows {
		rows += fmt.Sprintf(" in %d groups", s.Groups)
	}
	if s.Repeats > 1 {
		times = fmt.Sprintf("%d times", s.Repeats)
	}
	if s.WithoutKernel > 0.995 && s.WithoutKernel < 1 {
		digits = 5
	}
	printField(out, "score", fmt.Sprintf("%s %.*f with the simulation, %.*f without it, %.3f by always guessing (%s, %d-fold cross-validation, %s)",
		s.Measure, digits, s.Score, digits, s.WithoutKernel, s.Guessing, rows, s.Folds, times))
	var others []string
	for i, score := range []*float64{s.KernelAlone, s.ModelAlone} {
		if score != nil {
			others = append(others, fmt.Sprintf([]string{"%.*f from the kernel alone", "%.*f from the model alone, with no learning"}[i], digits, *score))
		}
	}
	if s.AUC != nil {
		others = append(others, fmt.Sprintf("AUC %.*f with the simulation, %.*f without it", digits, *s.AUC, digits, *s.AUCWithoutKernel))
	}
	if others != nil {
		printField(out, "also", strings.Join(others, "; "))
	}
	printField(out, "verdict", s.Words+" "+s.Evidence())
	for _, note := range s.Notes {
		printField(out, "note", note)
	}
}

package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/internal/capacity"
	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/models/study"
)

func init() { register(checkCommand) }

func checkCommand() *cobra.Command {
	var flags jobFlags
	var pair []string
	command := &cobra.Command{
		Use:   "check STUDY|PLUGIN",
		Short: "Validate a study or plugin on a few runs, and estimate the whole",
		Example: `  simkern check study.js --data patients.csv
  simkern check closeness.js
  simkern check study.js --similarity closeness.js --pair 3,7`,
		Args: arguments("STUDY or PLUGIN"),
		RunE: func(command *cobra.Command, args []string) error {
			request, err := flags.request(command, args[0])
			if err != nil {
				return err
			}
			if pair != nil {
				found, err := simkern.CheckPair(command.Context(), request, pair, observe(command))
				if err != nil {
					return err
				}
				return show(command, flags.asJSON, found, printPair)
			}
			found, err := simkern.Check(command.Context(), request, observe(command))
			if err != nil {
				return err
			}
			return show(command, flags.asJSON, found, printFindings)
		},
	}
	flags.add(command, simkern.Sim1)
	command.Flags().StringSliceVar(&pair, "pair", nil, "compare only the samples `ID,ID`, and show all that the similarity prints")
	return command
}

func printPair(out io.Writer, found *study.PairFindings) {
	printField(out, "pair", fmt.Sprintf("samples %s and %s, similarity %s: %.6g in the first trial, and a mean of %.6g over %d",
		found.IDs[0], found.IDs[1], found.Similarity, found.First, found.Mean, found.Trials))
}

func printFindings(out io.Writer, found *simkern.Findings) {
	if found.Unfinished != "" {
		fmt.Fprintln(out, "unfinished, with no fault so far:", found.Unfinished)
		return
	}
	printField(out, "size", fmt.Sprintf("%d samples × %d trials", found.Samples, found.Trials))
	printFeatures(out, found.Columns)
	printBindings(out, found.Bindings)
	printField(out, "response", found.Shape.String())
	tried := fmt.Sprintf("%d runs, of which %d failed", found.Tried, len(found.Failures))
	if len(found.Failures) > 0 {
		tried += "; the first is " + found.Failures[0]
	}
	printField(out, "tried", tried)
	printField(out, "kernel", fmt.Sprintf("similarity %s: finite and symmetric, from %.3g to %.3g", found.Similarity, found.Lowest, found.Highest))
	for _, function := range found.Functions {
		how := "is lowered to vector code"
		if !function.Lowered {
			how = "is interpreted: " + function.Reason
		}
		printField(out, "script", function.Role+" "+how)
	}
	printField(out, "estimate", fmt.Sprintf("time %v, memory %s and disk %s, before learning",
		max(seconds(found.Seconds), 100*time.Millisecond).Round(100*time.Millisecond), capacity.Size(found.Memory), capacity.Size(found.Responses+found.Kernel)))
	fmt.Fprintln(out, "ok")
}

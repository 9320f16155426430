package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/report"
	"github.com/simkern/simkern/host/simkern"
)

func init() { register(sweepCommand) }

type sweepFlags struct {
	jobFlags
	vary  string
	seeds int
}

func sweepCommand() *cobra.Command {
	f := sweepFlags{seeds: simkern.DefaultSeeds}
	command := &cobra.Command{
		Use:   "sweep STUDY --vary KEY=A,B,C",
		Short: "Score a study at several values of one setting, and draw the scores",
		Example: `  simkern sweep network --vary noise=less,noisier --samples 60
  simkern sweep flowering --vary spread=0.5,1,2,4 --samples 60
  simkern sweep study.js --data patients.csv --vary similarity=trajectory,cosine,shape.js`,
		Args: arguments("STUDY"),
		RunE: f.run,
	}
	f.add(command, simkern.Both)
	flags := command.Flags()
	flags.StringVar(&f.vary, "vary", "", "`KEY=A,B,C`, where KEY is an option, an input of the model, spread, similarity, samples or trials")
	countFlag(flags, &f.seeds, "seeds", 1, "how many seeds to try at each value, counting from --seed")
	flags.StringVar(&f.job.Out, "out", "", "the `FOLDER` for sweep.csv and sweep.svg (default: NAME.sweep)")
	return command
}

func (f *sweepFlags) run(command *cobra.Command, args []string) (err error) {
	request := simkern.SweepRequest{Seeds: f.seeds}
	if request.SimulateRequest, err = f.request(command, args[0]); err != nil {
		return err
	}
	key, values, _ := strings.Cut(f.vary, "=")
	request.Key = strings.TrimSpace(key)
	for value := range strings.SplitSeq(values, ",") {
		if value = strings.TrimSpace(value); value == "" || request.Key == "" {
			return usage("say what to vary, as in --vary trials=5,20,80")
		}
		request.Values = append(request.Values, value)
	}
	name := filepath.Base(args[0])
	request.Out = cmp.Or(request.Out, strings.TrimSuffix(name, filepath.Ext(name))+".sweep")
	result, err := simkern.Sweep(command.Context(), request, observe(command))
	if result == nil || err != nil && f.asJSON {
		return err
	}
	return errors.Join(err, show(command, f.asJSON, result, printSweep))
}

func printSweep(out io.Writer, result *simkern.SweepResult) {
	fmt.Fprintf(out, "Mean %s on unseen samples (lowest to highest seed):\n", result.Measure)
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s\t%s\n", result.Key, strings.Join(report.SweepScores[:], "\t"))
	for _, value := range result.Values() {
		fmt.Fprint(w, value)
		for score := range report.SweepScores {
			if lowest, mean, highest := result.OverSeeds(value, score); math.IsNaN(mean) {
				fmt.Fprint(w, "\tnone")
			} else {
				fmt.Fprintf(w, "\t%.3f (%.2f to %.2f)", mean, lowest, highest)
			}
		}
		fmt.Fprintln(w)
	}
	_ = w.Flush() // like all text on standard output
	if result.Table != "" {
		printField(out, "table", result.Table)
		printField(out, "figure", result.Plot)
	}
}

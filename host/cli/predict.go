package cli

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/simkern"
)

func init() { register(predictCommand) }

type predictFlags struct {
	scriptFlags
	request simkern.PredictRequest
	out     string
	asJSON  bool
}

func predictCommand() *cobra.Command {
	var f predictFlags
	command := &cobra.Command{
		Use:   "predict DIR",
		Short: "Predict new rows, or the run's rows that have no outcome",
		Long: `Predict the rows of --data, which are simulated under the run's stored trials.
With no --data, predict the run's own rows that have no outcome.

The CSV has each class's probability, or an interval meant to hold 90% of true
values, and the three most similar samples whose outcomes are known. Its last
column says so if a row is far outside the known values.`,
		Example: `  simkern predict study.run --data new-patients.csv > predictions.csv
  simkern predict study.run`,
		Args: arguments("DIR"),
		RunE: f.run,
	}
	flags := command.Flags()
	f.add(flags)
	dataFlags(flags, &f.request.Data, "a `TABLE` of new rows, with the run's columns")
	seriesFlag(flags, &f.request.Data)
	workersFlag(flags, &f.request.Workers)
	flags.StringVar(&f.out, "out", "", "write to `FILE`, not to standard output")
	jsonFlag(flags, &f.asJSON)
	return command
}

func (f *predictFlags) run(command *cobra.Command, args []string) error {
	if err := keepInputs("the table to predict", slices.Concat(f.request.Data.Paths(), f.request.Data.Series), f.out); err != nil {
		return err
	}
	if err := runfolder.Guard(f.out); err != nil {
		return usageError{err}
	}
	f.request.Dir, f.request.Scripts = args[0], f.scripts(command)
	predictions, err := simkern.Predict(command.Context(), f.request, observe(command))
	if err != nil {
		return err
	}
	if f.asJSON {
		return printOrSave(command, f.out, func(out io.Writer) error { return printJSON(out, predictions) })
	}
	return writeTable(command, f.out, predictions.Write)
}

package cli

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/models/maboss"
	"github.com/simkern/simkern/models/petab"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/models"
)

func init() { register(simulateCommand) }

type simulateFlags struct {
	study     studyFlags
	request   simkern.CourseRequest
	set       []string
	out, plot string
	asJSON    bool
}

func simulateCommand() *cobra.Command {
	o := simulateFlags{request: simkern.CourseRequest{Steps: simkern.DefaultSteps, Accuracy: models.Accuracy{Precise: true}}}
	command := &cobra.Command{
		Use:   "simulate MODEL",
		Short: "Print a model's time course, or what it predicts for each sample",
		Long: "Print one time course as CSV. MODEL is an SBML file, a study file or a built-in study.\n" +
			"A species is shown as the model's own formulas see it, unless --amounts or --concentrations names it.\n\n" +
			"With --data, print id,time,predicted for each sample of a study, with nothing drawn or learned.\n" +
			"--row then follows one sample, and --plot draws it with its doses and measurements.\n\n" +
			"With --stochastic, print the mean and standard deviation of each column over many random runs.\n" +
			"MODEL may then be a logical model, such as a .bnd or .bnet file, whose rows are means over windows of time.\n\n" +
			"For a PEtab problem's YAML file, print its table of measurements with a column of simulations.",
		Example: "  simkern simulate model.xml --end 50 --columns S1,S2 --plot course.svg\n" +
			"  simkern simulate model.xml --set k1=0.5 --amounts S1\n" +
			"  simkern simulate model.xml --stochastic --runs 1000 --plot band.svg\n" +
			"  simkern simulate model.bnd --stochastic --config mutant.cfg\n" +
			"  simkern simulate radiation --steps 20\n" +
			"  simkern simulate study.js --data patients.csv --row 7 --plot 7.svg",
		Args: arguments("MODEL"),
		RunE: func(command *cobra.Command, args []string) error { return o.run(command, args[0]) },
	}
	flags := command.Flags()
	positiveFlag(flags, &o.request.End, "end", "last `TIME` (default: the study's, or 100 for an SBML file)")
	countFlag(flags, &o.request.Steps, "steps", 1, "intervals between the rows")
	flags.StringSliceVar(&o.request.Columns, "columns", nil, "`NAMES` to print (default: the species and other states)")
	flags.StringSliceVar(&o.request.Amounts, "amounts", nil, "`SPECIES` to print as amounts")
	flags.StringSliceVar(&o.request.Concentrations, "concentrations", nil, "`SPECIES` to print as concentrations")
	flags.StringArrayVar(&o.set, "set", nil, "change a parameter or an initial value: `NAME=VALUE`; may be repeated")
	flags.BoolVar(&o.request.Stochastic, "stochastic", false, "make many random runs, and print X-mean and X-sd for each column X")
	countFlag(flags, &o.request.Runs, "runs", 1, "stochastic runs (default 1000)")
	configFlag(flags, &o.request.Configs)
	seedFlag(flags, &o.request.Seed)
	accuracyFlags(flags, &o.request.Accuracy)
	o.study.add(command)
	dataFlags(flags, &o.request.Data, "a `TABLE` of a study's samples")
	seriesFlag(flags, &o.request.Data)
	flags.StringVar(&o.request.Data.Group, "group", "", "the `COLUMN` of subjects, whose measurements --row shows together")
	flags.StringVar(&o.request.Row, "row", "", "follow the sample or subject with this `ID` through time")
	workersFlag(flags, &o.request.Workers)
	flags.StringVar(&o.out, "out", "", "write to `FILE`, not to standard output")
	jsonFlag(flags, &o.asJSON)
	flags.StringVar(&o.plot, "plot", "", "also draw the curves in `FILE` (.svg or .png)")
	return command
}

func (o *simulateFlags) run(command *cobra.Command, name string) error {
	if err := o.parse(command, name); err != nil {
		return usageError{err}
	}
	ctx, observer := command.Context(), observe(command)
	if o.request.Stochastic || o.request.Runs > 0 || maboss.IsNetwork(name) {
		if !command.Flags().Changed("steps") {
			o.request.Steps = 0 // a MaBoSS model has its own
		}
		ensemble, err := simkern.SimulateEnsemble(ctx, o.request, observer)
		if err != nil {
			return err
		}
		return showSimulated(command, o, ensemble, table.NewWriter, writeEnsemble)
	}
	if petab.IsProblem(name) {
		problem, err := simkern.SimulateProblem(ctx, o.request, observer)
		if err != nil {
			return err
		}
		return showSimulated(command, o, problem, table.NewTabWriter, writeMeasurements)
	}
	if o.request.Data.Tables != nil && o.request.Row == "" {
		runs, err := simkern.Nominal(ctx, o.request, observer)
		if err != nil {
			return err
		}
		return showSimulated(command, o, runs, table.NewWriter, writeNominalRuns)
	}
	if o.plot == "" && !o.asJSON {
		return o.stream(command, observer)
	}
	course, err := simkern.TimeCourse(ctx, o.request, observer)
	if err != nil {
		return err
	}
	return showSimulated(command, o, course, table.NewWriter, writeCourse)
}

// stream writes a course as it comes, so that its length takes no memory.
func (o *simulateFlags) stream(command *cobra.Command, observer simkern.Observer) error {
	return printOrSave(command, o.out, func(out io.Writer) error {
		printer := coursePrinter{out: out, workers: o.request.Workers}
		return simkern.StreamCourse(command.Context(), o.request, observer, func(piece *simkern.Course) error {
			return printer.print(command.Context(), piece)
		})
	})
}

func showSimulated[Result interface{ Figure() *figure.Figure }](
	command *cobra.Command, o *simulateFlags, result Result, newWriter func(io.Writer) *table.Writer, write func(*table.Writer, Result),
) error {
	if o.plot != "" {
		if err := result.Figure().Save(o.plot); err != nil {
			return err
		}
	}
	return printOrSave(command, o.out, func(out io.Writer) error {
		if o.asJSON {
			return printJSON(out, result)
		}
		w := newWriter(out)
		write(w, result)
		return w.Flush()
	})
}

// parse completes the request.
func (o *simulateFlags) parse(command *cobra.Command, model string) (err error) {
	r := &o.request
	r.Model, r.Scripts = model, o.study.scripts(command)
	if r.Options, err = o.study.parseOptions(); err != nil {
		return err
	}
	for _, list := range []*[]string{&r.Columns, &r.Amounts, &r.Concentrations} {
		*list = strings.Fields(strings.Join(*list, " "))
	}
	if r.Configs != nil && !maboss.IsNetwork(model) {
		return errors.New("--config is for MaBoSS's .bnd files")
	}
	if r.Set, err = parseSet(o.set); err != nil {
		return err
	}
	if o.plot != "" {
		err = figure.CheckPath(o.plot)
	}
	return cmp.Or(err, keepInputs("the model", []string{model}, o.out, o.plot),
		keepInputs("an input", slices.Concat(r.Data.Paths(), r.Data.Series, r.Configs), o.out, o.plot), runfolder.Guard(o.out), runfolder.Guard(o.plot))
}

// writeMeasurements adds the column simulation, in place of any that the table had.
func writeMeasurements(w *table.Writer, problem *simkern.SimulatedProblem) {
	const name = "simulation"
	header := problem.Cells[0]
	for line, cells := range problem.Cells {
		for column, cell := range cells {
			if header[column] != name {
				w.Text(cell)
			}
		}
		if line == 0 {
			w.Text(name)
		} else {
			w.Number(problem.Simulation[line-1])
		}
		w.EndRow()
	}
}

func writeNominalRuns(w *table.Writer, runs *simkern.NominalRuns) {
	w.Text("id", "time", "predicted")
	w.EndRow()
	for _, run := range runs.Rows {
		w.Text(run.ID)
		if math.IsInf(run.Time, 1) {
			w.Text("Inf") // which R and pandas read as a number
		} else {
			w.Number(run.Time)
		}
		if run.Predicted != nil {
			w.Text(run.Predicted.String())
		} else {
			w.Text("")
		}
		w.EndRow()
	}
}

func writeEnsemble(w *table.Writer, ensemble *simkern.Ensemble) {
	writeCourse(w, &simkern.Course{Times: ensemble.Times, Curves: ensemble.Curves})
}

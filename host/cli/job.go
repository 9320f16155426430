package cli

import (
	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/simkern"
)

// jobFlags are the options of run, sim0, sim1 and check.
type jobFlags struct {
	studyFlags
	job    simkern.SimulateRequest
	set    []string
	spread float64
	asJSON bool
}

func (f *jobFlags) add(command *cobra.Command, stages simkern.Stages) {
	f.studyFlags.add(command)
	flags, job := command.Flags(), &f.job
	job.Stages = stages
	flags.StringVar(&job.Template.Response, "response", "", "what a template prints, as a `TYPE`: int, float or list (default: whichever it is)")
	positiveFlag(flags, &job.Template.Timeout, "timeout", "seconds that one run of a template may take (default 600)")
	seedFlag(flags, &job.Seed)
	countFlag(flags, &job.Samples, "samples", 1, "number of samples (default: the study's)")
	dataFlags(flags, &job.Data, "a `TABLE` of samples (CSV, TSV or .xlsx), or a folder that has samples")
	seriesFlag(flags, &job.Data)
	labelFlags(flags, &job.Data)
	accuracyFlags(flags, &job.Accuracy)
	workersFlag(flags, &job.Workers)
	jsonFlag(flags, &f.asJSON)
	if stages != simkern.Sim0 {
		countFlag(flags, &job.Trials, "trials", 1, "number of trials (default: the study's)")
		flags.StringArrayVar(&f.set, "set", nil, "give an input of the rough model this value in the trials: `NAME=VALUE`; may be repeated")
		flags.Float64Var(&f.spread, "spread", 1, "make the trials' draws `X` times as wide")
		flags.StringVar(&job.Similarity, "similarity", "", "match, trajectory, a built-in plugin or a plugin's file, as `NAME|FILE`")
	}
}

func (f *jobFlags) addFolder(command *cobra.Command) {
	flags, job := command.Flags(), &f.job
	flags.StringVar(&job.Out, "out", "", "the run `FOLDER` (default: NAME.run)")
	flags.BoolVar(&job.Overwrite, "overwrite", false, "simulate everything afresh, even over another model, seed or table")
	if job.Stages != simkern.Sim0 {
		positiveFlag(flags, &job.UntilSE, "until-se", "add trials until the kernel's standard error is this small")
		flags.BoolVar(&job.DropUninformative, "drop-uninformative", false, "leave out trials in which all samples have the same class")
	}
}

func (f *jobFlags) request(command *cobra.Command, argument string) (request simkern.SimulateRequest, err error) {
	request = f.job
	request.Study, request.Scripts = argument, f.scripts(command)
	if command.Flags().Changed("spread") {
		request.Adjust.Spread = &f.spread
	}
	if request.Adjust.Set, err = parseSet(f.set); err != nil {
		return request, usage(err.Error())
	}
	request.Options, err = f.parseOptions()
	return request, err
}

func (f *jobFlags) simulate(command *cobra.Command, args []string) error {
	request, err := f.request(command, args[0])
	if err != nil {
		return err
	}
	summary, err := simkern.Simulate(command.Context(), request, observe(command))
	if err != nil {
		return err
	}
	return show(command, f.asJSON, summary, printSummary)
}

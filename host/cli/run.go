package cli

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/study"
)

func init() {
	register(runCommand)
	register(sim0Command)
	register(sim1Command)
}

// jobFlags are the options of run, sim0, sim1 and check.
type jobFlags struct {
	studyFlags
	job        study.Job
	similarity string
	asJSON     bool
}

func (f *jobFlags) add(command *cobra.Command, stages study.Stages) {
	f.studyFlags.add(command)
	flags, job := command.Flags(), &f.job
	job.Stages = stages
	seedFlag(flags, &job.Seed)
	countFlag(flags, &job.Samples, "samples", 1, "number of samples (default: the study's)")
	dataFlags(flags, &job.Data, "a `TABLE` of samples: CSV, TSV or .xlsx")
	accuracyFlags(flags, &job.Accuracy)
	workersFlag(flags, &job.Workers)
	jsonFlag(flags, &f.asJSON)
	if stages != study.Sim0 {
		countFlag(flags, &job.Trials, "trials", 1, "number of trials (default: the study's)")
		flags.StringVar(&f.similarity, "similarity", "", "match, trajectory, a built-in plugin or a plugin's file, as `NAME|FILE`")
	}
}

func (f *jobFlags) addFolder(command *cobra.Command) {
	flags, job := command.Flags(), &f.job
	flags.StringVar(&job.Out, "out", "", "the run `FOLDER` (default: NAME.run)")
	flags.BoolVar(&job.Overwrite, "overwrite", false, "replace simulations of another model, seed or table")
	if job.Stages != study.Sim0 {
		positiveFlag(flags, &job.UntilSE, "until-se", "add trials until the kernel's standard error is this small")
		flags.BoolVar(&job.DropUninformative, "drop-uninformative", false, "leave out trials in which all samples have the same class")
	}
}

// prepare loads what the options name.
func (f *jobFlags) prepare(command *cobra.Command, argument string) (job study.Job, err error) {
	job = f.job
	if job.Data.Path == "" && job.Data != (study.Data{}) {
		return job, usage("--outcome and --id name columns of the table given by --data")
	}
	if job.UntilSE > 0 && job.Shard.Count > 1 {
		return job, usage("--until-se needs all the trials, so it cannot go with shards; give --trials")
	}
	if job.Source, err = f.load(command, argument); err != nil {
		return job, err
	}
	if f.similarity != "" {
		similarity, err := study.LoadSimilarity(f.similarity, f.host(command).Environment)
		if err != nil {
			return job, err
		}
		job.Similarity = &similarity
	}
	job.Out, job.Console = cmp.Or(job.Out, job.Source.Name+".run"), studyConsole(command)
	return job, nil
}

// simulate runs the job, then hands its folder and summary to finish.
func (f *jobFlags) simulate(command *cobra.Command, argument string, finish func(*study.Folder, *runSummary) error) error {
	started := time.Now()
	job, err := f.prepare(command, argument)
	if err != nil {
		return err
	}
	folder, simulated, err := job.Run(command.Context())
	if err != nil {
		return err
	}
	summary, err := summarise(folder, job.Stages != study.Sim0, simulated, time.Since(started))
	if err == nil {
		err = finish(folder, summary)
	}
	return errors.Join(err, folder.Close())
}

func (f *jobFlags) simulateOnly(command *cobra.Command, args []string) error {
	return f.simulate(command, args[0], func(_ *study.Folder, summary *runSummary) error {
		return summary.print(command, f.asJSON)
	})
}

func runCommand() *cobra.Command {
	var flags jobFlags
	command := &cobra.Command{
		Use:   "run STUDY",
		Short: "Simulate a study, build its kernel, learn from it and write a report",
		Example: `  simkern run radiation
  simkern run study.js --data patients.xlsx --outcome response`,
		Args: arguments("STUDY"),
		RunE: flags.simulateOnly,
	}
	flags.add(command, study.Both)
	flags.addFolder(command)
	return command
}

func sim0Command() *cobra.Command {
	var flags jobFlags
	command := &cobra.Command{
		Use:   "sim0 STUDY",
		Short: "Draw synthetic samples and simulate their outcomes",
		Example: `  simkern sim0 flowering --samples 200
  simkern sim0 radiation --data cells.csv`,
		Args: arguments("STUDY"),
		RunE: flags.simulateOnly,
	}
	flags.add(command, study.Sim0)
	flags.addFolder(command)
	return command
}

func sim1Command() *cobra.Command {
	var flags jobFlags
	command := &cobra.Command{
		Use:   "sim1 STUDY",
		Short: "Run the trials and build the kernel",
		Long:  "Run the trials and build the kernel, for the samples in --data or in --out. If there are none, sim0 runs first.",
		Example: `  simkern sim1 flowering --trials 40 --similarity cosine
  simkern sim1 radiation --shard 1/4 --out part1`,
		Args: arguments("STUDY"),
		RunE: flags.simulateOnly,
	}
	flags.add(command, study.Sim1)
	flags.addFolder(command)
	command.Flags().Var(shardOption{&flags.job.Shard}, "shard", "run only part I of N of the trials; see merge")
	return command
}

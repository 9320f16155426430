package cli

import (
	"cmp"
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/external"
	"github.com/simkern/simkern/host/original"
	"github.com/simkern/simkern/host/study"
)

// jobFlags are the options of run, sim0, sim1 and check.
type jobFlags struct {
	studyFlags
	template   templateFlags
	job        study.Job
	similarity string
	asJSON     bool
	// project is the folder of a template's GenomeFiles. By default it is --out.
	project string
}

func (f *jobFlags) add(command *cobra.Command, stages study.Stages) {
	f.studyFlags.add(command)
	flags, job := command.Flags(), &f.job
	job.Stages = stages
	f.template.add(flags)
	seedFlag(flags, &job.Seed)
	countFlag(flags, &job.Samples, "samples", 1, "number of samples (default: the study's)")
	dataFlags(flags, &job.Data, "a `TABLE` of samples (CSV, TSV or .xlsx), or a folder that has samples")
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

// prepare loads what the options name. The caller must call done after the job.
func (f *jobFlags) prepare(command *cobra.Command, argument string) (job study.Job, done func(), err error) {
	job = f.job
	if err := checkDataFlags(job.Data); err != nil {
		return job, nil, err
	}
	if job.UntilSE > 0 && job.Shard.Count > 1 {
		return job, nil, usage("--until-se needs all the trials, so it cannot go with --shard; give --trials")
	}
	if job.Source, err = f.source(command, argument); err != nil {
		return job, nil, err
	}
	if f.similarity != "" {
		similarity, err := study.LoadSimilarity(f.similarity, f.host(command).Environment)
		if err != nil {
			return job, nil, err
		}
		job.Similarity = &similarity
	}
	job.Out, job.Console = cmp.Or(job.Out, job.Source.Name+".run"), studyConsole(command)
	places := []string{job.Data.Path}
	if job.Data.Path == "" && job.Stages == study.Sim1 {
		if places[0] = job.Out; f.isTemplate(argument) {
			places = append(places, filepath.Dir(argument))
		}
	}
	done, err = importOriginal(&job, places)
	return job, done, err
}

func (f *jobFlags) source(command *cobra.Command, argument string) (*study.Source, error) {
	if !f.isTemplate(argument) {
		if f.template != (templateFlags{}) {
			return nil, usage("--response and --timeout are for a template; a study file gives them to external({...})")
		}
		return f.load(command, argument)
	}
	template := &f.template
	for _, folder := range []string{f.job.Out, f.job.Data.Path} {
		if working, found := original.Find(folder); found && folder != "" && filepath.Base(working) == external.WorkingFolder {
			template.Folder = filepath.Dir(working)
		}
	}
	if template.Folder = cmp.Or(f.project, template.Folder, f.job.Out); template.Folder != "" {
		var err error
		if template.Folder, err = filepath.Abs(template.Folder); err != nil {
			return nil, err
		}
	}
	return template.load(argument, f.job.Stages, f.host(command))
}

func (f *jobFlags) isTemplate(argument string) bool {
	return external.IsTemplate(argument) || f.template.original
}

// simulate runs the job, then hands its folder and summary to finish.
func (f *jobFlags) simulate(command *cobra.Command, argument string, finish func(*study.Folder, *runSummary) error) error {
	started := time.Now()
	job, done, err := f.prepare(command, argument)
	if err != nil {
		return err
	}
	defer done()
	folder, simulated, err := job.Run(command.Context())
	if err != nil {
		return err
	}
	summary, err := summarise(folder, job.Stages != study.Sim0, simulated, time.Since(started))
	// A template's users expect its key files; the numbered calls write all the original's files.
	if sim0 := job.Stages == study.Sim0; err == nil && (f.template.original || sim0 && f.isTemplate(argument)) {
		err = original.Export{
			Folder: folder, Dir: cmp.Or(f.project, job.Out), Source: job.Source, Sim0: sim0, Sim1: !sim0, EachTrial: true,
			Host: (&scriptFlags{allowExternal: true}).host(command), Workers: job.Workers,
		}.Write(command.Context())
	}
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

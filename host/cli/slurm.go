package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/simkern/simkern/host/slurm"
	"github.com/simkern/simkern/host/study"
)

// slurmFlags turn sim1 into a submission of its shards.
type slurmFlags struct {
	submit  bool
	shards  int
	options []string
}

func (s *slurmFlags) add(flags *pflag.FlagSet) {
	flags.BoolVar(&s.submit, "slurm", false, "submit the shards as a Slurm job array, and their merge")
	countFlag(flags, &s.shards, "shards", 1, "how many shards --slurm makes")
	flags.StringArrayVar(&s.options, "sbatch", nil, "an `OPTION` for sbatch; may be repeated, or all may follow --")
}

// run stores the samples in --out, and submits what is missing of their shards.
func (s *slurmFlags) run(command *cobra.Command, flags *jobFlags, argument string) error {
	if s.shards == 0 || s.shards > slurm.MaxShards || flags.job.Shard.Count > 0 || flags.job.UntilSE > 0 {
		return usage(fmt.Sprintf("--slurm needs --shards, from 1 to %d, and cannot go with --shard or --until-se", slurm.MaxShards))
	}
	flags.job.Shard = study.Shard{Index: 1, Count: s.shards}
	job, done, err := flags.prepare(command, argument)
	if err != nil {
		return err
	}
	defer done()
	folder, finished, err := job.PrepareShards(command.Context())
	if err != nil {
		return err
	}
	defer folder.Close()
	var submitted slurm.Submission
	if !finished(folder.Dir, study.Shard{}) {
		plan, err := s.plan(command, argument, folder)
		if err != nil {
			return err
		}
		if project := flags.template.Folder; project != "" {
			plan.Sim1 = append(plan.Sim1, "--project="+project) // --data no longer leads there
		}
		for index := 1; index <= s.shards; index++ {
			if !finished(plan.ShardDir(index), study.Shard{Index: index, Count: s.shards}) {
				plan.Missing = append(plan.Missing, index)
			}
		}
		// The merge needs the lock, and may start at once.
		if err := folder.Close(); err != nil {
			return err
		}
		if submitted, err = plan.Submit(command.Context()); err != nil {
			return err
		}
	}
	if flags.asJSON {
		return printJSON(command.OutOrStdout(), submitted)
	}
	printSubmission(command, submitted, folder.Dir, s.shards)
	return nil
}

// plan passes the user's options on to the jobs, which start in this working folder.
func (s *slurmFlags) plan(command *cobra.Command, argument string, folder *study.Folder) (slurm.Plan, error) {
	program, err := os.Executable()
	plan := slurm.Plan{
		Dir: folder.Path("slurm"), Shards: s.shards, Options: s.options,
		Sim1:  []string{program, "sim1", argument, "--data=" + folder.Dir},
		Merge: []string{program, "merge", "--out=" + folder.Dir},
	}
	notForShards := []string{"slurm", "shards", "sbatch", "out", "data", "outcome", "id", "samples", "json", "project"}
	command.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if !slices.Contains(notForShards, flag.Name) {
				plan.Sim1 = append(plan.Sim1, "--"+flag.Name+"="+value)
			}
			if flag.Name == "overwrite" || flag.Name == "script-timeout" {
				plan.Merge = append(plan.Merge, "--"+flag.Name+"="+value)
			}
		}
	})
	return plan, err
}

func printSubmission(command *cobra.Command, s slurm.Submission, dir string, shards int) {
	out := command.OutOrStdout()
	if s.MergeJob == "" {
		fmt.Fprintf(out, "%s already has this kernel; nothing was submitted\n", dir)
		return
	}
	printField(out, "shards", fmt.Sprintf("%d finished, %d already in the queue, %d submitted", shards-len(s.Waiting)-len(s.Submitted), len(s.Waiting), len(s.Submitted)))
	if s.ArrayJob != "" {
		printField(out, "array", fmt.Sprintf("job %s, for shards %v", s.ArrayJob, s.Submitted))
	}
	printField(out, "merge", fmt.Sprintf("job %s, into %s; the logs are in its slurm folder", s.MergeJob, dir))
}

package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/study"
)

func init() { register(mergeCommand) }

func mergeCommand() *cobra.Command {
	var (
		job     study.Job
		scripts scriptFlags
		asJSON  bool
	)
	command := &cobra.Command{
		Use:     "merge DIR... --out DIR",
		Short:   "Join the shards of a study",
		Example: "  simkern merge part1 part2 part3 --out whole.run",
		RunE: func(command *cobra.Command, dirs []string) error {
			if len(dirs) == 0 || job.Out == "" {
				return usage("merge needs the shards' folders, and --out")
			}
			started := time.Now()
			job.Console, scripts.allowExternal = studyConsole(command), true // merging starts no program
			folder, err := study.Merge(command.Context(), dirs, job, scripts.host(command))
			if err != nil {
				return err
			}
			summary, err := summarise(folder, true, 0, time.Since(started))
			if err == nil {
				err = summary.print(command, asJSON)
			}
			return errors.Join(err, folder.Close())
		},
	}
	flags := command.Flags()
	flags.StringVar(&job.Out, "out", "", "the joined run `FOLDER`")
	flags.BoolVar(&job.Overwrite, "overwrite", false, "replace simulations of another model, seed or table")
	scripts.addTimeout(flags)
	workersFlag(flags, &job.Workers)
	jsonFlag(flags, &asJSON)
	return command
}

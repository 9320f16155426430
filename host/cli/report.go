package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/report"
)

func init() { register(newReportCommand) }

func newReportCommand() *cobra.Command {
	var workers int
	var asJSON bool
	command := &cobra.Command{
		Use:     "report DIR",
		Short:   "Write a run's report.html, which works offline, and its figures",
		Example: "  simkern report radiation.run",
		Args:    arguments("DIR"),
		RunE: func(command *cobra.Command, args []string) error {
			folder, err := openRun(command, args[0], true)
			if err != nil {
				return err
			}
			if _, err = learnRun(command, folder, workers); err == nil {
				err = report.Write(command.Context(), folder, workers)
			}
			if err := errors.Join(err, folder.Close()); err != nil {
				return err
			}
			path := folder.Path(report.FileName)
			if asJSON {
				return printJSON(command.OutOrStdout(), map[string]string{"report": path})
			}
			_, err = fmt.Fprintln(command.OutOrStdout(), path)
			return err
		},
	}
	workersFlag(command.Flags(), &workers)
	jsonFlag(command.Flags(), &asJSON)
	return command
}

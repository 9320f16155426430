package cli

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/export"
	"github.com/simkern/simkern/host/original"
	"github.com/simkern/simkern/host/study"
	"github.com/simkern/simkern/solvers/text"
)

func init() { register(exportCommand) }

func exportCommand() *cobra.Command {
	var (
		out       string
		eachTrial bool
		workers   int
	)
	command := &cobra.Command{
		Use:   "export DIR kernel|responses|simkern --out PATH",
		Short: "Write a run's kernel or responses for other programs",
		Long: `Write a run's kernel or responses for other programs.

  kernel     .csv (bare n × n), .npy or .libsvm
  responses  .npy of shape (trials, samples, entities, times)
  simkern    a folder laid out as the original SimKern tool's`,
		Example: "  simkern export radiation.run kernel --out kernel.csv",
		Args:    arguments("DIR", "what to export: kernel, responses or simkern"),
		RunE: func(command *cobra.Command, args []string) error {
			if out == "" {
				return usage("export needs --out")
			}
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(workers)) // 0 changes nothing
			folder, err := openRun(command, args[0], false)
			if err != nil {
				return err
			}
			defer folder.Close()
			if err = exportPart(command, folder, args[1], out, eachTrial); errors.Is(err, export.ErrFormat) {
				return usageError{err}
			}
			return err
		},
	}
	command.Flags().StringVar(&out, "out", "", "the `PATH` to write")
	command.Flags().BoolVar(&eachTrial, "each-trial", false, "with simkern: also write the matrix after each trial")
	workersFlag(command.Flags(), &workers)
	return command
}

func exportPart(command *cobra.Command, folder *study.Folder, part, out string, eachTrial bool) error {
	switch part {
	case "kernel":
		return export.Kernel(folder, out)
	case "responses":
		classes, err := export.Responses(folder, out)
		if classes != nil {
			folder.Console.Notify(fmt.Sprintf("classes count from 0: %s", strings.Join(classes, ", ")))
		}
		return err
	case "simkern":
		host := (&scriptFlags{allowExternal: true}).host(command) // templates are only filled
		layout := original.Export{Folder: folder, Dir: out, Sim0: true, Sim1: folder.Info().Trials > 0, EachTrial: eachTrial, Host: host}
		if layout.Sim1 {
			var err error
			if layout.Source, err = folder.Source(host); err != nil {
				return err
			}
		}
		return layout.Write(command.Context())
	}
	return usageError{text.Unknown("export", part, []string{"kernel", "responses", "simkern"})}
}

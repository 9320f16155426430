package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/workbench"
	"github.com/simkern/simkern/scripts"
)

func init() {
	register(openCommand)
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
}

type openFlags struct {
	scriptFlags
	request   workbench.Request
	noBrowser bool
}

func openCommand() *cobra.Command {
	var f openFlags
	command := &cobra.Command{
		Use:   "open [STUDY|DIR]",
		Short: "Start the workbench in your browser: change a study, and see the result at once",
		Long: `Start the workbench in your browser. It has the lessons, and takes your own spreadsheet and model.
It reads and writes only in one folder: DIR, the study's, or else the working folder.`,
		Example: `  simkern open
  simkern open study.js --data patients.xlsx --outcome response`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(scripts.Names("studies"), cobra.ShellCompDirectiveDefault),
		RunE:              f.run,
	}
	flags := command.Flags()
	flags.BoolVar(&f.noBrowser, "no-browser", false, "only print the address")
	flags.StringVar(&f.request.Listen, "listen", "", "a port or a loopback `ADDRESS`, where port 0 is any (default 127.0.0.1:7465, or any if that is taken)")
	flags.StringArrayVar(&f.request.Tables, "data", nil, "a `TABLE` of samples to open the study with; several are joined by id")
	flags.StringVar(&f.request.Outcome, "outcome", "", "its `COLUMN` of outcomes")
	f.addTimeout(flags)
	workersFlag(flags, &f.request.Workers)
	return command
}

func (f *openFlags) run(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		f.request.Target = args[0]
	}
	f.request.ScriptTimeout = seconds(f.timeout)
	server, err := workbench.Listen(f.request)
	if errors.Is(err, workbench.ErrNotLoopback) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	fmt.Fprintln(command.OutOrStdout(), server.Address())
	fmt.Fprintf(command.ErrOrStderr(), "The workbench is at that address, and works in %s. Ctrl-C stops it.\n", server.Folder())
	if !f.noBrowser {
		go func() { // some systems' openers wait for the browser to close
			if err := browser.OpenURL(server.Ticket()); err != nil {
				fmt.Fprintln(command.ErrOrStderr(), "No browser could be started, so paste the address into one.")
			}
		}()
	}
	return server.Serve(command.Context())
}

// Package cli is the command line. Each command lives in its own file and adds
// itself with register. Results go to standard output, messages to standard error.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/slurm"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// commands build the subcommands afresh, so that no flag outlives one call of Run.
var commands []func() *cobra.Command

func register(build func() *cobra.Command) { commands = append(commands, build) }

// Main runs the program with the process's arguments and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	if granted := slurm.GrantedCPUs(); granted > 0 {
		runtime.GOMAXPROCS(min(granted, runtime.GOMAXPROCS(0)))
	}
	return Run(ctx, commandLine(), os.Stdout, os.Stderr)
}

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(stderr, "simkern: internal error, please report it with the command and its files: %v\n", cause)
			code = exitFailure
		}
	}()
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(&messages{out: stderr})
	started := false
	markStart(root, args, &started)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintf(stderr, "simkern: %v\n", err)
	if isWrongUsage(err) || !started {
		fmt.Fprintf(stderr, "See '%s --help'.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailure
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "simkern",
		Short:         "Simulation-assisted machine learning, and search of SBML models by their annotations",
		Example:       "  simkern run radiation",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(explainFlagError)
	var built []*cobra.Command
	for _, build := range commands {
		built = append(built, build())
	}
	addInGroups(root, built)
	return root
}

// markStart notes when a command's own work begins. An error before that is
// about the command line.
func markStart(command *cobra.Command, line []string, started *bool) {
	if command.RunE == nil {
		command.Args, command.RunE = cobra.ArbitraryArgs, runGroup
	}
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := refuseRepeats(command.Flags(), line); err != nil {
			return err
		}
		*started = true
		return run(command, args)
	}
	for _, child := range command.Commands() {
		markStart(child, line, started)
	}
}

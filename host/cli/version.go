package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/solvers/lanes"
)

func init() { register(versionCommand) }

// release is set by the linker in a release build.
var release string

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && release == "" {
		return build.Main.Version
	}
	return release
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show the version, and which vector back end this machine uses",
		Example: "  simkern version",
		Args:    arguments(),
		RunE: func(command *cobra.Command, _ []string) error {
			backend, reason := lanes.Backend()
			_, err := fmt.Fprintf(command.OutOrStdout(), "simkern %s (%s, %s/%s)\nback end: %s (%s)\n",
				version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, backend, reason)
			return err
		},
	}
}

package cli

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// studiesFolder, in the user's home, is where a double click opens the workbench.
const studiesFolder = "simkern-studies"

func init() { cobra.MousetrapHelpText = "" } // it would send the user to a terminal

// commandLine is the process's arguments or, after a double click, those that open the workbench.
func commandLine() []string {
	home, err := os.UserHomeDir()
	if len(os.Args) > 1 || err != nil || !doubleClicked(home) {
		return os.Args[1:]
	}
	folder := filepath.Join(home, studiesFolder)
	_ = os.MkdirAll(folder, 0o777) // if it cannot be made, open says so
	return []string{"open", folder}
}

// doubleClicked tells a desktop from a shell, in which the bare name prints the help.
func doubleClicked(home string) bool {
	byFullPath, inTerminal := filepath.IsAbs(os.Args[0]), term.IsTerminal(int(os.Stdin.Fd()))
	switch runtime.GOOS {
	case "windows":
		return mousetrap.StartedByExplorer()
	case "darwin": // the Finder types the full path into a new Terminal window
		here, _ := os.Getwd()
		return byFullPath && inTerminal && here == home
	}
	out, err := os.Stdout.Stat()
	isRead := err == nil && out.Mode()&os.ModeNamedPipe != 0
	return byFullPath && !inTerminal && !isRead && os.Getenv("XDG_CURRENT_DESKTOP") != ""
}

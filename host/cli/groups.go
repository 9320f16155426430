package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

// groups arranges the help. Commands are listed in the order in which a newcomer needs them.
var groups = []struct {
	title string
	names []string
}{
	{"Start here", []string{"open", "lesson", "new", "list"}},
	{"Run a study", []string{"check", "run", "predict", "suggest", "sweep", "report", "export"}},
	{"Run it in steps", []string{"sim0", "sim1", "merge", "learn", "compare"}},
	{"Explore models", []string{"simulate", "attractors", "flow", "semantic"}},
	{"The original tool's calls", []string{"0", "1", "2", "3", "4"}},
}

func init() { cobra.EnableCommandSorting = false }

func addInGroups(root *cobra.Command, commands []*cobra.Command) {
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, name := range group.names {
			at := slices.IndexFunc(commands, func(command *cobra.Command) bool { return command.Name() == name })
			if at >= 0 {
				commands[at].GroupID = group.title
				root.AddCommand(commands[at])
				commands = slices.Delete(commands, at, at+1)
			}
		}
	}
	root.AddCommand(commands...)
}

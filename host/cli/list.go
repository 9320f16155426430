package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/host/starter"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/random"
)

func init() { register(listCommand) }

type builtIns struct {
	Studies       []builtInStudy    `json:"studies"`
	Gallery       []starter.Example `json:"gallery"`
	Similarities  []string          `json:"similarities"`
	Distributions []string          `json:"distributions"`
	Lessons       []string          `json:"lessons"`
}

type builtInStudy struct {
	Name    string             `json:"name"`
	Summary string             `json:"summary"`
	Samples int                `json:"samples"`
	Trials  int                `json:"trials"`
	Options []scripting.Option `json:"options"`
}

func listCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "list",
		Short:   "Show the built-in studies, the gallery, similarities, distributions and lessons",
		Example: "  simkern list",
		Args:    arguments(),
		RunE: func(command *cobra.Command, _ []string) error {
			all := builtIns{Gallery: starter.Gallery, Similarities: scripting.SimilarityNames(), Distributions: random.Names(), Lessons: scripts.Names("lessons")}
			for _, name := range scripts.Names("studies") {
				source, err := simkern.Load(name, nil, simkern.Scripts{})
				if err != nil {
					return err
				}
				all.Studies = append(all.Studies, builtInStudy{name, source.Summary, source.Samples, source.Trials, source.Study.Options})
			}
			if asJSON {
				return printJSON(command.OutOrStdout(), all)
			}
			all.print(command)
			return nil
		},
	}
	jsonFlag(command.Flags(), &asJSON)
	return command
}

func (all builtIns) print(command *cobra.Command) {
	out := command.OutOrStdout()
	fmt.Fprintln(out, "Studies (simkern run NAME); an option's first value is its default:")
	for _, s := range all.Studies {
		fmt.Fprintf(out, "  %-10s %s (%d samples, %d trials)\n", s.Name, s.Summary, s.Samples, s.Trials)
		for _, option := range s.Options {
			fmt.Fprintf(out, "  %-10s   --option %s=%s\n", "", option.Name, strings.Join(option.Values, "|"))
		}
	}
	fmt.Fprintln(out, "\nGallery of complete studies, with simulated data (simkern new mine --from NAME):")
	for _, example := range all.Gallery {
		fmt.Fprintf(out, "  %-10s %s\n", example.Name, example.Summary)
	}
	fmt.Fprintf(out, "\nSimilarities (--similarity NAME):\n  %s\n", strings.Join(all.Similarities, ", "))
	fmt.Fprintf(out, "\nDistributions ($NAME(...)$):\n  %s\n", strings.Join(all.Distributions, ", "))
	fmt.Fprintf(out, "\nLessons (simkern lesson NAME):\n  %s\n", strings.Join(all.Lessons, ", "))
}

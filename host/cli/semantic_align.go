package cli

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/host/semantic"
	"github.com/simkern/simkern/host/semantic/modelplot"
	"github.com/simkern/simkern/host/table"
	indexing "github.com/simkern/simkern/models/semantic"
	"github.com/simkern/simkern/solvers/text"
)

func semanticAlignCommand() *cobra.Command {
	request := semantic.AlignRequest{Threshold: indexing.AlignThreshold}
	var out, picture string
	var asJSON bool
	command := &cobra.Command{
		Use:   "align INDEX MODEL MODEL",
		Short: "Pair the elements of two models",
		Long: `Pair the elements of two models.

A MODEL is an SBML file or the id of a model in the index. For models with few
annotations, --measure idf-names compares the elements' names as well.`,
		Example: "  simkern semantic align models.index mine.xml BIOMD0000000009 --out pairs.csv --picture pairs.svg",
		Args:    arguments("INDEX", "MODEL", "a second MODEL"),
		PreRunE: func(_ *cobra.Command, args []string) error { return checkOutputs(args, out, picture) },
	}
	withScoring(command, &request.Scoring, semantic.AlignMeasure, func(args []string) error {
		request.First, request.Second = args[0], args[1]
		a, err := semantic.Align(command.Context(), request, observe(command))
		if out != "" && err == nil {
			err = writeTable(command, out, func(w *table.Writer) { writeAlignment(w, a) })
		}
		if picture != "" && err == nil {
			err = modelplot.Alignment(a).Save(picture)
		}
		if err != nil {
			return err
		}
		return show(command, asJSON, a, func(out io.Writer, a *indexing.Alignment) {
			command.PrintErrf("Pairs: %d. Elements without a partner: %d in %q, %d in %q.\n", len(a.Pairs), len(a.OnlyFirst), a.First, len(a.OnlySecond), a.Second)
			rows := [][]string{{"kind", a.First, a.Second, "score"}}
			for _, pair := range a.Pairs {
				rows = append(rows, []string{pair.First.Kind, figure.Text(pair.First.Name, 50), figure.Text(pair.Second.Name, 50), fmt.Sprintf("%.3f", pair.Score)})
			}
			printColumns(out, rows)
			printUnpaired(command.ErrOrStderr(), a.First, a.OnlyFirst)
			printUnpaired(command.ErrOrStderr(), a.Second, a.OnlySecond)
		})
	})
	flags := command.Flags()
	positiveFlag(flags, &request.Threshold, "threshold", "least score of a pair")
	flags.StringVar(&out, "out", "", "write the pairs and the other elements to this CSV `FILE`")
	flags.StringVar(&picture, "picture", "", "draw them in this .svg or .png `FILE`")
	jsonFlag(flags, &asJSON)
	return command
}

func printUnpaired(out io.Writer, model string, parts []indexing.Part) {
	var names []string
	for _, part := range parts {
		names = append(names, figure.Text(part.Name, 50))
	}
	if names != nil {
		fmt.Fprintf(out, "Only in %s: %s.\n", model, text.List(names))
	}
}

func writeAlignment(w *table.Writer, a *indexing.Alignment) {
	w.Text("kind", "first_id", "first_name", "second_id", "second_name", "score")
	w.EndRow()
	for _, p := range a.Pairs {
		w.Text(p.First.Kind, p.First.ID, p.First.Name, p.Second.ID, p.Second.Name)
		w.Number(p.Score)
		w.EndRow()
	}
	for _, part := range a.OnlyFirst {
		w.Text(part.Kind, part.ID, part.Name, "", "", "")
		w.EndRow()
	}
	for _, part := range a.OnlySecond {
		w.Text(part.Kind, "", "", part.ID, part.Name, "")
		w.EndRow()
	}
}

func semanticCoverCommand() *cobra.Command {
	request := semantic.CoverRequest{Rounds: 8, Top: indexing.DefaultTop, Threshold: 0.3}
	var asJSON bool
	command := &cobra.Command{
		Use:     "cover INDEX NETWORK",
		Short:   "Find the models that overlap a large network most, and a few that together cover it",
		Example: "  simkern semantic cover models.index yeast-GEM.xml --rounds 8",
		Args:    arguments("INDEX", "NETWORK"),
	}
	withScoring(command, &request.Scoring, semantic.CoverMeasure, func(args []string) error {
		request.Network = args[0]
		coverage, err := semantic.Cover(command.Context(), request, observe(command))
		if err != nil {
			return err
		}
		return show(command, asJSON, coverage, printCoverage)
	})
	flags := command.Flags()
	countFlag(flags, &request.Rounds, "rounds", 0, "models in the cover")
	countFlag(flags, &request.Top, "top", 0, "models in the ranking by overlap")
	positiveFlag(flags, &request.Threshold, "threshold", "score at which an element counts as covered")
	jsonFlag(flags, &asJSON)
	return command
}

func printCoverage(out io.Writer, c *semantic.Coverage) {
	rows := [][]string{{"rank", "model", "overlap", "title"}}
	for rank, m := range c.Overlap {
		rows = append(rows, []string{strconv.Itoa(rank + 1), m.Model, fmt.Sprintf("%.1f", m.Overlap), m.Title})
	}
	rows = append(rows, nil, []string{"round", "model", "overlap", "new", fmt.Sprintf("covered, of %d", c.Annotated), "title"})
	for round, step := range c.Cover {
		rows = append(rows, []string{strconv.Itoa(round + 1), step.Model, fmt.Sprintf("%.1f", step.Overlap), strconv.Itoa(step.New),
			fmt.Sprintf("%d (%.1f%%)", step.Covered, 100*float64(step.Covered)/float64(max(c.Annotated, 1))), step.Title})
	}
	printColumns(out, rows)
}

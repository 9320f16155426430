package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/host/semantic"
	indexing "github.com/simkern/simkern/models/semantic"
	"github.com/simkern/simkern/models/semantic/measure"
)

func semanticSearchCommand() *cobra.Command {
	request := semantic.SearchRequest{Samples: indexing.DefaultSamples}
	var asJSON, explain bool
	command := &cobra.Command{
		Use:   "search INDEX [MODEL]",
		Short: "Rank the models that are most like a model, or like a list of genes and compounds",
		Long: `Rank the models that are most like a model, or like a list of genes and compounds.

MODEL is an SBML file or the id of a model in the index. Terms are names, or
identifiers such as P04637, CHEBI:15422 and GO:0007049.`,
		Example: "  simkern semantic search models.index mine.xml\n" +
			"  simkern semantic search models.index --terms TP53,MDM2,ATM --explain\n" +
			"  simkern semantic search models.index --terms measured.xlsx --column gene",
		Args: indexThen(1),
	}
	withScoring(command, &request.Scoring, semantic.DefaultMeasure, func(args []string) error {
		request.Model = strings.Join(args, "")
		result, err := semantic.Search(command.Context(), request, observe(command))
		if err != nil {
			return err
		}
		return show(command, asJSON, result, func(out io.Writer, result *indexing.Result) {
			printTerms(command.ErrOrStderr(), result.Terms)
			switch {
			case len(result.Hits) == 0:
				command.PrintErrln("No model has anything in common with the query.")
			case explain:
				explainHits(out, result)
			default:
				printHits(out, result)
			}
			if result.Matching > len(result.Hits) {
				command.PrintErrf("These are the best %d of %d; --top shows more.\n", len(result.Hits), result.Matching)
			}
		})
	})
	flags := command.Flags()
	flags.StringArrayVar(&request.Terms, "terms", nil, "names or identifiers: a `LIST` with commas, or a table file")
	flags.StringVar(&request.Column, "column", "", "the table's `COLUMN` of terms")
	countFlag(flags, &request.Top, "top", 1, "hits to show (default: the best 20 that score above 0)")
	countFlag(flags, &request.Samples, "samples", 1, "random models for the sampled p-value")
	flags.BoolVar(&explain, "explain", false, "show each hit's file, p-values and shared concepts in full")
	seedFlag(flags, &request.Seed)
	jsonFlag(flags, &asJSON)
	return command
}

// printTerms says what the first terms were taken to mean.
func printTerms(out io.Writer, terms []indexing.Term) {
	const shown = 12
	for _, term := range terms[:min(len(terms), shown)] {
		fmt.Fprintf(out, "%s: %s\n", figure.Text(term.Text, 40), figure.Text(term.Meaning(), 100))
	}
	unknown := slices.DeleteFunc(slices.Clone(terms), func(t indexing.Term) bool { return !t.Unknown })
	if len(terms) > shown {
		fmt.Fprintf(out, "Of all %d terms, %d are not known; --json lists them.\n", len(terms), len(unknown))
	}
	if len(unknown) > 0 {
		fmt.Fprintln(out, "'semantic lookup' finds like names. To search by gene symbols, the index needs a GAF or UniProt file as an --ontology.")
	}
}

func printHits(out io.Writer, result *indexing.Result) {
	rows := [][]string{{"rank", "model", result.Measure, "shared", "p(shared)", "title", "in common"}}
	for rank, hit := range result.Hits {
		rows = append(rows, []string{strconv.Itoa(rank + 1), hit.Model, fmt.Sprintf("%.3f", hit.Score), fmt.Sprint(hit.PValues.Overlap.Score),
			fmt.Sprintf("%.2g", hit.PValues.Overlap.P), figure.Text(hit.Title, 40), figure.Text(hit.InCommon(), 50)})
	}
	printColumns(out, rows)
}

func explainHits(out io.Writer, result *indexing.Result) {
	for rank, hit := range result.Hits {
		rows := [][]string{{fmt.Sprintf("%d. %s  %s", rank+1, hit.Model, hit.Title)}}
		add := func(label, text string) { rows = append(rows, []string{"", label, text}) }
		add("file", hit.File)
		add(result.Measure, fmt.Sprintf("%.4g", hit.Score))
		p := hit.PValues
		for _, exact := range []measure.PValue{p.Overlap, p.Database, p.Cosine, p.Tenths} {
			add(fmt.Sprintf("p = %.2g", exact.P), fmt.Sprintf("for %s ≥ %.4g", exact.Judges, exact.Score))
		}
		add(fmt.Sprintf("p = %.2g ± %.2g", p.Sampled.P, p.Sampled.SD), fmt.Sprintf("for %s ≥ %.4g, sampled", p.Sampled.Judges, p.Sampled.Score))
		for _, c := range hit.Shared {
			add(c.Key, c.Name)
		}
		if len(hit.Words) > 0 {
			add("words", strings.Join(hit.Words, " "))
		}
		printColumns(out, rows)
	}
}

func semanticSensitivityCommand() *cobra.Command {
	request := semantic.SensitivityRequest{SD: 0.1, Trials: 100, Top: indexing.DefaultTop}
	var asJSON bool
	command := &cobra.Command{
		Use:     "sensitivity INDEX MODEL",
		Short:   "Show how much a search's scores and ranks depend on the relation scores",
		Example: "  simkern semantic sensitivity models.index BIOMD0000000009 --sd 0.5",
		Args:    arguments("INDEX", "MODEL"),
	}
	withScoring(command, &request.Scoring, semantic.SensitivityMeasure, func(args []string) error {
		request.Model = args[0]
		spreads, err := semantic.Sensitivity(command.Context(), request, observe(command))
		if err != nil {
			return err
		}
		return show(command, asJSON, spreads, printSpreads)
	})
	flags := command.Flags()
	positiveFlag(flags, &request.SD, "sd", "standard deviation of the factor on each relation score")
	countFlag(flags, &request.Trials, "trials", 2, "searches to make")
	countFlag(flags, &request.Top, "top", 1, "hits to show")
	seedFlag(flags, &request.Seed)
	jsonFlag(flags, &asJSON)
	return command
}

func printSpreads(out io.Writer, spreads *semantic.Spreads) {
	rows := [][]string{{"model", spreads.Measure, "rank"}}
	for _, hit := range spreads.Hits {
		rows = append(rows, []string{hit.Model, fmt.Sprintf("%.3f ± %.4f", hit.Score.Mean, hit.Score.SD), fmt.Sprintf("%.2f ± %.2f", hit.Rank.Mean, hit.Rank.SD)})
	}
	printColumns(out, rows)
}

func semanticLookupCommand() *cobra.Command {
	request := semantic.LookupRequest{Precision: indexing.DefaultPrecision, Top: 10}
	var asJSON bool
	command := &cobra.Command{
		Use:     "lookup INDEX NAME",
		Short:   "Find the identifiers of a name, even a mistyped one, or the name of an identifier",
		Example: "  simkern semantic lookup models.index glukose\n  simkern semantic lookup models.index GO:0007049",
		Args:    arguments("INDEX", "NAME"),
		RunE: func(command *cobra.Command, args []string) error {
			request.Index, request.Name = args[0], args[1]
			entries, err := semantic.Lookup(command.Context(), request)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(command.OutOrStdout(), map[string][]indexing.Entry{"result": entries})
			case len(entries) == 0:
				command.PrintErrf("Nothing is named like %q; a lower --precision allows more errors.\n", request.Name)
				return nil
			}
			rows := [][]string{{"concept", "ratio", "models", "name", "matched"}}
			for _, e := range entries {
				rows = append(rows, []string{e.Key, fmt.Sprintf("%.3f", e.Ratio), strconv.Itoa(e.Models), e.Name, e.Matched})
			}
			printColumns(command.OutOrStdout(), rows)
			return nil
		},
	}
	command.Flags().Float64Var(&request.Precision, "precision", request.Precision, "how alike a name must be: `X` from 0 to 1, where 1 is exact")
	countFlag(command.Flags(), &request.Top, "top", 1, "concepts to show")
	jsonFlag(command.Flags(), &asJSON)
	return command
}

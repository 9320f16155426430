package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/simkern/simkern/models/study"

	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/text"
)

func printSummary(out io.Writer, s *simkern.Summary) {
	printField(out, "study", fmt.Sprintf("%s, seed %d, in %s", s.Study, s.Seed, s.Folder))
	printField(out, "samples", fmt.Sprintf("%d, of which %d have an outcome%s", s.Samples, s.Labelled, runWords(s.Sim0)))
	printFeatures(out, s.Columns)
	printBindings(out, s.Inputs)
	if s.Task != "" {
		printField(out, "task", taskWords(s))
	}
	if len(s.Further) > 0 {
		printField(out, "also", text.List(s.Further))
	}
	if s.Trials > 0 {
		printField(out, "kernel", kernelWords(s))
	}
	printField(out, "time", fmt.Sprintf("%.2f s, for %d new runs", s.Seconds, s.Simulated))
}

const mostMerged = 60

func printFeatures(out io.Writer, c simkern.Columns) {
	printField(out, "features", fmt.Sprintf("%d: %s", len(c.Features), text.List(c.Features)))
	var reasons, merged []string
	byReason := map[string][]string{}
	for _, left := range c.LeftOut {
		if byReason[left.Reason] == nil {
			reasons = append(reasons, left.Reason)
		}
		byReason[left.Reason] = append(byReason[left.Reason], left.Column)
	}
	for i, reason := range reasons {
		reasons[i] = fmt.Sprintf("%s (%s)", text.List(byReason[reason]), reason)
	}
	if reasons != nil {
		printField(out, "left out", strings.Join(reasons, "; ")+". To learn from a column, list it under `features` in the study.")
	}
	for _, spellings := range c.Merged {
		merged = append(merged, spellings.String())
	}
	if merged != nil {
		printField(out, "merged", strings.Join(arrays.Head(merged, mostMerged), "; "))
	}
	if c.Groups > 0 {
		printField(out, "groups", fmt.Sprintf("%d by %q, each held out whole. To change that, give --group COLUMN or --group none.", c.Groups, c.GroupedBy))
	}
}

func printBindings(out io.Writer, bindings []study.Binding) {
	var words []string
	const mostListed = 6
	namesakes := 0
	for _, binding := range bindings {
		if len(bindings) > mostListed && slices.Equal(binding.Columns, []string{binding.Input}) {
			namesakes++
		} else {
			words = append(words, binding.String())
		}
	}
	if namesakes > 0 {
		words = append(words, fmt.Sprintf("%d from the column of the same name", namesakes))
	}
	if words != nil {
		printField(out, "inputs", text.List(words))
	}
}

func taskWords(s *simkern.Summary) string {
	switch {
	case s.Event != "":
		return fmt.Sprintf("time to an event, %q, from %.4g to %.4g; %d seen and %d censored by %q", s.Outcome, s.Lowest, s.Highest, s.Labelled-s.Bounded, s.Bounded, s.Event)
	case s.Bounded > 0:
		return fmt.Sprintf("regression of %q, from %.4g to %.4g, with %s at a limit", s.Outcome, s.Lowest, s.Highest, text.Count(s.Bounded, "value"))
	case s.Task == learn.Regress:
		return fmt.Sprintf("regression of %q, from %.4g to %.4g", s.Outcome, s.Lowest, s.Highest)
	}
	var classes []string
	for _, class := range s.Classes {
		name := class.Name
		if class.Label != class.Name {
			name = class.Label + " = " + class.Name
		}
		classes = append(classes, fmt.Sprintf("%s (%d)", name, class.Count))
	}
	return fmt.Sprintf("classification of %q: %s", s.Outcome, text.List(classes))
}

func kernelWords(s *simkern.Summary) string {
	words := fmt.Sprintf("%s, similarity %s", text.Count(s.Trials, "trial"), s.Similarity)
	if s.Shard.Count > 1 {
		words += fmt.Sprintf(" (shard %d/%d)", s.Shard.Index, s.Shard.Count)
	}
	if s.Exact {
		words += ", exact"
	} else if s.StandardError != nil {
		words += fmt.Sprintf(", standard error %.2g", *s.StandardError)
	}
	if s.Uninformative > 0 {
		words += fmt.Sprintf("; in %s all samples responded alike", text.Count(s.Uninformative, "trial"))
	}
	return words + runWords(s.Sim1)
}

func runWords(c simkern.RunCounts) (words string) {
	for i, count := range []int{c.Failed, c.Censored, c.Tied} {
		if count > 0 {
			words += fmt.Sprintf("; %s %s", text.Count(count, "run"), []string{"failed", "censored at the end time", "tied between exits"}[i])
		}
	}
	return words
}

// printField prints a label, and text wrapped beside it.
func printField(out io.Writer, label, words string) {
	const labelWidth, width = 10, 100
	line := fmt.Sprintf("%-*s", labelWidth-1, label)
	for word := range strings.SplitSeq(words, " ") {
		if len(line)+len(word) >= width && len(line) > labelWidth {
			fmt.Fprintln(out, line)
			line = strings.Repeat(" ", labelWidth-1)
		}
		line += " " + word
	}
	fmt.Fprintln(out, line)
}

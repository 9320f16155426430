package workbench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

const (
	mostColumns  = 100
	mostExamples = 4
)

type columnsQuestion struct {
	ID int
	// Find is a part of the names that are wanted.
	Find string
}

// columns says how a table was read.
type columns struct {
	Columns []column `json:"columns"`
	// More counts those that match and are not listed.
	More int `json:"more"`
	// Inputs are all that a column could set.
	Inputs []control `json:"inputs"`
}

type column struct {
	Name string `json:"name"`
	// Holds describes its values, and Empty counts the missing ones.
	Holds string `json:"holds"`
	Empty int    `json:"empty"`
	// Levels has its categories, if it is text. Binary is set if it is numbers, and all are 0 or 1.
	Levels []string `json:"levels,omitempty"`
	Binary bool     `json:"binary,omitempty"`
	// Role is outcome, id, group, event, numbers, categories or ignore. It is "" if the table could not be read.
	Role   string   `json:"role"`
	Reason string   `json:"reason,omitempty"`
	Sets   []string `json:"sets,omitempty"`
}

func (c *call) columns(q columnsQuestion) (columns, error) {
	r, err := c.results.find(q.ID)
	if err != nil {
		return columns{}, err
	}
	var answer columns
	if r.Exploration != nil {
		answer.Inputs = r.inputControls(r.Source.Sim1.Model.Inputs())
	}
	wanted := slices.DeleteFunc(r.listColumns(), func(listed column) bool {
		return !strings.Contains(strings.ToLower(listed.Name), strings.ToLower(q.Find))
	})
	answer.More = max(len(wanted)-mostColumns, 0)
	answer.Columns = wanted
	if answer.More > 0 {
		const last = 5 // an outcome is often among these
		answer.Columns = slices.Delete(wanted, mostColumns-last, len(wanted)-last)
	}
	if r.Exploration != nil && r.Samples != nil {
		for i := range answer.Columns {
			r.explain(&answer.Columns[i])
		}
	}
	return answer, nil
}

// listColumns gives the files' own columns, so that a role can be corrected even where reading failed.
// A table that was turned or joined has other columns than its file, and those take their place.
func (r *result) listColumns() (listed []column) {
	seen := map[string]bool{}
	add := func(name, holds string) {
		if !seen[name] && name != "" {
			seen[name], listed = true, append(listed, column{Name: name, Holds: holds})
		}
	}
	for _, path := range r.data.Tables {
		if stream, err := table.OpenStream(path, r.data.Format); err == nil { // or the study's problem says why not
			for _, own := range stream.Head.Columns {
				add(own.Name, examples(own.Cells))
			}
			stream.Close()
		}
	}
	if r.Exploration == nil || r.Samples == nil {
		return listed
	}
	names := r.Samples.Table.Names()
	if slices.ContainsFunc(names, func(name string) bool { return !seen[name] }) || r.data.Tables == nil {
		listed, seen = nil, map[string]bool{}
		add(r.Samples.IDColumn, examples(r.Samples.Table.IDs))
		if r.Summary != nil {
			add(r.Summary.Outcome, "")
		}
		for _, name := range names {
			add(name, "")
		}
	}
	return listed
}

func examples(cells []string) string {
	shown := strings.Join(arrays.Head(cells, mostExamples), ", ")
	if len(cells) > mostExamples {
		shown += ", …"
	}
	return shown
}

// explain says what became of a column.
func (r *result) explain(c *column) {
	if values, err := r.Samples.Table.Column(c.Name); err == nil {
		c.Holds, c.Empty = describeValues(*values), len(values.Values)-values.Filled()
		c.Levels, c.Binary = arrays.Head(values.Levels, mostColumns), slices.Equal(values.Distinct(), []float64{0, 1})
	}
	features, leftOut := r.Samples.Table.Columns, r.Samples.LeftOut
	if r.view != nil {
		features, leftOut = r.Dataset.Features, r.Summary.LeftOut
	}
	if at := slices.IndexFunc(features, func(feature frame.Column) bool { return feature.Name == c.Name }); at >= 0 {
		c.Role = "numbers"
		if features[at].Categorical() {
			c.Role = "categories"
		}
	} else if r.view != nil {
		c.Role = "ignore"
	}
	for _, left := range leftOut {
		if left.Column == c.Name {
			c.Role, c.Reason = "ignore", left.Reason
		}
	}
	if c.Name == r.Samples.IDColumn {
		c.Role, c.Reason = "id", ""
	}
	if r.view != nil {
		r.explainUse(c)
	}
}

// explainUse adds what is known only once the study is simulated.
func (r *result) explainUse(c *column) {
	summary := r.Summary
	for _, binding := range summary.Inputs {
		if slices.Contains(binding.Columns, c.Name) {
			c.Sets = append(c.Sets, binding.Input)
		}
	}
	switch c.Name {
	case summary.Outcome:
		c.Role, c.Holds, c.Reason = "outcome", r.describeOutcome(), ""
	case summary.Event:
		c.Role, c.Reason = "event", ""
	case summary.GroupedBy:
		c.Reason = text.Count(summary.Groups, "group") + ", each held out whole"
		if c.Role != "id" {
			c.Role = "group"
		}
	}
}

func describeValues(values frame.Column) string {
	distinct := values.Distinct()
	switch {
	case values.Categorical():
		return examples(values.Levels)
	case len(distinct) == 0:
		return ""
	case len(distinct) == 2:
		return fmt.Sprintf("%.4g or %.4g", distinct[0], distinct[1])
	}
	return fmt.Sprintf("%.4g to %.4g", distinct[0], distinct[len(distinct)-1])
}

func (r *result) describeOutcome() string {
	var classes []string
	for _, class := range r.Summary.Classes {
		classes = append(classes, fmt.Sprintf("%s (%d)", class.Name, class.Count))
	}
	return cmp.Or(examples(classes), fmt.Sprintf("%.4g to %.4g", r.Summary.Lowest, r.Summary.Highest))
}

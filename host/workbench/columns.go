package workbench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/models"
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
	Inputs []string `json:"inputs"`
}

type column struct {
	Name string `json:"name"`
	// Holds describes its values, and Empty counts the missing ones.
	Holds string `json:"holds"`
	Empty int    `json:"empty"`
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
		answer.Inputs = models.InputNames(r.Source.Sim1.Model)
	}
	wanted := slices.DeleteFunc(r.listColumns(), func(listed column) bool {
		return !strings.Contains(strings.ToLower(listed.Name), strings.ToLower(q.Find))
	})
	answer.Columns = arrays.Head(wanted, mostColumns)
	answer.More = len(wanted) - len(answer.Columns)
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
	values, err := r.Samples.Table.Column(c.Name)
	if err == nil {
		c.Holds, c.Empty = describeValues(*values), len(values.Values)-values.Filled()
	}
	if c.Name == r.Samples.IDColumn {
		c.Role = "id"
	}
	if r.view == nil {
		return
	}
	summary := r.Summary
	for _, binding := range summary.Inputs {
		if slices.Contains(binding.Columns, c.Name) {
			c.Sets = append(c.Sets, binding.Input)
		}
	}
	feature := slices.IndexFunc(r.Dataset.Features, func(feature frame.Column) bool { return feature.Name == c.Name })
	switch {
	case c.Name == summary.Outcome || slices.Contains(summary.Further, c.Name):
		c.Role, c.Holds, c.Empty = "outcome", r.describeOutcome(), summary.Samples-summary.Labelled
	case c.Name == summary.Event:
		c.Role = "event"
	case c.Role == "id":
	case c.Name == summary.GroupedBy:
		c.Role, c.Reason = "group", text.Count(summary.Groups, "group")+", each held out whole"
	case feature < 0:
		c.Role = "ignore"
	case r.Dataset.Features[feature].Categorical():
		c.Role = "categories"
	default:
		c.Role = "numbers"
	}
	for _, left := range summary.LeftOut {
		if left.Column == c.Name {
			c.Reason = cmp.Or(c.Reason, left.Reason)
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

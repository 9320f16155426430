package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/fingerprint"
)

// A similarity may take a width or the like from the data. It is shown a few examples, which
// the [Survey] keeps, so that it stays the same function for all trials and for later samples.

// mostExamples is enough for a median distance, and few enough for a script to visit all their pairs.
const mostExamples = 50

// examples gives the responses of some samples in the first trial, which a shard may have to simulate.
// The first of drawn samples are as good as any, and are the same however many there are. A
// table may be sorted, so its examples are evenly spaced.
func (s *Simulation) examples(ctx context.Context, runs *Runs, drawn bool) (*Responses, error) {
	const trial = 1
	rows := spacedRows(len(runs.Keys), mostExamples)
	if drawn {
		rows = spacedRows(len(rows), mostExamples)
	}
	chosen, err := s.fillRows(ctx, runs, rows, []int{trial})
	if err != nil {
		return nil, err
	}
	responses, err := chosen.Read(trial)
	if err != nil {
		return nil, err
	}
	ran := slices.DeleteFunc(spacedRows(len(rows), len(rows)), responses.Failed)
	if len(ran) == 0 {
		return nil, fmt.Errorf("the similarity's setup has no response to look at; %s", Describe(tallyOf(trial, responses).Failures[0], chosen.IDs))
	}
	examples := NewResponses(len(ran))
	err = examples.Reshape(responses.Shape)
	for i, run := range ran {
		examples.CopyRun(i, responses, run)
	}
	return examples, err
}

// fillRows gives the runs of some rows. Those that are not stored are made in memory.
func (s *Simulation) fillRows(ctx context.Context, runs *Runs, rows, trials []int) (*Runs, error) {
	store := &Memory{Base: runs.Store}
	chosen, needed := NewRuns(store, arrays.Pick(runs.IDs, rows), arrays.Pick(runs.Keys, rows)), NewRuns(store, runs.IDs, runs.Keys)
	needed.distinct = slices.DeleteFunc(needed.distinct, func(row int) bool { return !slices.Contains(chosen.Keys, runs.Keys[row]) })
	if !slices.ContainsFunc(trials, func(trial int) bool { return len(needed.Missing(trial, false)) > 0 }) {
		return chosen, nil
	}
	return chosen, s.Fill(ctx, needed, trials)
}

// spacedRows picks at most so many of count rows.
func spacedRows(count, most int) []int {
	rows := make([]int, min(count, most))
	for i := range rows {
		rows[i] = i * count / len(rows)
	}
	return rows
}

// Fingerprint stands for the outcomes and curves.
func (r *Responses) Fingerprint() string {
	return fingerprint.Of(fingerprint.Numbers(r.Outcomes...), fingerprint.Of(r.Texts...), fingerprint.Numbers(r.Curves...))
}

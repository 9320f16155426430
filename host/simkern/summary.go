package simkern

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/text"
)

// Summary describes the samples and the kernel in a run folder.
type Summary struct {
	Folder   string `json:"folder"`
	Study    string `json:"study"`
	Seed     int    `json:"seed"`
	Samples  int    `json:"samples"`
	Labelled int    `json:"labelled"`
	Columns
	Outcome string         `json:"outcome"`
	Task    learn.TaskName `json:"task,omitempty"`
	Classes []ClassCount   `json:"classes,omitempty"`
	// Bounded counts the outcomes that are only limits, as a time is if its event was not seen.
	Bounded int    `json:"bounded,omitempty"`
	Event   string `json:"event,omitempty"`
	// Further names the other outcomes.
	Further []string  `json:"furtherOutcomes,omitempty"`
	Sim0    RunCounts `json:"sim0"`

	// Inputs says which columns set which of the model's inputs.
	Inputs        []study.Binding `json:"inputs,omitempty"`
	Trials        int             `json:"trials,omitempty"`
	Shard         runfolder.Shard `json:"shard,omitzero"`
	Similarity    string          `json:"similarity,omitempty"`
	Uninformative int             `json:"uninformativeTrials"`
	StandardError *float64        `json:"standardError,omitempty"`
	Exact         bool            `json:"exact,omitempty"`
	Sim1          RunCounts       `json:"sim1"`

	// Simulated counts the runs that were not found in the folder.
	Simulated int     `json:"simulated"`
	Seconds   float64 `json:"seconds"`

	// Lowest and Highest bound the outcomes.
	Lowest, Highest float64 `json:"-"`
}

// Columns says what became of a table's columns.
type Columns struct {
	Features []string         `json:"features"`
	LeftOut  []intake.LeftOut `json:"leftOut,omitempty"`
	Merged   []intake.Merged  `json:"merged,omitempty"`
	// Groups counts those that the column GroupedBy names.
	Groups    int    `json:"groups,omitempty"`
	GroupedBy string `json:"groupedBy,omitempty"`
}

func describeColumns(samples *intake.Samples, labels *intake.Labels, learning scripting.Learning) (*learn.Dataset, Columns, error) {
	data, leftOut, err := samples.Dataset(labels, learning)
	if err != nil {
		return nil, Columns{}, err
	}
	columns := Columns{LeftOut: leftOut, Merged: samples.Merged}
	for _, feature := range data.Features {
		columns.Features = append(columns.Features, feature.Name)
	}
	if data.Groups.Of != nil {
		columns.Groups, columns.GroupedBy = slices.Max(data.Groups.Of)+1, data.Groups.By
	}
	return data, columns, nil
}

// ClassCount says how many samples have a class.
type ClassCount struct {
	learn.Class
	Count int `json:"count"`
}

// RunCounts counts what is remarkable among a stage's runs.
type RunCounts struct {
	Failed   int `json:"failed"`
	Censored int `json:"censored"`
	Tied     int `json:"tied"`
}

// summarise describes what the job has committed to its folder.
func (j *job) summarise(started time.Time) (summary *Summary, err error) {
	var survey *study.Survey
	if j.sim1 != nil {
		if survey, err = j.folder.Survey(); err != nil {
			return nil, err
		}
	}
	return j.describe(survey, started)
}

// describe takes the survey of the job's trials, which is nil if it had none.
func (j *job) describe(survey *study.Survey, started time.Time) (*Summary, error) {
	folder, observer := j.folder, j.observer
	data, columns, err := describeColumns(j.samples, j.labels, j.source.Learning)
	if err != nil {
		return nil, err
	}
	s := &Summary{
		Folder: folder.Dir, Study: j.source.Name, Seed: j.Seed, Samples: len(data.IDs), Outcome: data.Outcomes.Name, Columns: columns,
		Simulated: j.simulated(), Seconds: time.Since(started).Seconds(),
	}
	s.Event, s.Further = data.Outcomes.Event, j.labels.Names()[1:]
	s.addOutcomes(data.Outcomes)
	s.Sim0 = countRuns(j.labels.Tally, data.IDs, observer, "in sim0, and so gave no outcome")
	if survey == nil {
		return s, nil
	}
	s.Trials, s.Shard, s.Similarity, s.Uninformative = len(survey.Trials), j.Shard, survey.Similarity, len(survey.Uninformative)
	s.Exact, s.Inputs = survey.Exact, j.sim1.Bindings()
	s.Sim1 = countRuns(survey.Tally, data.IDs, observer, "in the trials; such runs are left out pair by pair")
	if standardError := survey.StandardError(); !math.IsNaN(standardError) {
		s.StandardError = &standardError
	}
	informative := slices.DeleteFunc(slices.Clone(survey.Trials), func(trial int) bool {
		_, alike := slices.BinarySearch(survey.Uninformative, trial)
		return alike
	})
	const few = 20
	if len(informative) == 0 && s.Samples > 1 {
		observer.Note("all samples responded alike in every trial, so the kernel tells none apart; do the features change the response?")
	} else if len(informative) < min(few, len(survey.Uninformative)) && s.Samples > 1 && !s.Exact {
		observer.Note(fmt.Sprintf("samples differ in only %s, so the kernel rests on few draws", text.Count(len(informative), "trial")))
	}
	return s, nil
}

func (s *Summary) addOutcomes(outcomes learn.Outcomes) {
	labelled := outcomes.Labelled()
	s.Labelled = len(labelled)
	if s.Labelled == 0 {
		return
	}
	s.Task, s.Lowest, s.Highest = outcomes.Task, math.Inf(1), math.Inf(-1)
	for _, class := range outcomes.Classes {
		s.Classes = append(s.Classes, ClassCount{Class: class})
	}
	for _, row := range labelled {
		value := outcomes.Values[row]
		s.Lowest, s.Highest = min(s.Lowest, value), max(s.Highest, value)
		if outcomes.Limits != nil && outcomes.Limits[row] != learn.Exact {
			s.Bounded++
		}
		if s.Task == learn.Classify {
			s.Classes[int(value)].Count++
		}
	}
}

func countRuns(tally study.Tally, ids []string, observer Observer, where string) RunCounts {
	if len(tally.Failures) > 0 {
		first := tally.Failures[0]
		observer.Note(fmt.Sprintf("%s failed %s; see failures.csv. The first is %s: %v",
			text.Count(len(tally.Failures), "run"), where, models.RunName(ids[first.Row], first.Trial), first))
	}
	return RunCounts{len(tally.Failures), tally.Censored, tally.Tied}
}

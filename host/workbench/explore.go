package workbench

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/simkern/simkern/host/report"
	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/learn"
)

// outline is sent as soon as the study is read, so that a slow one can be cancelled and changed.
type outline struct {
	Files   []watchedFile `json:"files"`
	Command string        `json:"command"`
	// Study is nil if it could not be read.
	Study *description `json:"study,omitempty"`
}

// explored is a simulated study, or with a Problem as much of one as could be made.
type explored struct {
	ID      int      `json:"id"`
	Problem *problem `json:"problem,omitempty"`
	remarks

	Summary  *simkern.Summary  `json:"summary,omitempty"`
	Inputs   []control         `json:"inputs,omitempty"`
	IDs      []string          `json:"ids,omitempty"`
	Entities []string          `json:"entities,omitempty"`
	Titles   map[string]string `json:"titles,omitempty"`
}

func (c *call) explore(s settings) (explored, error) {
	r := &result{}
	err := c.load(s, r)
	head := &outline{Files: c.watchedFiles(), Command: commandLine("run", s.Study, s.options()...)}
	if source, err := fs.ReadFile(scripts.FS, "studies/"+s.Study+".js"); err == nil {
		head.Files = append(head.Files, watchedFile{Name: s.Study, Text: new(string(source)), ReadOnly: true})
	}
	if err == nil {
		head.Study = describe(r.Source, r.data.Tables != nil)
	}
	c.send(event{Outline: head})
	if err == nil {
		err = r.Simulate(c.ctx)
	}
	if err == nil {
		r.view, err = report.NewView(c.ctx, r.Dataset, r.Survey, r.Runs)
	}
	if c.ctx.Err() != nil {
		return explored{}, c.ctx.Err()
	}
	c.results.add(r)
	answer := explored{ID: r.id, Problem: c.folder.problemOf(err), remarks: c.remarks()}
	if err == nil {
		answer.Summary, answer.IDs, answer.Entities = r.Summary, r.Dataset.IDs, r.view.Entities()
		answer.Inputs = r.inputControls(r.Knobs())
		answer.Titles = r.titles()
	}
	return answer, nil
}

func (c *call) load(s settings, r *result) error {
	request, err := c.requestOf(s)
	if err != nil {
		return err
	}
	r.data = request.Data
	r.Exploration, err = simkern.NewExploration(request, c.observer())
	return err
}

// verdict has scores, or else says why there are none.
type verdict struct {
	Scores   *learn.Summary `json:"scores,omitempty"`
	Evidence string         `json:"evidence"`
	Method   string         `json:"method,omitempty"`
}

func (c *call) learn(id int) (verdict, error) {
	r, err := c.results.simulated(id)
	if err != nil {
		return verdict{}, err
	}
	assessment := r.assessment.Load()
	if assessment == nil {
		assessment, err = r.Learn(c.ctx, c.observer())
	}
	if errors.Is(err, learn.ErrUnlearnable) {
		return verdict{Evidence: err.Error()}, nil
	} else if err != nil {
		return verdict{}, err
	}
	r.assessment.Store(assessment)
	method := fmt.Sprintf("%s Each of %d samples was predicted by a learner that had not seen its outcome (%d-fold cross-validation).",
		learn.NewTask(r.Dataset.Outcomes).Measure().Meaning, assessment.Rows, assessment.Folds)
	return verdict{&assessment.Summary, assessment.Evidence(), method}, nil
}

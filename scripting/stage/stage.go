// Package stage runs SIM0 or SIM1 of a study on a table of samples.
//
// [Compile] turns the stage's formulas into one lane program, from a sample's features
// and a trial's draws to the model's inputs. Scripts' functions join that program where
// they can be lowered, and are interpreted where they cannot.
package stage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/random"
	"github.com/simkern/simkern/solvers/text"
)

// Settings are what the user may choose apart from the study.
type Settings struct {
	Seed     uint64
	Accuracy models.Accuracy
	// Curves records curves beside a model's own outcome, for a similarity that reads them.
	Curves bool
	// Notify, if not nil, is given one-line remarks, each once.
	Notify func(string)
}

// Simulation is a compiled stage. It is safe for concurrent use.
type Simulation struct {
	stage    *scripting.Stage
	table    *scripting.Table
	settings Settings
	needs    []string

	mutex    sync.Mutex // guards the graph, which grows with each plan
	features *featureScope
	// before is the inputs at the start of the stage, and after them once its formulas are applied.
	before, after *inputs
	tokens        []trialToken
	plans         map[string]*plan
	first         *plan
	notified      map[string]bool
}

type trialToken struct {
	law   random.Law
	key   random.Key
	where scripting.Place
}

// Compile prepares one of a study's two stages. It finds all that can be wrong short of a run.
func Compile(study *scripting.Study, stage *scripting.Stage, table *scripting.Table, settings Settings) (*Simulation, error) {
	s := &Simulation{
		stage: stage, table: table, settings: settings, features: &featureScope{g: graph.New(), table: table},
		plans: map[string]*plan{}, notified: map[string]bool{},
	}
	if err := s.applyFormulas(study); err != nil {
		return nil, err
	}
	worker := s.NewWorker()
	first, err := worker.begin(s.firstTrial())
	if err != nil {
		return nil, err
	}
	s.first = first.plan
	for _, remark := range s.features.unseen {
		s.notify(remark)
	}
	if stage == study.Sim1 && !s.first.readsSamples {
		return nil, s.unreached()
	}
	s.needs = s.findNeeds()
	return s, nil
}

func (s *Simulation) firstTrial() int {
	if s.stage.Name == "sim0" {
		return 0
	}
	return 1
}

func (s *Simulation) applyFormulas(study *scripting.Study) (err error) {
	asFeature := func(draw scripting.Draw) (graph.Node, error) { return s.features.number(draw.Name) }
	s.before = nominalInputs(s.features, s.stage.Model)
	switch external := s.stage.Model.External; {
	case s.stage == study.Sim0:
		s.after, err = s.before.assign(s.stage.Set, asFeature)
		return err
	case study.Sim0 != nil && !s.stage.OwnModel:
		if s.before, err = s.before.assign(study.Sim0.Set, asFeature); err != nil {
			return err
		}
	case external == nil || !external.ReadsFeatures():
		s.before = s.before.fromFeatures()
	}
	// A template's own token gives way to a feature of the same name.
	set := slices.DeleteFunc(slices.Clone(s.stage.Set), func(assignment scripting.Assignment) bool {
		_, isSet := s.before.set[assignment.Input]
		return assignment.FromTemplate && isSet
	})
	s.after, err = s.before.assign(set, func(draw scripting.Draw) (graph.Node, error) {
		s.tokens = append(s.tokens, trialToken{draw.Law, s.key().Name(draw.Key), s.stage.Where})
		return s.features.g.Var(trialBank, len(s.tokens)-1), nil
	})
	if err != nil || s.stage.Perturb != nil {
		return err
	}
	for _, input := range s.after.declared {
		if err := s.after.unusable[input.Name]; err != nil {
			return s.stage.Where.Wrap(err)
		}
	}
	return nil
}

func (s *Simulation) key() random.Key { return random.Key(s.settings.Seed).Name(s.stage.Name) }

func (s *Simulation) unreached() error {
	explanation := "no feature reaches the model, so every sample would respond alike; name a column after an input, or use it in a formula of sim1.set"
	for _, column := range s.table.Names() {
		if input, ok := text.Nearest(column, s.before.names()); ok && input != column {
			explanation += fmt.Sprintf(" (is the column %q meant for the input %q?)", column, input)
			break
		}
	}
	return s.stage.Where.Wrap(errors.New(explanation))
}

// notify must be called with the mutex held, or before the simulation is shared.
func (s *Simulation) notify(remark string) {
	if !s.notified[remark] && s.settings.Notify != nil {
		s.settings.Notify(remark)
	}
	s.notified[remark] = true
}

// Shape is that of the responses, or empty if only a run can show it.
func (s *Simulation) Shape() scripting.Shape { return s.first.shape }

// Needs lists the columns that the simulation may read.
func (s *Simulation) Needs() []string { return s.needs }

func (s *Simulation) findNeeds() (needed []string) {
	reads := s.features.used(s.after.setNodes())
	for _, name := range s.table.Names() {
		if s.stage.Perturb != nil || s.stage.Model.Native == nil ||
			slices.ContainsFunc(reads, func(read featureRead) bool { return read.column.Name == name }) {
			needed = append(needed, name)
		}
	}
	return needed
}

// Keys has a fingerprint of each row. Rows with equal keys give equal responses, in any table.
func (s *Simulation) Keys() []uint64 {
	keys := s.table.Keys(s.needs)
	if s.stage.Model.External != nil { // another program may have randomness of its own
		for row, id := range s.table.IDs {
			keys[row] = uint64(random.Key(keys[row]).Name(id))
		}
	}
	return keys
}

// request is what the stage asks of a native model.
func (s *Simulation) request(varied []int) models.Request {
	stage := s.stage
	return models.Request{
		Varied:  varied,
		Curves:  stage.Observe != nil || stage.Times != nil || stage.TimeCount > 0,
		Observe: stage.Observe, Times: stage.Times, TimeCount: cmp.Or(stage.TimeCount, scripting.DefaultTimes),
		Fields: stage.Outcome != nil || stage.Crossings != nil, Crossings: stage.Crossings,
		Accuracy: s.settings.Accuracy,
	}
}

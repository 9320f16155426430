package study

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/parallel"
	"github.com/simkern/simkern/solvers/random"
)

// The stages' names are part of every draw's key.
const (
	sim0Name = "sim0"
	sim1Name = "sim1"
)

// Simulation is a stage, compiled for a table. It is safe for concurrent use.
type Simulation struct {
	stage    *Stage
	name     string
	isSim0   bool
	traits   models.Traits
	table    *frame.Table
	listed   []string
	settings Settings
	// bindsColumns is set if a column sets the input that it is named after.
	bindsColumns bool
	draws        []trialDraw
	rowKeys      []random.Key // from which each row's runs take their keys
	needs, reads []string
	knobs        []models.Input
	experiment   *experiment // nil in a plain study
	first        *plan

	mutex    sync.Mutex // guards the graph, which grows with each plan
	features *features
	// before is the inputs at the start of the stage, and after them once its formulas are applied.
	before, after *inputs
	plans         map[string]*plan
	prepared      map[string]*preparedModel
	noted         map[string]bool
}

type trialDraw struct {
	Draw
	key random.Key
}

// Compile prepares one of the study's two stages. It finds all that can be wrong short of a run.
func (study *Study) Compile(stage *Stage, table *frame.Table, settings Settings) (*Simulation, error) {
	settings.Workers = parallel.Workers(settings.Workers)
	s := &Simulation{
		stage: stage, name: sim1Name, isSim0: stage == study.Sim0, traits: models.TraitsOf(stage.Model),
		table: table, listed: study.Listed, settings: settings,
		features: newFeatures(table), plans: map[string]*plan{}, prepared: map[string]*preparedModel{}, noted: map[string]bool{},
	}
	if s.isSim0 {
		s.name = sim0Name
	}
	for _, id := range table.IDs {
		s.rowKeys = append(s.rowKeys, random.Key(settings.Seed).Name(id))
	}
	_, finish := settings.Observer.Begin("preparing "+s.name, 0)
	defer finish()
	if err := s.compile(study.Sim0); err != nil {
		return nil, err
	}
	for _, remark := range slices.Concat(stage.Warnings, s.features.unseen) {
		s.noteOnce(remark)
	}
	return s, nil
}

func (s *Simulation) compile(sim0 *Stage) (err error) {
	if s.experiment, err = s.newExperiment(); err != nil {
		return s.stage.Where.Wrap(err)
	}
	if err := s.applyFormulas(sim0); err != nil {
		return err
	}
	if s.experiment != nil {
		if err := s.compileExperiment(); err != nil {
			return s.stage.Where.Wrap(err)
		}
	}
	first, err := s.NewWorker().begin(s.firstTrial())
	if err != nil {
		return err
	}
	s.first, s.reads = first.plan, first.plan.columns
	s.needs = s.features.columns(slices.Collect(maps.Values(s.after.set))...)
	if s.experiment != nil {
		s.reads = s.inOrder(s.reads, s.experiment.columns())
		s.needs = s.inOrder(s.needs, s.reads)
	}
	if s.stage.Perturbation != nil || s.traits.Opaque || s.traits.ReadsSamples {
		s.needs = s.table.Names()
	}
	if e := s.experiment; e != nil && e.history != nil {
		s.needs = append(s.needs, slices.DeleteFunc(slices.Clone(e.history.Columns), among(s.needs))...)
	}
	if !s.isSim0 && len(s.reads) == 0 && !s.first.interpreted && !s.traits.ReadsSamples && s.table.History == nil {
		return s.unreached()
	}
	return nil
}

// inOrder lists the columns that are in either list, in the table's order.
func (s *Simulation) inOrder(some, others []string) []string {
	isListed := among(slices.Concat(some, others))
	return slices.DeleteFunc(s.table.Names(), func(name string) bool { return !isListed(name) })
}

func (s *Simulation) firstTrial() int {
	if s.isSim0 {
		return 0
	}
	return 1
}

func (s *Simulation) applyFormulas(sim0 *Stage) (err error) {
	asFeature := func(draw Draw) (graph.Node, error) { return s.features.number(draw.Name) }
	s.before = nominalInputs(s.features, s.stage.Model).fromOwnColumns()
	switch {
	case s.isSim0:
		s.after, err = s.before.assign(s.stage.Set, asFeature)
		return err
	case sim0 != nil && !s.stage.OwnModel:
		if s.before, err = s.before.assign(sim0.Set, asFeature); err != nil {
			return err
		}
	case !s.traits.ReadsSamples:
		s.before, s.bindsColumns = s.before.fromColumns(), true
	}
	if genes := s.stage.Genes; genes != nil {
		if s.before, err = s.before.fromGenes(genes); err != nil {
			return genes.Where.Wrap(err)
		}
	}
	s.knobs, s.before = s.before.knobs(), s.before.fixed(s.stage.Adjusted.Set)
	set := slices.DeleteFunc(slices.Clone(s.stage.Set), func(assignment Assignment) bool {
		_, isSet := s.before.set[assignment.Input]
		return assignment.Yields && isSet
	})
	s.after, err = s.before.assign(set, func(draw Draw) (graph.Node, error) { return s.trialDraw(draw), nil })
	if err != nil {
		return err
	}
	s.keepFixed(set)
	if s.settings.Nominal {
		s.keepNominal(set)
	}
	if s.stage.Perturbation != nil {
		return nil
	}
	for _, input := range s.after.declared {
		if err := s.after.unusable[input.Name]; err != nil {
			return s.stage.Where.Wrap(err)
		}
	}
	return nil
}

func (s *Simulation) trialDraw(draw Draw) graph.Node {
	draw.Law = s.stage.Adjusted.Widen(draw.Law)
	s.draws = append(s.draws, trialDraw{draw, s.key().Name(draw.Key)})
	return s.features.g.Var(trialBank, len(s.draws)-1)
}

func (s *Simulation) key() random.Key { return random.Key(s.settings.Seed).Name(s.name) }

// noteOnce must be called with the mutex held, or while the simulation is not shared.
func (s *Simulation) noteOnce(remark string) {
	if !s.noted[remark] {
		s.settings.Observer.Note(remark)
	}
	s.noted[remark] = true
}

// Stage is the one that was compiled.
func (s *Simulation) Stage() *Stage { return s.stage }

// Shape is that of the responses, or empty if only a run can show it.
func (s *Simulation) Shape() models.Shape { return s.first.shape }

// Needs lists the columns that the simulation may read in any trial.
func (s *Simulation) Needs() []string { return s.needs }

// Reads lists the columns that reach the model in the first trial. Where a function or a
// program hides that, it is all that they are shown.
func (s *Simulation) Reads() []string {
	if s.first.interpreted || s.traits.ReadsSamples {
		return s.needs
	}
	return s.reads
}

// Keys has a fingerprint of each row. Rows with equal keys give equal responses, in any table.
func (s *Simulation) Keys() []uint64 {
	keys := s.table.Keys(s.needs)
	if s.experiment != nil {
		s.experiment.addKeys(keys)
	}
	if s.traits.Random {
		for row, id := range s.table.IDs {
			keys[row] = uint64(random.Key(keys[row]).Name(id))
		}
	}
	return keys
}

// Draws returns a table of what the trials drew, with a row for each. It simulates nothing.
func (s *Simulation) Draws(trials []int) (*frame.Table, error) {
	table, positions := &frame.Table{IDs: make([]string, len(trials))}, map[string]int{}
	worker := s.NewWorker()
	for row, number := range trials {
		t, err := worker.draw(number)
		if err != nil {
			return nil, err
		}
		table.IDs[row] = strconv.Itoa(number)
		for i, name := range s.drawNames(t) {
			if _, known := positions[name]; !known {
				positions[name] = len(table.Columns)
				table.Columns = append(table.Columns, frame.Empty(name, len(trials)))
			}
			table.Columns[positions[name]].Values[row] = t.drawn[i]
		}
	}
	return table, nil
}

func (s *Simulation) drawNames(t *trial) (names []string) {
	for _, draw := range s.draws {
		names = append(names, draw.title())
	}
	if t.perturber != nil {
		names = append(names, t.perturber.Names()...)
	}
	return names
}

// title is a token's own name or, if it has none, says in which input's formula it stands.
func (d Draw) title() string {
	at := strings.LastIndex(d.Key, "#")
	position, err := strconv.Atoi(d.Key[at+1:])
	switch {
	case d.Key == d.Name || at < 0 || err != nil || d.Key[:at] == d.Name:
		return d.Name
	case position == 0:
		return "draw in " + d.Key[:at]
	}
	return fmt.Sprintf("draw %d in %s", position+1, d.Key[:at])
}

// samples is what the perturbation may read.
func (s *Simulation) samples() Samples {
	return Samples{Table: s.table, Widen: s.stage.Adjusted.Widen, Inputs: s.before.names(), Input: func(name string) func(row int) float64 {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		node, _ := s.before.value(name)
		return s.features.byRow(node)
	}}
}

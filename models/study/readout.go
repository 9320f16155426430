package study

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// RowScope is the scope of an experiment's formulas. They can read the model under each
// condition, as in treated.tumour, and the row's own features.
type RowScope interface {
	models.Scope
	// Full gives the parts that a formula needs beyond names.
	Full() Scope
}

// readout works out a row's prediction and curves from what its runs report.
type readout struct {
	// quantities and fields are what the model must report of every run.
	quantities []models.Quantity
	fields     listing[models.Field]
	asked      listing[asked]

	entities []string
	curves   rowFormulas // with no evaluator where there is none
	// predicts has the formula for anyRow, or none. If that reads entity(column), it has one for each of the
	// column's codes, so that a row does not go through thousands of other readouts.
	predicts map[float64]rowFormulas
	chooser  *frame.Column
	// repeatsPrediction makes the last entity the row's prediction at every time, so that it weighs as much as a curve.
	repeatsPrediction bool
	// features has the values of each variable of the sample bank that those read.
	features map[int][]float64
	columns  []string
}

// rowFormulas are worked out for a row, from some of what was asked.
type rowFormulas struct {
	*graph.Evaluator
	asked []int
}

func newRowFormulas(g *graph.Graph, roots ...graph.Node) rowFormulas {
	formulas := rowFormulas{Evaluator: g.Evaluator(roots...)}
	for _, variable := range g.Variables(roots...) {
		if bank, index, _ := g.Variable(variable); bank == askedBank {
			formulas.asked = append(formulas.asked, index)
		}
	}
	return formulas
}

func (f rowFormulas) clone() rowFormulas {
	if f.Evaluator != nil {
		f.Evaluator = f.Clone()
	}
	return f
}

const anyRow = -1

// choiceOf is a row's key in predicts.
func (r *readout) choiceOf(row int) float64 {
	if r.chooser == nil || math.IsNaN(r.chooser.Values[row]) {
		return anyRow
	}
	return r.chooser.Values[row]
}

// asked is one of the readout's quantities, or of its fields, under one condition.
type asked struct {
	condition, index int
	isField          bool
}

// predicted names the prediction among the curves.
const predicted = "predicted"

func (s *Simulation) newReadout() (*readout, error) {
	e, r := s.experiment, &readout{features: map[int][]float64{}}
	scope, own, err := s.newRowScope(r)
	if err != nil {
		return nil, err
	}
	observed := s.stage.Observe
	hasOutcome := e.Predict != nil || s.stage.Judge != nil || s.stage.Crossings != nil
	if observed == nil && (!hasOutcome || s.stage.Times != nil || s.stage.TimeCount > 0) {
		for _, name := range own {
			observed = append(observed, models.Quantity{Name: name, Lower: func(models.Scope) (graph.Node, error) { return scope.name(name) }})
		}
	}
	roots, err := scope.observe(observed)
	if err != nil {
		return nil, err
	}
	if e.Predict != nil {
		prediction, err := scope.predict(*e.Predict)
		if err != nil {
			return nil, err
		}
		if roots != nil {
			roots, r.entities = append(roots, prediction), append(r.entities, predicted)
			r.repeatsPrediction = !s.stage.forPlot
		}
		roots = append(roots, prediction)
	}
	r.compile(s.features, scope.ask(roots, e.timed != nil))
	return r, nil
}

// compile takes a root for each entity, and then any prediction.
func (r *readout) compile(features *features, roots []graph.Node) {
	features.require(roots...)
	r.columns = features.columns(roots...)
	for _, position := range features.used(roots...) {
		r.features[position] = features.reads[position].values
	}
	if r.entities != nil {
		r.curves = newRowFormulas(features.g, roots[:len(r.entities)]...)
	}
	g, prediction := features.g, roots[len(r.entities):]
	if len(prediction) == 0 {
		return
	}
	r.predicts = map[float64]rowFormulas{anyRow: newRowFormulas(g, prediction...)}
	if r.chooser == nil {
		return
	}
	r.specialise(g, features.coded(r.chooser), prediction, r.chooser.Distinct())
}

// specialise gives each code its own prediction. It rules out half of the codes at a time, as
// the prediction has a term for each.
func (r *readout) specialise(g *graph.Graph, coded graph.Node, prediction []graph.Node, codes []float64) {
	if len(codes) <= 1 {
		for _, code := range codes {
			r.predicts[code] = newRowFormulas(g, g.Substitute(prediction, map[graph.Node]graph.Node{coded: g.Const(code)})...)
		}
		return
	}
	halves := [2][]float64{codes[:len(codes)/2], codes[len(codes)/2:]}
	for i, own := range halves {
		ruledOut := map[graph.Node]graph.Node{}
		for _, code := range halves[1-i] {
			ruledOut[g.Eq(coded, g.Const(code))] = graph.Zero
		}
		r.specialise(g, coded, g.Substitute(prediction, ruledOut), own)
	}
}

// ask turns the model's names into what is asked of it. With whole, that is the largest
// expressions that the model can work out alone, so that a solver sees how its values are used.
func (s *rowScope) ask(roots []graph.Node, whole bool) []graph.Node {
	const mixed, constant = -1, -2
	conditionOf := map[graph.Node]int{}
	for _, node := range s.g.Reachable(roots...) {
		conditionOf[node] = constant
		if bank, _, isVariable := s.g.Variable(node); isVariable {
			conditionOf[node] = max(bank-modelBank, mixed)
		}
		for _, argument := range s.g.Args(node) {
			switch from := conditionOf[argument]; {
			case from == constant:
			case whole && (conditionOf[node] == constant || conditionOf[node] == from):
				conditionOf[node] = from
			default:
				conditionOf[node] = mixed
			}
		}
	}
	tops := slices.Clone(roots)
	for _, node := range s.g.Reachable(roots...) {
		if conditionOf[node] == mixed {
			tops = append(tops, s.g.Args(node)...)
		}
	}
	replacements := map[graph.Node]graph.Node{}
	var expressions listing[graph.Node] // over the first model bank, so that conditions share them
	for _, top := range tops {
		if condition := conditionOf[top]; condition >= 0 {
			expression := s.g.Copy(s.g, []graph.Node{top}, func(_, index int) graph.Node { return s.g.Var(modelBank, index) })[0]
			replacements[top] = s.readout.variable(s.g, asked{condition: condition, index: expressions.place(expression)})
		}
	}
	for _, expression := range expressions.items {
		s.readout.quantities = append(s.readout.quantities, s.quantity(expression))
	}
	return s.g.Substitute(roots, replacements)
}

// quantity asks the model for an expression of its own names.
func (s *rowScope) quantity(expression graph.Node) models.Quantity {
	_, first, _ := s.g.Variable(s.g.Variables(expression)[0])
	return models.Quantity{Name: s.names[first], Lower: func(model models.Scope) (node graph.Node, err error) {
		node = model.Graph().Copy(s.g, []graph.Node{expression}, func(_, index int) graph.Node {
			variable, ok := model.Lookup(s.names[index])
			if !ok {
				err = errors.Join(err, text.Unknown("name", s.names[index], model.Names()))
			}
			return variable
		})[0]
		return node, err
	}}
}

func (r *readout) variable(g *graph.Graph, wanted asked) graph.Node {
	return g.Var(askedBank, r.asked.place(wanted))
}

// rowError starts an error with a row's file and line, or else its sample.
func rowError(table *frame.Table, row int, err error) error {
	if table.Where != nil {
		return fmt.Errorf("%s: %w", table.Where(row), err)
	}
	return fmt.Errorf("sample %s: %w", table.IDs[row], err)
}

package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/network"
	"github.com/simkern/simkern/solvers/arrays"
)

// effects ranks a model's entities by how much its inputs change them, and the inputs by
// how much they change the first of those, and then the others.
type effects struct {
	inputs, entities []string
	narrowings       int // the place in spreads
	// all has every input of the model.
	all []models.Input
}

var errNoEffect = errors.New("no single input changes how the model ends, so there is no study to suggest; start from `simkern new NAME`")

// chooseInputs picks those to try: rate constants first, or the costs of the arcs that cost most.
func chooseInputs(model models.Model, values func(models.Input) []float64) ([]int, error) {
	inputs := model.Inputs()
	promise := make([]float64, len(inputs))
	var chosen []int
	for i, input := range inputs {
		if input.Formula == nil && len(values(input)) > 0 {
			chosen = append(chosen, i)
		}
		if input.RateConstant {
			promise[i] = 1
		}
	}
	if _, isFlow := model.(*network.Model); isFlow {
		nominal, err := model.Prepare(models.Request{Curves: true})
		if err != nil {
			return nil, err
		}
		for arc, flow := range nominal.Layout().Scales {
			promise[arc] = flow * math.Abs(inputs[arc].Nominal)
		}
	}
	slices.SortStableFunc(chosen, func(a, b int) int { return cmp.Compare(promise[b], promise[a]) })
	// A run costs more in a larger model, so fewer are made.
	const mostInputs, mostWork = 200, 400_000
	chosen = arrays.Head(chosen, min(mostInputs, max(mostWork/max(len(inputs), 1), mostUncertain)))
	slices.Sort(chosen)
	return chosen, nil
}

// probe changes one input at a time.
func (t *tester) probe(ctx context.Context, values func(models.Input) []float64) (effects, error) {
	runs, changed := []changes{nil}, []string{""} // the first is the nominal run
	for place, input := range t.inputs {
		for _, value := range values(input) {
			runs, changed = append(runs, changes{place: value}), append(changed, input.Name)
		}
	}
	results, err := t.run(ctx, runs)
	if err != nil {
		return effects{}, err
	}
	if results[0].Failure != nil {
		return effects{}, fmt.Errorf("the model cannot be simulated: %w", results[0].Failure)
	}
	return rank(t.layout, results, changed)
}

func rank(layout models.Layout, results []models.Result, changed []string) (effects, error) {
	// change is that of an entity's last value, as a share of its size.
	change := func(run, entity int) float64 {
		const noise = 1e-3
		if results[run].Failure != nil {
			return 0
		}
		last := (entity+1)*len(layout.Times) - 1
		nominal, other := results[0].Curves[last], results[run].Curves[last]
		if share := math.Abs(other-nominal) / max(math.Abs(nominal), math.Abs(other), layout.Scales[entity]); share > noise {
			return share
		}
		return 0
	}
	byEntity, byInput := map[string]float64{}, map[string]float64{}
	for run := 1; run < len(results); run++ {
		for e, entity := range layout.Entities {
			if share := change(run, e); share > 0 {
				byEntity[entity] += share
			}
		}
	}
	dropFaint(byEntity, layout)
	found := effects{entities: strongest(byEntity)}
	if len(found.entities) == 0 {
		return found, errNoEffect
	}
	for run := 1; run < len(results); run++ {
		total := 0.0
		for e, entity := range layout.Entities {
			weight := 0.01 / float64(len(layout.Entities))
			if entity == found.entities[0] {
				weight = 1
			}
			total += weight * change(run, e)
		}
		byInput[changed[run]] += total
	}
	found.inputs = strongest(byInput)
	return found, nil
}

// dropFaint leaves out the entities that hardly appear beside others that change. Such a one,
// at the far end of a chain, changes most for its size.
func dropFaint(effect map[string]float64, layout models.Layout) {
	const faintShare = 1e-6
	greatest := 0.0
	for e, entity := range layout.Entities {
		if effect[entity] > 0 {
			greatest = max(greatest, layout.Scales[e])
		}
	}
	for e, entity := range layout.Entities {
		if scale := layout.Scales[e]; scale > 0 && scale < faintShare*greatest {
			delete(effect, entity)
		}
	}
}

func strongest(effect map[string]float64) (names []string) {
	for name, size := range effect {
		if size > 0 {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(effect[b], effect[a]), cmp.Compare(a, b)) })
	return names
}

package report

import (
	"context"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/report/diagram"
	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/network"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/netflow"
)

// fewEquations say more at a glance than their wiring does.
const fewEquations = 8

// Model draws a model in one figure, of its own size: a flow network with its cheapest flow, a
// few equations, or else the wiring. set is an adjustment's, and shows as costs or held genes.
// It is nil for a function or another program.
func Model(model models.Model, set map[string]float64) *figure.Figure {
	if figures := ModelFigures(context.Background(), model, set); figures != nil {
		return figures[0].Draw()
	}
	return nil
}

// ModelFigure is one way to draw a model. Its Name is "network", "wiring" or "equations".
type ModelFigure struct {
	Name string
	Draw func() *figure.Figure
}

// ModelFigures lists all the ways to draw a model, the most telling first.
func ModelFigures(ctx context.Context, model models.Model, set map[string]float64) []ModelFigure {
	if flows, ok := model.(*network.Model); ok {
		return []ModelFigure{{"network", func() *figure.Figure { return cheapestFlow(ctx, flows, set) }}}
	}
	outlined, ok := model.(models.Outlined)
	if !ok {
		return nil
	}
	o := outlined.Outline()
	var figures []ModelFigure
	if len(o.Nodes) > 0 && (o.Genes || len(o.Nodes) > 3 && len(o.Links) > 0) {
		figures = append(figures, ModelFigure{"wiring", func() *figure.Figure { return diagram.Wiring(o, heldGenes(set)) }})
	}
	if len(o.Equations) > 0 {
		figures = append(figures, ModelFigure{"equations", func() *figure.Figure { return diagram.Equations(o) }})
	}
	if !o.Genes && len(o.Equations) <= fewEquations {
		slices.Reverse(figures)
	}
	return figures
}

func heldGenes(set map[string]float64) map[string]diagram.Mark {
	marks := map[string]diagram.Mark{}
	for input, level := range set {
		if gene, isClamp := strings.CutPrefix(input, study.ClampPrefix); isClamp && level == 0 {
			marks[gene] = diagram.HeldOff
		} else if isClamp && level > 0 {
			marks[gene] = diagram.HeldOn
		}
	}
	return marks
}

func cheapestFlow(ctx context.Context, model *network.Model, set map[string]float64) *figure.Figure {
	problem := netflow.Problem{Supply: model.Problem().Supply, Arcs: slices.Clone(model.Problem().Arcs)}
	for arc, input := range model.Inputs() {
		if cost, isSet := set[input.Name]; isSet {
			problem.Arcs[arc].Cost = cost
		}
	}
	solution, _ := problem.Solve(ctx) // with no flows, the network is still worth seeing
	return diagram.Flow(&problem, solution.Flows)
}

// addModel takes nil for a model that could not be loaded.
func (r *report) addModel(ctx context.Context, model models.Model) {
	adjust := r.manifest.Claims[runfolder.Sim1].Adjust
	figures := ModelFigures(ctx, model, adjust.Set)
	if figures == nil {
		return
	}
	r.begin("model", "The model")
	r.say("The rough model that the trials ran, before the samples and the draws change its inputs.")
	for _, each := range figures {
		r.show("model-"+each.Name, "The model's "+each.Name, each.Draw())
	}
}

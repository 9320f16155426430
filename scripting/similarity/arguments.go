package similarity

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/graph"
)

// lowering is a copy of the script that is open to package lower.
type lowering struct {
	*lower.Function
	*Plugin
	guest *interpreter
	g     *graph.Graph
}

// lower's error is a [*lower.Refusal], or else a fault in setup.
func (p *Plugin) lower() (l *lowering, err error) {
	l = &lowering{Plugin: p, g: graph.New()}
	var inSetup error
	function := p.function
	function.Start = func(bundle *script.Bundle) (*script.Runtime, goja.Value, error) {
		guest, err := p.start(bundle, func() bool { return false })
		if guest == nil {
			return nil, nil, err
		}
		l.guest, inSetup = guest, err
		return guest.Runtime, guest.function, err
	}
	l.Function, err = lower.Open(function)
	return l, cmp.Or(inSetup, err)
}

// The names by which a helper knows its surroundings. No script would choose them.
const (
	responseName = "__response"
	prepareName  = "__prepare"
	contextName  = "__context"
)

// arguments gives the function's three, from those two responses.
func (l *lowering) arguments(first, second lower.Value) []lower.Value {
	first.Side, second.Side = lower.First, lower.Second
	context := lower.Captured(l.guest.context)
	context.Name = contextName
	if l.guest.prepare == nil {
		return []lower.Value{first, second, context}
	}
	prepare := lower.Captured(l.guest.prepare)
	prepare.Name = prepareName
	return []lower.Value{lower.Prepared(prepare, first, context), lower.Prepared(prepare, second, context), context}
}

func (l *lowering) response(curves, outcome lower.Value) lower.Value {
	names := make([]lower.Value, len(l.shape.Entities))
	for i, name := range l.shape.Entities {
		names[i] = lower.Text(name)
	}
	response := lower.Object(responseKeys, []lower.Value{curves, outcome, l.numbers(l.shape.Times), lower.List(names...), l.numbers(l.shape.Scales)})
	response.Name = responseName
	return response
}

func (l *lowering) numbers(values []float64) lower.Value {
	items := make([]lower.Value, len(values))
	for i, value := range values {
		items[i] = lower.Number(l.g.Const(value))
	}
	return lower.List(items...)
}

// unknown is any response. Its inputs are numbered from the given one.
func (l *lowering) unknown(firstInput int, classes []string) lower.Value {
	outcome := lower.Undefined()
	if classes != nil {
		outcome = lower.InputChoice(firstInput+1, classes)
	} else if l.shape.HasOutcome {
		outcome = lower.Input(firstInput + 1)
	}
	return l.response(lower.Input(firstInput, len(l.shape.Entities), len(l.shape.Times)), outcome)
}

// known is one sample's response.
func (l *lowering) known(r *ranked, sample int) lower.Value {
	var curves []lower.Value
	for curve := range slices.Chunk(r.curves(sample), max(1, len(l.shape.Times))) {
		curves = append(curves, l.numbers(curve))
	}
	outcome := lower.Undefined()
	if class := r.outcome(sample).class; class != "" {
		outcome = lower.Text(class)
	} else if l.shape.HasOutcome {
		outcome = lower.Number(l.g.Const(r.Outcomes[sample]))
	}
	return l.response(lower.List(curves...), outcome)
}

// explain says where a result that is not finite comes from, or returns nil.
func (r *ranked) explain(a, b int, result string) error {
	l, err := r.lower()
	if err != nil {
		return nil
	}
	origin := l.Explain(l.g, l.arguments(l.known(r, a), l.known(r, b))...)
	if origin == nil {
		return nil
	}
	advice := ""
	if origin.OfZero && r.shape.Values() > 0 {
		advice = ". A curve may be flat or start at 0, and one that has died away is recorded as 0; add a floor, such as 1e-6 * a.scales[e]"
	}
	return fmt.Errorf("%s: the similarity %s, and so returns %s%s", origin.Where, origin.What, result, advice)
}

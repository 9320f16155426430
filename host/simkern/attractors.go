package simkern

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/simkern/simkern/boolnet"
	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/report"
	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/models/logic"
	"github.com/simkern/simkern/solvers/text"
)

// AttractorsRequest asks for the attractors of the logical network in a file.
type AttractorsRequest struct {
	Path string
	// Method is "exhaustive", "sat", "fixed", "async" or "traps". With none, and no From or Random,
	// the search is exhaustive if it can be, and else by SAT.
	Method    string
	MaxLength int // of the cycles that SAT looks for
	// Limit, if not 0, is the most trap spaces to list. TimeLimit, if not 0, ends a search by
	// SAT or for trap spaces, as the end of its context does. The result is then marked as incomplete.
	Limit     int
	TimeLimit time.Duration
	// Rules names one of [logic.Conventions], for a signed graph.
	Rules string
	// Configs are the .cfg files of a MaBoSS model, in place of the one beside it.
	Configs []string
	// From is a table of start states to follow, and Random a number of them to draw.
	From   string
	Format table.Format
	Random int
	// Fix holds genes at a level. Free names genes that the file holds, for every level to be tried.
	Fix           map[string]int
	Free          []string
	Seed, Workers int
}

// FoundAttractors is the result of a search.
type FoundAttractors struct {
	Genes  logic.Nodes
	Method string // as requested, or "from" or "random"
	// Attractors holds, for "traps", the lowest and the highest state of each trap space.
	Attractors []boolnet.Attractor
	// Incomplete, if not empty, says what ended the search before it had found all.
	Incomplete string
	// For each given start: its attractor's index, and the steps until it is entered.
	Reached, Steps []int

	model *logic.Model
	held  map[string]int
}

// Figure draws the model's wiring and the attractors.
func (f *FoundAttractors) Figure() *figure.Figure {
	return report.Attractors{Model: f.model, Found: f.Attractors, Ordered: f.Method != "async" && f.Method != "traps", Held: f.held}.Figure()
}

// attractorAdvice says, for each method, what to do about a network that is too large for it.
var attractorAdvice = map[string]string{
	"exhaustive": "use --method sat, which gives no basins, or --random N",
	"sat":        "hold some inputs with --fix GENE=0, or use --random N, or find the short cycles with --method sat --max-length N or --method fixed",
	"fixed":      "hold some inputs with --fix GENE=0, or use --random N",
	"async":      "hold some genes with --fix GENE=0, or use --method traps, as each minimal trap space holds an asynchronous attractor",
	"traps":      "hold some inputs with --fix GENE=0, or list some with --limit N",
	"random":     "follow fewer starts, or find the short cycles with --method sat --max-length N",
	"from":       "follow fewer starts, or find the short cycles with --method sat --max-length N",
}

// maxRandomValues bounds the gene values in random start states, to about 1 GB.
const maxRandomValues = 1 << 32

// Attractors searches a Boolean network.
func Attractors(ctx context.Context, request AttractorsRequest, observer Observer) (*FoundAttractors, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	model, err := request.model(observer)
	if err != nil {
		return nil, err
	}
	network, err := request.network(model, observer)
	if err != nil {
		return nil, err
	}
	found, err := request.find(ctx, model.Nodes(), network, observer)
	if _, tooLarge := errors.AsType[*boolnet.LimitError](err); tooLarge && found.Method == "exhaustive" && request.Method == "" {
		observer.Note(fmt.Sprintf("searching by SAT, without basins, because %v", err))
		request.Method = "sat"
		found, err = request.find(ctx, model.Nodes(), network, observer)
	}
	if _, tooLarge := errors.AsType[*boolnet.LimitError](err); tooLarge {
		return nil, fmt.Errorf("%w; %s", err, attractorAdvice[found.Method])
	}
	found.model, found.held = model, request.Fix
	if found.Incomplete != "" {
		observer.Note("the list is incomplete: " + found.Incomplete)
	}
	return found, err
}

func (r *AttractorsRequest) check() error {
	methods := []string{"exhaustive", "sat", "fixed", "async", "traps"}
	switch {
	case r.Method != "" && !slices.Contains(methods, r.Method):
		return RequestError{text.Unknown("method", r.Method, methods)}
	case r.From != "" && r.Random > 0, r.Method != "" && (r.From != "" || r.Random > 0):
		return badRequest("give only one of --method, --from and --random; start states are followed with synchronous updates")
	case r.MaxLength > 0 && r.Method != "sat":
		return badRequest("--max-length needs --method sat")
	case r.Limit > 0 && r.Method != "traps":
		return badRequest("--limit needs --method traps")
	}
	return nil
}

// find names its method in the result even if it fails.
func (r *AttractorsRequest) find(ctx context.Context, nodes logic.Nodes, network *boolnet.Network, observer Observer) (found *FoundAttractors, err error) {
	found = &FoundAttractors{Genes: nodes, Method: r.Method}
	network, stop := watchSearch(network, observer, r.quickerWays(), r.waysOut())
	defer func() {
		if complete := stop(); complete > 0 && found.Incomplete != "" {
			found.Incomplete += fmt.Sprintf(", but none of up to %s", text.Count(complete, "state"))
		}
	}()
	switch mostRandom := maxRandomValues / (nodes.Bits() + 64); {
	case r.From != "":
		var starts boolnet.States
		if starts, err = r.readStarts(nodes, network, observer); err != nil {
			return found, err
		}
		found.Method, found.Reached, found.Steps = "from", make([]int, starts.Len()), make([]int, starts.Len())
		found.Attractors, err = network.Follow(ctx, starts, found.Reached, found.Steps)
	case r.Random > mostRandom:
		err = fmt.Errorf("--random is limited to %d states of this network", mostRandom)
	case r.Random > 0:
		found.Method = "random"
		found.Attractors, err = network.Follow(ctx, nodes.RandomStates(r.Random, uint64(r.Seed)), nil, nil)
	case r.solves():
		err = r.solve(ctx, network, found)
	case r.Method == "async":
		found.Attractors, err = network.Asynchronous(ctx)
	default:
		found.Method = "exhaustive"
		found.Attractors, err = r.exhaust(ctx, nodes, network)
	}
	return found, err
}

func (r *AttractorsRequest) readStarts(nodes logic.Nodes, network *boolnet.Network, observer Observer) (boolnet.States, error) {
	if nodes.MultiValued() {
		return intake.ReadLevels(r.From, r.Format, nodes, network, observer.Note)
	}
	return intake.ReadStates(r.From, r.Format, network, observer.Note)
}

// exhaust counts the basins of a multi-valued model in levels, as some settings of its bits are no state.
func (r *AttractorsRequest) exhaust(ctx context.Context, nodes logic.Nodes, network *boolnet.Network) ([]boolnet.Attractor, error) {
	if !nodes.MultiValued() {
		return network.Exhaustive(ctx, r.Workers)
	}
	starts, err := nodes.AllStates(network)
	if err != nil {
		return nil, err
	}
	return network.Follow(ctx, starts, nil, nil)
}

func (r *AttractorsRequest) solves() bool {
	return r.Method == "fixed" || r.Method == "sat" || r.Method == "traps"
}

var errOutOfTime = errors.New("the search is out of time")

// solve makes one of the searches whose time cannot be foreseen.
func (r *AttractorsRequest) solve(ctx context.Context, network *boolnet.Network, found *FoundAttractors) (err error) {
	if r.TimeLimit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.TimeLimit, errOutOfTime)
		defer cancel()
	}
	switch {
	case r.Method == "traps":
		found.Attractors, err = network.TrapSpaces(ctx, r.Limit)
	case r.Method == "fixed" || r.MaxLength > 0:
		found.Attractors, err = network.Cycles(ctx, max(1, r.MaxLength))
	default:
		found.Attractors, err = network.SAT(ctx)
	}
	switch {
	case errors.Is(err, boolnet.ErrMoreSpaces):
		found.Incomplete = fmt.Sprintf("there are more than the limit of %d", len(found.Attractors))
	case errors.Is(err, errOutOfTime), errors.Is(err, context.DeadlineExceeded) && errors.Is(context.Cause(ctx), errOutOfTime):
		found.Incomplete = fmt.Sprintf("the search ended at its --time-limit of %g s, and there may be more", r.TimeLimit.Seconds())
	case err != nil && ctx.Err() != nil:
		found.Incomplete = "the search was interrupted, and there may be more"
	default:
		return err
	}
	return nil
}

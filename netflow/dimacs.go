package netflow

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/simkern/simkern/solvers/text"
)

// Parse reads a minimum-cost flow problem in the DIMACS format. Numbers may be
// decimals, and a capacity of -1 or inf means no limit. name stands for the file in messages.
func Parse(name string, data []byte) (*Problem, error) {
	content, err := text.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if !strings.Contains(content, "\n") {
		content = strings.ReplaceAll(content, "\r", "\n")
	}
	r, line := reader{room: len(content) / len("a 1 2 0 1 1")}, 0
	for written := range strings.Lines(content) {
		line++
		if err := r.read(written); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, line, err)
		}
	}
	switch {
	case r.problem == nil:
		return nil, fmt.Errorf(`%s: there is no line "p min NODES ARCS"`, name)
	case len(r.problem.Arcs) < r.arcs:
		return nil, fmt.Errorf("%s: the p line promises %d arcs, but the file ends after %d", name, r.arcs, len(r.problem.Arcs))
	}
	return r.problem, nil
}

type reader struct {
	problem  *Problem
	arcs     int // promised
	room     int // the most arcs that the text could hold
	supplied []bool
	words    []string
}

func (r *reader) read(line string) error {
	r.split(line)
	if len(r.words) == 0 {
		return nil
	}
	switch kind := strings.ToLower(r.words[0]); {
	case kind[0] == 'c' || kind[0] == '#':
		return nil
	case kind == "p":
		return r.header()
	case kind != "n" && kind != "a":
		return fmt.Errorf("a line must start with c (a comment), p, n or a, not %.40q", r.words[0])
	case r.problem == nil:
		return errors.New(`the line "p min NODES ARCS" must come first`)
	case kind == "n":
		return r.node()
	}
	return r.arc()
}

// split is strings.Fields without the allocation, which would take most of the time.
func (r *reader) split(line string) {
	r.words = r.words[:0]
	for word := range strings.FieldsSeq(line) {
		r.words = append(r.words, word)
	}
}

func (r *reader) header() error {
	if r.problem != nil {
		return errors.New("there is a second p line")
	}
	if len(r.words) != 4 || !strings.EqualFold(r.words[1], "min") {
		return errors.New(`expected "p min NODES ARCS"; only minimum-cost flow problems are supported`)
	}
	nodes, nodesErr := strconv.Atoi(r.words[2])
	arcs, arcsErr := strconv.Atoi(r.words[3])
	if nodesErr != nil || arcsErr != nil || nodes < 0 || arcs < 0 {
		return errors.New("the numbers of nodes and arcs must be whole and not negative")
	}
	if err := checkSize(nodes, arcs); err != nil {
		return err
	}
	r.problem = &Problem{make([]float64, nodes), make([]Arc, 0, min(arcs, r.room))}
	r.arcs, r.supplied = arcs, make([]bool, nodes)
	return nil
}

func (r *reader) node() error {
	if len(r.words) != 3 {
		return errors.New(`expected "n NODE SUPPLY"`)
	}
	node, nodeErr := r.nodeAt(1)
	supply, supplyErr := r.numberAt(2, "supply")
	if err := cmp.Or(nodeErr, supplyErr); err != nil {
		return err
	}
	if r.supplied[node] {
		return fmt.Errorf("node %d has a supply already", node+1)
	}
	r.problem.Supply[node], r.supplied[node] = supply, true
	return nil
}

func (r *reader) arc() error {
	if len(r.words) != 6 {
		return errors.New(`expected "a FROM TO LOW CAP COST"`)
	}
	if len(r.problem.Arcs) == r.arcs {
		return fmt.Errorf("there are more arcs than the %d that the p line promises", r.arcs)
	}
	var a Arc
	var errs [5]error
	a.From, errs[0] = r.nodeAt(1)
	a.To, errs[1] = r.nodeAt(2)
	a.Low, errs[2] = r.numberAt(3, "lower bound")
	a.Cap, errs[3] = number(r.words[4], "capacity")
	a.Cost, errs[4] = r.numberAt(5, "cost")
	if a.Cap == -1 {
		a.Cap = math.Inf(1)
	}
	r.problem.Arcs = append(r.problem.Arcs, a)
	return cmp.Or(errs[:]...)
}

func (r *reader) nodeAt(i int) (int, error) {
	node, err := strconv.Atoi(r.words[i])
	if err != nil || node < 1 || node > len(r.problem.Supply) {
		return 0, fmt.Errorf("%.40q is not a node: they are numbered from 1 to %d", r.words[i], len(r.problem.Supply))
	}
	return node - 1, nil
}

func (r *reader) numberAt(i int, kind string) (float64, error) {
	value, err := number(r.words[i], kind)
	if err != nil {
		return 0, err
	}
	return value, checkAmount(kind, value)
}

func number(word, kind string) (float64, error) {
	value, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(value) {
		return 0, fmt.Errorf("the %s %.40q is not a number such as 1234.5", kind, word)
	}
	return value, nil
}

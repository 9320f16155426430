package logic

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/boolnet"
	"github.com/simkern/simkern/solvers/text"
)

// maxGraphBytes bounds a GINML file, once it is unpacked, and a SIF file.
const maxGraphBytes = 32 << 20

var errLargeGraph = fmt.Errorf("the graph is larger than the limit of %d MB", maxGraphBytes>>20)

type ginmlGraph struct {
	Class string      `xml:"class,attr"`
	Order string      `xml:"nodeorder,attr"`
	Nodes []ginmlNode `xml:"node"`
	Edges []ginmlEdge `xml:"edge"`
}

type ginmlNode struct {
	ID         string `xml:"id,attr"`
	Max        *int   `xml:"maxvalue,attr"`
	Basal      int    `xml:"basevalue,attr"`
	Input      bool   `xml:"input,attr"`
	Parameters []struct {
		Active string `xml:"idActiveInteractions,attr"`
		Level  int    `xml:"val,attr"`
	} `xml:"parameter"`
	Values []struct {
		Level       int `xml:"val,attr"`
		Expressions []struct {
			Text string `xml:"str,attr"`
		} `xml:"exp"`
	} `xml:"value"`
}

type ginmlEdge struct {
	ID        string `xml:"id,attr"`
	From      string `xml:"from,attr"`
	To        string `xml:"to,attr"`
	Threshold string `xml:"minvalue,attr"`
	Effects   string `xml:"effects,attr"`
}

// unpackGINML takes the graph out of a .zginml archive.
func unpackGINML(data []byte) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	// Early releases of GINsim named the member "ginml".
	for _, member := range []string{"GINsim-data/regulatoryGraph.ginml", "ginml"} {
		if file, err := archive.Open(member); err == nil {
			defer file.Close()
			return io.ReadAll(io.LimitReader(file, maxGraphBytes+1))
		}
	}
	return nil, errors.New("the archive has no GINsim-data/regulatoryGraph.ginml, so it is no regulatory graph of GINsim's")
}

func decodeGINML(data []byte) (graph ginmlGraph, err error) {
	if bytes.HasPrefix(data, []byte(zipMagic)) {
		if data, err = unpackGINML(data); err != nil {
			return graph, err
		}
	}
	if len(data) > maxGraphBytes {
		return graph, errLargeGraph
	}
	var document struct {
		Graph ginmlGraph `xml:"graph"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(encoding string, input io.Reader) (io.Reader, error) { return text.NewReaderOf(input, encoding) }
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return graph, errors.New("the file is empty, or holds no XML")
	} else if err != nil {
		return graph, err
	}
	graph = document.Graph
	switch {
	case graph.Class != "regulatory":
		err = fmt.Errorf("the graph's class is %.40q, and only a regulatory graph is a model", graph.Class)
	case len(graph.Nodes) == 0:
		err = errors.New("the graph has no nodes")
	case len(graph.Nodes) > MaxEdges:
		err = fmt.Errorf("the graph has more than the limit of %d nodes", MaxEdges)
	}
	return graph, err
}

// fromGINML reads a model of GINsim's, packed or not.
func fromGINML(data []byte) (*Model, error) {
	graph, err := decodeGINML(data)
	if err != nil {
		return nil, err
	}
	places := map[string]int{}
	for place, id := range strings.Fields(graph.Order) {
		places[id] = place - len(graph.Order) // those that are not listed come last
	}
	slices.SortStableFunc(graph.Nodes, func(a, b ginmlNode) int { return places[a.ID] - places[b.ID] })
	b, regulations := newLevelBuilder(), map[string]*regulation{}
	for _, node := range graph.Nodes {
		if err := b.declare(node.ID, *cmp.Or(node.Max, new(1))); err != nil {
			return nil, fmt.Errorf("node %s: %w", node.ID, err)
		}
		regulations[node.ID] = &regulation{levelBuilder: b, thresholds: map[string][]int{}, interactions: map[string]interaction{}}
	}
	for _, edge := range graph.Edges {
		err := cmp.Or(b.known(edge.From), b.known(edge.To))
		if err == nil {
			err = regulations[edge.To].add(edge)
		}
		if err != nil {
			return nil, fmt.Errorf("edge %s: %w", edge.ID, err)
		}
	}
	model := &Model{nodes: b.nodes}
	for _, node := range graph.Nodes {
		if node.Input {
			b.keep(b.byName[node.ID])
			continue
		}
		ambiguous, err := regulations[node.ID].define(node)
		if err != nil {
			return nil, fmt.Errorf("node %s: %w", node.ID, err)
		}
		if ambiguous {
			model.Warnings = append(model.Warnings, fmt.Sprintf("the rules of %s give some states two target levels; the higher is taken", node.ID))
		}
	}
	model.Network = b.Network()
	return model, nil
}

func (b *levelBuilder) known(name string) error {
	if _, ok := b.byName[name]; !ok {
		return text.Unknown("node", name, b.nodes.Names())
	}
	return nil
}

// interaction is active while its source is at the threshold or above, and below its next one on that target.
type interaction struct {
	source    string
	threshold int
}

// regulation holds the edges into one node.
type regulation struct {
	*levelBuilder
	sources      []string
	thresholds   map[string][]int       // by source
	interactions map[string]interaction // by the names that parameters use
}

func (r *regulation) add(edge ginmlEdge) error {
	effects := strings.Fields(edge.Effects)
	if len(effects) == 0 {
		effects = []string{cmp.Or(edge.Threshold, "1")}
	}
	if r.thresholds[edge.From] == nil {
		r.sources = append(r.sources, edge.From)
	}
	for i, effect := range effects {
		written, _, _ := strings.Cut(effect, ":")
		threshold, err := strconv.Atoi(written)
		if err != nil || threshold < 1 || threshold > MaxLevel {
			return fmt.Errorf("a threshold is a level from 1 to %d, not %.40q", MaxLevel, written)
		}
		if !slices.Contains(r.thresholds[edge.From], threshold) {
			r.thresholds[edge.From] = append(r.thresholds[edge.From], threshold)
		}
		r.interactions[edge.ID+":"+written] = interaction{edge.From, threshold}
		if i == 0 {
			r.interactions[edge.ID] = interaction{edge.From, threshold}
		}
	}
	return nil
}

func (r *regulation) isActive(i interaction) boolnet.Expr {
	next := MaxLevel + 1
	for _, threshold := range r.thresholds[i.source] {
		if threshold > i.threshold {
			next = min(next, threshold)
		}
	}
	return r.within(r.byName[i.source], i.threshold, next)
}

// acts is true where any interaction from a source is active.
func (r *regulation) acts(source string) boolnet.Expr {
	return r.reaches(r.byName[source], slices.Min(r.thresholds[source]))
}

// exactly is true where the listed interactions are active, and no others.
func (r *regulation) exactly(ids []string) (boolnet.Expr, error) {
	all, listed := boolnet.True, map[string]bool{}
	for _, id := range ids {
		active, ok := r.interactions[id]
		if !ok {
			return 0, fmt.Errorf("a parameter lists %.40q, which is no edge into this node", id)
		}
		all, listed[active.source] = r.And(all, r.isActive(active)), true
	}
	for _, source := range r.sources {
		if !listed[source] {
			all = r.And(all, r.acts(source).Not())
		}
	}
	return all, r.CheckSize()
}

// define gives a node its rule, and reports whether any state has two targets.
func (r *regulation) define(written ginmlNode) (ambiguous bool, err error) {
	const mostLiterals = 2_000_000
	node := r.byName[written.ID]
	if len(written.Parameters)*len(r.sources) > mostLiterals {
		return false, fmt.Errorf("its parameters times its regulators are past the limit of %d", mostLiterals)
	}
	var where [MaxLevel + 1]boolnet.Expr // each level is the target
	add := func(level int, holds boolnet.Expr, err error) error {
		if err != nil {
			return err
		}
		if level < 0 || level > node.Max {
			return fmt.Errorf("a rule gives the level %d, but the node takes %s", level, node.Range())
		}
		where[level] = r.Or(where[level], holds)
		return nil
	}
	if written.Basal != 0 {
		holds, err := r.exactly(nil)
		if err := add(written.Basal, holds, err); err != nil {
			return false, err
		}
	}
	for _, parameter := range written.Parameters {
		holds, err := r.exactly(strings.Fields(parameter.Active))
		if err := add(parameter.Level, holds, err); err != nil {
			return false, err
		}
	}
	for _, value := range written.Values {
		for _, expression := range value.Expressions {
			holds, err := r.parse(expression.Text)
			if err := add(value.Level, holds, err); err != nil {
				return false, err
			}
		}
	}
	var goal target
	higher, twice := boolnet.False, boolnet.False
	for level := node.Max; level >= 0; level-- {
		twice = r.Or(twice, r.And(higher, where[level]))
		higher = r.Or(higher, where[level])
		goal[level] = higher
	}
	r.moveTowards(node, goal)
	return r.Possible(twice), nil
}

package logic

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/simkern/simkern/solvers/text"
)

// MaxEdges bounds a signed graph.
const MaxEdges = 20_000

// IsGraph reports whether a file is named as a signed graph is.
func IsGraph(name string) bool { return strings.EqualFold(path.Ext(name), ".sif") }

// sign is what an edge does to the node at one of its ends.
type sign int

const (
	activates sign = 1
	inhibits  sign = -1
)

// relations has the signs of CellNOptR's dialect and of DrugLogics'.
var relations = map[string]struct{ onLeft, onRight sign }{
	"1": {0, activates}, "+1": {0, activates}, "->": {0, activates}, "activate": {0, activates}, "activates": {0, activates},
	"-1": {0, inhibits}, "-|": {0, inhibits}, "inhibit": {0, inhibits}, "inhibits": {0, inhibits},
	"<-": {activates, 0}, "|-": {inhibits, 0},
	"<->": {activates, activates}, "|-|": {inhibits, inhibits}, "|->": {inhibits, activates}, "<-|": {activates, inhibits},
}

var (
	gateName = regexp.MustCompile(`^(?i)and\d+$`)
	// headerRelation is the middle column's name, as R saves a network of OmniPath's or CARNIVAL's.
	headerRelation = regexp.MustCompile(`^(?i)(interaction|sign|relation|mor)$`)
)

type edge struct {
	from, to string
	sign     sign
}

// signedGraph is the content of a SIF file.
type signedGraph struct {
	names []string // of nodes and gates, as they first appear
	into  map[string][]edge
	edges map[edge]bool
}

// parseSIF starts an error with the file's name and line.
func parseSIF(name string, data []byte) (*signedGraph, error) {
	if len(data) > maxGraphBytes {
		return nil, fmt.Errorf("%s: %w", name, errLargeGraph)
	}
	content, err := text.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	g, number := &signedGraph{into: map[string][]edge{}, edges: map[edge]bool{}}, 0
	for line := range strings.Lines(text.Plain(content)) {
		number++
		if err := g.addLine(sifWords(line)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if len(g.edges) == 0 {
		return nil, fmt.Errorf(`%s: there are no edges; each line should read "source 1 target" or "source -| target"`, name)
	}
	for _, node := range g.names {
		if gateName.MatchString(node) && len(g.into[node]) == 0 {
			return nil, fmt.Errorf("%s: no edge leads into the gate %s", name, node)
		}
	}
	return g, nil
}

// sifWords splits a line. Where tabs stand on both sides of the relation, names may hold spaces.
func sifWords(line string) (words []string) {
	if strings.HasPrefix(strings.TrimSpace(line), "#") {
		return nil
	}
	for cell := range strings.SplitSeq(line, "\t") {
		if cell = strings.Trim(strings.TrimSpace(cell), `"`); cell != "" {
			words = append(words, cell)
		}
	}
	if len(words) < 3 {
		return strings.Fields(strings.ReplaceAll(line, `"`, ""))
	}
	return words
}

func (g *signedGraph) addLine(words []string) error {
	isHeader := len(g.names) == 0 && len(words) == 3 && strings.EqualFold(words[0], "source") && strings.EqualFold(words[2], "target")
	if len(words) == 0 || isHeader && headerRelation.MatchString(words[1]) {
		return nil
	}
	if at := slices.IndexFunc(words, func(word string) bool { return strings.ContainsFunc(word, unicode.IsControl) }); at >= 0 {
		return fmt.Errorf("%.40q holds a character that cannot be seen; delete it", words[at])
	}
	if len(words) == 1 && strings.ContainsAny(words[0], ",;>|") || len(words) == 2 {
		return fmt.Errorf("expected a source, a relation and a target, with tabs or spaces between them, but found %.60q", strings.Join(words, " "))
	}
	g.addName(words[0])
	if len(words) == 1 {
		return g.checkSize() // a node with no edges
	}
	written := strings.ToLower(words[1])
	if number, err := strconv.ParseFloat(written, 64); err == nil { // a spreadsheet may write 1.0
		written = strconv.FormatFloat(number, 'g', -1, 64)
	}
	relation, known := relations[written]
	if !known {
		return fmt.Errorf("the relation %.40q has no sign; write 1, -> or activates, or else -1, -| or inhibits", words[1])
	}
	for _, other := range words[2:] {
		if _, isRelation := relations[other]; isRelation || strings.HasPrefix(other, "#") {
			return fmt.Errorf("%.40q cannot name a target; give each relation, and each comment, a line of its own", other)
		}
		g.addName(other)
		if err := errors.Join(g.addEdge(edge{words[0], other, relation.onRight}), g.addEdge(edge{other, words[0], relation.onLeft})); err != nil {
			return err
		}
		if err := g.checkSize(); err != nil {
			return err
		}
	}
	return nil
}

// likelySlips names the nodes that differ only in letter case or a closing full stop.
func (g *signedGraph) likelySlips() (warnings []string) {
	const most = 10
	first := map[string]string{}
	for _, name := range g.names {
		key := strings.ToLower(strings.TrimSuffix(name, "."))
		if other, taken := first[key]; taken && len(warnings) < most {
			warnings = append(warnings, fmt.Sprintf("the graph has both %q and %q, which are two nodes; if they are one, spell them alike", other, name))
		}
		first[key] = name
	}
	return warnings
}

func (g *signedGraph) checkSize() error {
	if max(len(g.edges), len(g.names)) > MaxEdges {
		return fmt.Errorf("there are more than the limit of %d edges or nodes", MaxEdges)
	}
	return nil
}

func (g *signedGraph) addName(name string) {
	if _, known := g.into[name]; !known {
		g.names, g.into[name] = append(g.names, name), nil
	}
}

func (g *signedGraph) addEdge(e edge) error {
	switch fromGate := gateName.MatchString(e.from); {
	case e.sign == 0 || g.edges[e]:
		return nil
	case fromGate && e.sign == inhibits:
		return fmt.Errorf("%s is a gate, and an edge out of a gate must be 1", e.from)
	case fromGate && gateName.MatchString(e.to):
		return fmt.Errorf("the gate %s leads into another; give %s all of their inputs", e.from, e.to)
	}
	g.edges[e], g.into[e.to] = true, append(g.into[e.to], e)
	return nil
}

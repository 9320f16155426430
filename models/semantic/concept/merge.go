package concept

import (
	"bytes"
	"cmp"
	"slices"
)

// merger joins entries into concepts, by union-find.
type merger struct {
	*facts
	parent  []ID
	cited   []bool // the entry was merged into another, and so should not lead
	implied []fact // is_a edges that stand for links which could not be merged
}

type citation struct{ term, entry ID }

// merge returns each entry's concept. For a link from term t to entry x, the first
// of these rules applies:
//
//  1. Several terms cite x: x is a concept of its own, and t is_a x.
//  2. t cites several entries of x's namespace: x is_a t.
//  3. Otherwise x and t are one concept.
//
// Aliases are merged before, unless rule 1 applies to them.
func (f *facts) merge() (concepts []ID, implied []fact) {
	m := merger{facts: f, parent: make([]ID, f.keys.Len()), cited: make([]bool, f.keys.Len())}
	for i := range m.parent {
		m.parent[i] = ID(i)
	}
	m.apply(m.citations(alias), func(citation) bool { return false })

	type scope struct {
		term      ID
		namespace string
	}
	scopeOf := func(c citation) scope { return scope{c.term, Namespace(f.keys.At(int(c.entry)))} }
	links, counts := m.citations(link), map[scope]int{}
	for _, c := range links {
		counts[scopeOf(c)]++
	}
	m.apply(links, func(c citation) bool { return counts[scopeOf(c)] > 1 })

	for i := range m.parent {
		m.parent[i] = m.find(ID(i))
	}
	return m.parent, m.implied
}

// citations returns the distinct facts of one kind between present concepts, by cited entry.
func (m *merger) citations(kind Relation) []citation {
	var all []citation
	for _, f := range m.relations {
		if f.Relation() != kind {
			continue
		}
		if c := (citation{m.find(f.from), m.find(f.Other())}); c.term != c.entry {
			all = append(all, c)
		}
	}
	slices.SortFunc(all, func(a, b citation) int { return cmp.Or(cmp.Compare(a.entry, b.entry), cmp.Compare(a.term, b.term)) })
	return slices.Compact(all)
}

func (m *merger) apply(citations []citation, citesSeveral func(citation) bool) {
	var same []citation
	for i, c := range citations {
		switch {
		case i > 0 && citations[i-1].entry == c.entry || i+1 < len(citations) && citations[i+1].entry == c.entry:
			m.implied = append(m.implied, fact{c.term, newEdge(IsA, c.entry)})
		case citesSeveral(c):
			m.implied = append(m.implied, fact{c.entry, newEdge(IsA, c.term)})
		default:
			m.cited[c.entry] = true
			same = append(same, c)
		}
	}
	for _, c := range same {
		a, b := m.find(c.term), m.find(c.entry)
		if m.precedes(b, a) {
			a, b = b, a
		}
		m.parent[b] = a
	}
}

// precedes is the total order in which entries are chosen to lead a concept.
func (m *merger) precedes(a, b ID) bool {
	if m.leads(a) != m.leads(b) {
		return m.leads(a)
	}
	if m.cited[a] != m.cited[b] {
		return m.cited[b]
	}
	return bytes.Compare(m.keys.Bytes(int(a)), m.keys.Bytes(int(b))) < 0
}

func (m *merger) find(entry ID) ID {
	for m.parent[entry] != entry {
		m.parent[entry] = m.parent[m.parent[entry]]
		entry = m.parent[entry]
	}
	return entry
}

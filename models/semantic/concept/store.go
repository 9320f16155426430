package concept

import (
	"bytes"
	"iter"
	"slices"

	"github.com/simkern/simkern/models/semantic/internal/flat"
)

// Store is a graph of concepts. It never changes, and is safe for concurrent use.
// The zero value knows nothing.
type Store struct {
	facts
	concept       []ID // of each entry
	out, in       flat.Rows[Edge]
	depth, height []uint32
	label         []uint32 // the number of a concept's name plus one, or zero
}

// Len returns the number of entries. Every ID is below it.
func (s *Store) Len() int { return s.keys.Len() }

// Find returns the concept of an entry.
func (s *Store) Find(key string) (ID, bool) {
	if entry, ok := s.keys.Find(key); ok {
		return s.concept[entry], true
	}
	return 0, false
}

// Key returns the key of a concept.
func (s *Store) Key(c ID) string { return s.keys.At(int(c)) }

// Resolve returns the key of an entry's concept. An unknown entry is its own concept.
func (s *Store) Resolve(key string) string {
	if entry, ok := s.keys.Find(key); ok && s.concept[entry] != ID(entry) {
		return s.Key(s.concept[entry])
	}
	return key
}

// Name returns the usual name of an entry's concept, or "".
func (s *Store) Name(key string) string {
	if c, ok := s.Find(key); ok && s.label[c] > 0 {
		return s.names.text.At(int(s.label[c] - 1))
	}
	return ""
}

// Out returns the edges that start at a concept.
func (s *Store) Out(c ID) []Edge { return s.out.Row(int(c)) }

// In returns the edges that end at a concept.
func (s *Store) In(c ID) []Edge { return s.in.Row(int(c)) }

// Depth returns the number of is_a steps on the longest path up to a root.
func (s *Store) Depth(c ID) int { return int(s.depth[c]) }

// Height returns the number of is_a steps on the longest path down to a leaf.
func (s *Store) Height(c ID) int { return int(s.height[c]) }

// Resources returns the names of the files that the store was built from.
func (s *Store) Resources() []string {
	names := make([]string, s.resources.Len())
	for i := range names {
		names[i] = s.resources.At(i)
	}
	return names
}

// Namespaces returns, sorted, the resources whose entries have names here, and
// the other resources whose entries are only referred to.
func (s *Store) Namespaces() (imported, linked []string) {
	named := make([]bool, s.Len())
	for _, owner := range s.names.owners {
		named[owner.entry()] = true
	}
	hasNames := map[string]bool{}
	for entry := range s.Len() {
		namespace := Namespace(s.keys.At(entry))
		hasNames[namespace] = hasNames[namespace] || named[entry]
	}
	delete(hasNames, "")
	for namespace, isImported := range hasNames {
		if isImported {
			imported = append(imported, namespace)
		} else {
			linked = append(linked, namespace)
		}
	}
	slices.Sort(imported)
	slices.Sort(linked)
	return imported, linked
}

// Search reports each name or synonym that a matcher accepts.
func (s *Store) Search(m Matcher, found func(Match)) {
	s.names.Search(m, func(entry ID) string { return s.Key(s.concept[entry]) }, found)
}

// Columns writes or reads the store.
func (s *Store) Columns(c *flat.Codec) {
	s.keys.Columns(c)
	flat.Column(c, &s.relations)
	s.names.Columns(c)
	s.resources.Columns(c)
	flat.Column(c, &s.starts)
	flat.Column(c, &s.concept)
	s.out.Columns(c)
	s.in.Columns(c)
	flat.Column(c, &s.depth)
	flat.Column(c, &s.height)
	flat.Column(c, &s.label)
	c.Require(len(s.concept) == s.Len() && len(s.depth) == s.Len() && len(s.height) == s.Len() && len(s.label) == s.Len())
}

// connect turns facts about entries into distinct edges between concepts.
func (s *Store) connect(implied []fact) {
	s.out = flat.Group(s.Len(), func(yield func(int, Edge) bool) {
		for _, list := range [][]fact{s.relations, implied} {
			for _, f := range list {
				from, to := s.concept[f.from], s.concept[f.Other()]
				if f.Relation() < Relations && from != to && !yield(int(from), newEdge(f.Relation(), to)) {
					return
				}
			}
		}
	})
	s.out.Shrink(func(edges []Edge) []Edge {
		slices.Sort(edges)
		return slices.Compact(edges)
	})
	s.in = flat.Group(s.Len(), s.reversedEdges())
}

func (s *Store) reversedEdges() iter.Seq2[int, Edge] {
	return func(yield func(int, Edge) bool) {
		for from := range s.Len() {
			for _, e := range s.out.Row(from) {
				if !yield(int(e.Other()), newEdge(e.Relation(), ID(from))) {
					return
				}
			}
		}
	}
}

// chooseLabels prefers a usual name to a synonym, then a name of the leading entry,
// then the first in alphabetical order.
func (s *Store) chooseLabels() {
	rank := func(n int) (rank int) {
		owner := s.names.owners[n]
		if owner.usual() {
			rank += 2
		}
		if s.concept[owner.entry()] == owner.entry() {
			rank++
		}
		return rank
	}
	s.label = make([]uint32, s.Len())
	for n, owner := range s.names.owners {
		label := &s.label[s.concept[owner.entry()]]
		held := int(*label) - 1
		if held < 0 || rank(n) > rank(held) || rank(n) == rank(held) && bytes.Compare(s.names.text.Bytes(n), s.names.text.Bytes(held)) < 0 {
			*label = uint32(n + 1)
		}
	}
}

package concept

import (
	"errors"
	"slices"

	"github.com/simkern/simkern/models/semantic/internal/flat"
)

// Limits of one store.
const (
	maxFacts = 100_000_000 // of entries, of relations and of names
	maxText  = 2 << 30
)

// facts is what the resources said, before any merging. A store keeps it, so
// that more resources can be added later with the same result as at once.
type facts struct {
	keys      flat.Set
	relations []fact
	names     Names
	resources flat.Strings
	starts    []start // where each resource's relations and names begin
}

type fact struct {
	from ID
	Edge
}

type start struct{ relation, name uint32 }

// Builder gathers the facts of a store. The zero value is empty.
type Builder struct{ facts }

// Reopen returns a builder that holds the facts of s, but for those of the named resources.
func (s *Store) Reopen(without []string) *Builder {
	b := &Builder{facts{keys: s.keys.Clone()}}
	bounds := append(slices.Clone(s.starts), s.end())
	for i, name := range s.Resources() {
		if slices.Contains(without, name) {
			continue
		}
		b.Resource(name)
		b.relations = append(b.relations, s.relations[bounds[i].relation:bounds[i+1].relation]...)
		for n := bounds[i].name; n < bounds[i+1].name; n++ {
			b.names.append(s.names.owners[n], s.names.text.At(int(n)))
		}
	}
	return b
}

func (f *facts) end() start { return start{uint32(len(f.relations)), uint32(f.names.text.Len())} }

// Resource says which file the facts that follow come from.
func (b *Builder) Resource(name string) {
	b.resources.Append(name)
	b.starts = append(b.starts, b.end())
}

// Check returns an error once the builder is past its limits. Call it often.
func (b *Builder) Check() error {
	if max(b.keys.Len(), len(b.relations), b.names.text.Len()) > maxFacts || max(b.keys.Size(), b.names.text.Size()) > maxText {
		return errors.New("more than 100 million entries, relations or names, or 2 GB of names: load a part, such as one organism's")
	}
	return nil
}

// Entry makes an entry known by its key.
func (b *Builder) Entry(key string) ID { return ID(b.keys.Add(key)) }

// Name gives an entry its usual name.
func (b *Builder) Name(entry ID, name string) { b.names.Add(entry, name, true) }

// Synonym gives an entry another name.
func (b *Builder) Synonym(entry ID, name string) { b.names.Add(entry, name, false) }

// Relate adds an edge.
func (b *Builder) Relate(from ID, r Relation, to ID) {
	b.relations = append(flat.Grow(b.relations, 1), fact{from, newEdge(r, to)})
}

// Alias says that old is a former identifier of term.
func (b *Builder) Alias(term, old ID) { b.Relate(term, alias, old) }

// Link says that term cites an entry of another resource as the same thing.
func (b *Builder) Link(term, foreign ID) {
	// ChEBI cites KEGG and KEGG cites ChEBI; both must count as one link.
	if b.leads(foreign) && !b.leads(term) {
		term, foreign = foreign, term
	}
	b.Relate(term, link, foreign)
}

// leads reports whether an entry is of an ontology whose keys name merged concepts.
func (f *facts) leads(entry ID) bool {
	namespace := Namespace(f.keys.At(int(entry)))
	return namespace == "go" || namespace == "chebi"
}

// Store merges the facts. The result does not depend on their order, but for the
// numbering of IDs. The builder must not be used afterwards.
func (b *Builder) Store() *Store {
	s := &Store{facts: b.facts}
	var implied []fact
	s.concept, implied = b.merge()
	s.connect(implied)
	s.depth, s.height = s.levels()
	s.chooseLabels()
	return s
}

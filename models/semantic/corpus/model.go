// Package corpus holds models as lists of annotated elements, and counts how
// often a collection of them uses each concept.
package corpus

import (
	"cmp"
	"iter"
	"path/filepath"
	"strings"

	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/models/semantic/concept"
)

// Kind is what an element stands for. The numbers are stored in index files.
type Kind uint8

// The paper's measures know the first three kinds.
const (
	Compartment Kind = iota
	Species
	Reaction
	Parameter
	Logical // a variable of a logical model
)

func (k Kind) String() string {
	return [...]string{"compartment", "species", "reaction", "parameter", "logical species"}[k]
}

// Annotation points from an element to an entry.
type Annotation struct {
	Entry     string // a key, as from [concept.Key]
	Qualifier string // such as "isVersionOf"
}

// Element is a part of a model. No annotation is there twice.
type Element struct {
	Kind        Kind
	ID, Name    string
	Annotations []Annotation
	// Participants are those of a reaction. An index of simkern's first release has none.
	Participants []Participant
}

// Participant is a species' part in a reaction.
type Participant struct {
	Species int // its place among the elements that [Model.Network] yields
	Role    Role
}

// Role is what a species is to a reaction. The numbers are stored in index files.
type Role uint8

// The roles of SBML.
const (
	Reactant Role = iota
	Product
	Modifier
)

// Label returns the element's name, or its id if it has none.
func (e *Element) Label() string { return cmp.Or(e.Name, e.ID) }

// Model is what is compared of an SBML model.
type Model struct {
	ID          string
	Title, File string // never compared by a measure
	// About is what the model says of itself, such as its paper. No measure reads it, and an index of simkern's first release has none.
	About    []Annotation
	Elements []Element
}

// Network yields the compartments, species and reactions.
func (m *Model) Network() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for i := range m.Elements {
			if m.Elements[i].Kind <= Reaction && !yield(&m.Elements[i]) {
				return
			}
		}
	}
}

// Parse reads an SBML document. The model's id is the file's base name without its extension.
func Parse(file string, data []byte) (*Model, error) {
	document, err := sbml.Parse(file, data)
	if err != nil {
		return nil, err
	}
	m := &Model{ID: withoutExtension(filepath.Base(file)), Title: document.Name, File: file, About: annotationsOf(document.Element)}
	for _, e := range document.Compartments {
		m.add(Compartment, e.Element)
	}
	places := map[string]int{}
	for _, e := range document.Species {
		places[e.ID] = len(m.Elements)
		m.add(Species, e.Element)
	}
	for _, e := range document.Reactions {
		m.add(Reaction, e.Element)
		m.Elements[len(m.Elements)-1].Participants = participants(e, places)
	}
	for _, e := range document.Parameters {
		m.add(Parameter, e.Element)
	}
	for _, e := range document.QualitativeSpecies {
		m.add(Logical, e.Element)
	}
	return m, nil
}

func participants(r sbml.Reaction, places map[string]int) (all []Participant) {
	for role, side := range [...][]sbml.Participant{Reactant: r.Reactants, Product: r.Products, Modifier: r.Modifiers} {
		for _, p := range side {
			if place, known := places[p.Species]; known {
				all = append(all, Participant{place, Role(role)})
			}
		}
	}
	return all
}

func (m *Model) add(kind Kind, from sbml.Element) {
	e := Element{Kind: kind, ID: from.ID, Name: from.Name}
	if kind != Parameter {
		e.Annotations = annotationsOf(from)
	}
	m.Elements = append(m.Elements, e)
}

func annotationsOf(e sbml.Element) (all []Annotation) {
	seen := map[Annotation]bool{}
	for _, link := range e.Annotations {
		if a := (Annotation{concept.Key(link.URI), link.Qualifier}); !seen[a] {
			seen[a] = true
			all = append(all, a)
		}
	}
	return all
}

// withoutExtension keeps dots that belong to the name, as in "Smith2004.v2.xml".
func withoutExtension(name string) string {
	for _, extension := range []string{".gz", ".bz2", ".xml", ".sbml"} {
		if strings.EqualFold(filepath.Ext(name), extension) {
			name = name[:len(name)-len(extension)]
		}
	}
	return name
}

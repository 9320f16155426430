package serve

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/simkern/simkern/models/semantic"
	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/corpus"
)

// card is what the page says of one model.
type card struct {
	ID, Title string
	File      string // without its folder, which is no client's business
	// Papers describe it, Entries are its pages in databases, and Subjects are what it is about.
	Papers, Entries, Subjects []semantic.Concept
	Species, Reactions        []cardRow
}

// FileArgument is the file in a command. A name that a shell would read as more than a word is left for the user to write.
func (c card) FileArgument() string {
	if plainWord.MatchString(c.File) {
		return c.File
	}
	return "FILE"
}

type cardRow struct {
	Name, Equation string
	Concepts       []semantic.Concept
}

var (
	bioModelsID = regexp.MustCompile(`^(BIOMD|MODEL)\d{10}`)
	plainWord   = regexp.MustCompile(`^\w[\w.-]*$`)
)

func (s *server) cardOf(m *corpus.Model) *card {
	c := &card{ID: m.ID, Title: cmp.Or(m.Title, m.ID), File: path.Base(strings.ReplaceAll(m.File, `\`, "/"))}
	for _, a := range m.About {
		about, isEntry := s.concept(a), concept.Namespace(a.Entry) == "biomodels.db"
		switch {
		case a.Qualifier == "isDescribedBy":
			c.Papers = append(c.Papers, about)
		case a.Qualifier == "is" && isEntry:
			c.Entries = append(c.Entries, about)
		case a.Qualifier != "isDerivedFrom" && !isEntry:
			c.Subjects = append(c.Subjects, about)
		}
	}
	if id := bioModelsID.FindString(m.ID); id != "" { // the others are the numbers of its submission
		c.Entries = []semantic.Concept{{Key: "biomodels.db:" + id}}
	}
	network := slices.Collect(m.Network())
	for _, e := range m.Elements {
		row := cardRow{Name: e.Label(), Equation: equation(e, network)}
		for _, a := range e.Annotations {
			row.Concepts = append(row.Concepts, s.concept(a))
		}
		switch e.Kind {
		case corpus.Species, corpus.Logical:
			c.Species = append(c.Species, row)
		case corpus.Reaction:
			c.Reactions = append(c.Reactions, row)
		default:
		}
	}
	return c
}

func (s *server) concept(a corpus.Annotation) semantic.Concept {
	return semantic.Concept{Key: a.Entry, Name: s.index.Store.Name(s.index.Store.Resolve(a.Entry))}
}

// equation says what a reaction turns into what. The index keeps no stoichiometry.
func equation(reaction corpus.Element, network []*corpus.Element) string {
	if reaction.Participants == nil {
		return ""
	}
	var names [3][]string
	for _, p := range reaction.Participants {
		names[p.Role] = append(names[p.Role], network[p.Species].Label())
	}
	side := func(role corpus.Role) string { return cmp.Or(strings.Join(names[role], " + "), "∅") }
	written := side(corpus.Reactant) + " → " + side(corpus.Product)
	if modifiers := names[corpus.Modifier]; modifiers != nil {
		written += ", with " + strings.Join(modifiers, ", ")
	}
	return written
}

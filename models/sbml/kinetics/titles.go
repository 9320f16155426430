package kinetics

import (
	"cmp"

	"github.com/simkern/simkern/models/sbml"
)

// titles gives the names that a document has for people, by id. Many files have only ids such as species_7.
func titles(doc *sbml.Model) map[string]string {
	named := map[string]string{}
	add := func(id, name string) {
		if name != "" && name != id {
			named[id] = name
		}
	}
	for _, c := range doc.Compartments {
		add(c.ID, c.Name)
	}
	for _, s := range doc.Species {
		add(s.ID, s.Name)
	}
	for _, p := range doc.Parameters {
		add(p.ID, p.Name)
	}
	for _, r := range doc.Reactions {
		for _, p := range r.Parameters {
			add(r.ID+"_"+p.ID, cmp.Or(p.Name, p.ID)+" of "+cmp.Or(r.Name, r.ID))
		}
	}
	return named
}

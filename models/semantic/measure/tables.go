package measure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/solvers/text"
)

// The qualifiers that the tables score.
const (
	is = iota
	isDescribedBy
	isVersionOf
	hasVersion
	isHomologTo
	isPartOf
	hasPart
	isEncodedBy
	encodes
	qualifiers
)

var qualifierNames = [qualifiers]string{
	"is", "isDescribedBy", "isVersionOf", "hasVersion", "isHomologTo", "isPartOf", "hasPart", "isEncodedBy", "encodes",
}

// sameConcept stands in a chain where other chains have a relation.
const sameConcept = concept.Relations

// Tables holds the scores that the paper's measures are built from.
type Tables struct {
	relation  [concept.Relations]float64                       // f_rts, Table 2
	qualifier [qualifiers][qualifiers]float64                  // f_qsm, Table 3
	chain     [sameConcept + 1][qualifiers][qualifiers]float64 // tau, Table 5, by relation, source and target
	prior     float64                                          // of Eq. 15
	// The values of Eq. 10 and Eq. 11 for an empty list, Table 4.
	emptyElement, emptyModel float64
}

// PaperTables returns Tables 2 to 5 of Schulz et al. (2011).
func PaperTables() Tables {
	t := Tables{
		relation: [...]float64{
			concept.IsTautomerOf: 0.9, concept.IsConjugateAcidOf: 0.9, concept.IsConjugateBaseOf: 0.9, concept.HasParentHydride: 0.9,
			concept.HasRole: 0.75, concept.HasFunction: 0.75,
			concept.IsA:        0.5,
			concept.HasProcess: 0.25, concept.InProcess: 0.25, concept.IsPartOf: 0.25,
			concept.PartOf: 0.1, concept.HasPart: 0.1, concept.Encodes: 0.1, concept.InOrganism: 0.1, concept.IsLocated: 0.1,
			concept.Regulates: 0.01, concept.PositivelyRegulates: 0.01, concept.NegativelyRegulates: 0.01,
			concept.IsEnantiomerOf: 0.01, concept.IsSubstituentGroupFrom: 0.01,
		},
		qualifier: [qualifiers][qualifiers]float64{
			is:            {1, 0, .5, .5, .8, .2, .2, .2, .2},
			isDescribedBy: {0, 1, 0, 0, 0, 0, 0, 0, 0},
			isVersionOf:   {.5, 0, .3, .25, .4, .1, .1, .1, .1},
			hasVersion:    {.5, 0, .25, .3, .4, .1, .1, .1, .1},
			isHomologTo:   {.8, 0, .4, .4, .7, .64, .64, .64, .64},
			isPartOf:      {.2, 0, .1, .1, .64, .05, .04, .04, .04},
			hasPart:       {.2, 0, .1, .1, .64, .04, .05, .04, .04},
			isEncodedBy:   {.2, 0, .1, .1, .64, .04, .04, .5, .04},
			encodes:       {.2, 0, .1, .1, .64, .04, .04, .04, .5},
		},
		prior: -3,
	}
	same := &t.chain[sameConcept]
	*same = [qualifiers][qualifiers]float64{
		is:            {is: 5, isVersionOf: 2, isHomologTo: 2, isPartOf: 1},
		hasPart:       {is: 1, isPartOf: 1.3, hasPart: 1.3, isHomologTo: 1, hasVersion: 0.5, isVersionOf: 0.5},
		hasVersion:    {is: 2, hasVersion: 1, isVersionOf: 1, isHomologTo: 1},
		isDescribedBy: {isDescribedBy: 5},
		isHomologTo:   {isHomologTo: 2.5, isVersionOf: 1.5, isPartOf: 1},
		isPartOf:      {isVersionOf: 0.7},
		isVersionOf:   {isVersionOf: 1},
	}
	for q := range qualifiers {
		for r := range qualifiers {
			same[q][r] = max(same[q][r], same[r][q])
		}
	}
	t.chain[concept.IsA] = [qualifiers][qualifiers]float64{
		is:          {isVersionOf: 1},
		hasPart:     {is: 0.5, hasPart: 0.6, isVersionOf: 0.2},
		isVersionOf: {isVersionOf: 0.5},
	}
	t.chain[concept.HasFunctionalParent][is][is] = 1
	return t
}

// Score is a value of the tables under its name: a relation ("is_a"), two
// qualifiers ("is hasPart"), a chain of qualifier, relation and qualifier
// ("hasPart is_a is"), "prior", "empty-element" or "empty-model".
type Score struct {
	Name  string
	Value float64
}

// cell is where a score is kept, twice if its table is symmetric.
type cell struct {
	name          string
	value, mirror *float64
	low, high     float64
}

const mostLogOdds = 100

func (t *Tables) cells() []cell {
	var all []cell
	for r := range concept.Relations {
		all = append(all, cell{r.String(), &t.relation[r], &t.relation[r], 0, 1})
	}
	pairs := func(table *[qualifiers][qualifiers]float64, between string, symmetric bool, high float64) {
		for q, first := range qualifierNames {
			for r, second := range qualifierNames {
				c := cell{first + between + second, &table[q][r], &table[q][r], 0, high}
				if symmetric {
					c.mirror = &table[r][q]
				}
				all = append(all, c)
			}
		}
	}
	pairs(&t.qualifier, " ", true, 1)
	pairs(&t.chain[sameConcept], " is ", true, mostLogOdds)
	for r := range concept.Relations {
		pairs(&t.chain[r], " "+r.String()+" ", false, mostLogOdds)
	}
	return append(all, cell{"prior", &t.prior, &t.prior, -mostLogOdds, mostLogOdds},
		cell{"empty-element", &t.emptyElement, &t.emptyElement, 0, 1}, cell{"empty-model", &t.emptyModel, &t.emptyModel, 0, 1})
}

// Scores lists the tables. It leaves out chains that score 0, and the mirror
// image of a symmetric score.
func (t *Tables) Scores() []Score {
	var scores []Score
	listed := map[*float64]bool{}
	for _, c := range t.cells() {
		if isChain := strings.Count(c.name, " ") == 2; !listed[c.mirror] && (!isChain || *c.value != 0) {
			scores = append(scores, Score{c.name, *c.value})
		}
		listed[c.value] = true
	}
	return scores
}

// Set changes a score, and its mirror image in a symmetric table.
func (t *Tables) Set(s Score) error {
	name, cells := strings.Join(strings.Fields(s.Name), " "), t.cells()
	i := slices.IndexFunc(cells, func(c cell) bool { return strings.EqualFold(c.name, name) })
	if i < 0 {
		var names []string
		for _, c := range cells {
			names = append(names, c.name)
		}
		return text.Unknown("score", name, names)
	}
	c := cells[i]
	if math.IsNaN(s.Value) || s.Value < c.low || s.Value > c.high {
		return fmt.Errorf("the score of %q must be from %g to %g", c.name, c.low, c.high)
	}
	*c.value, *c.mirror = s.Value, s.Value
	return nil
}

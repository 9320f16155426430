package measure

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/solvers/text"
)

// Default names the measure that finds and clusters models best.
const Default = "idf-mutual"

// maxPathLength limits the path length. Paths of this length already link most of an ontology.
const maxPathLength = 5

// Names lists the measures. Each takes the endings of [Named].
var Names = []string{
	Default, "idf", "idf-names", "idf-names-k5", "cosine", "dice", "overlap",
	"tvsm-identity", "tvsm-f1", "tvsm-f1f2", "tvsm-height", "tvsm-dd", "tvsm-li",
	"pref-identity", "pref-f1", "pref-f1f2", "pref-height", "pref-dd", "pref-li", "pref-prob",
}

// Weights says what a vector measure puts in a concept's component.
type Weights int

// With SumOfQualifiers and BestQualifier, an annotation counts as the square root
// of its qualifier's score with itself.
const (
	Binary Weights = iota
	SumOfQualifiers
	BestQualifier
)

// Measure is a way to score models. Its exported fields may be changed.
type Measure struct {
	Name    string
	Weights Weights
	Tables  Tables

	pathLength int    // the most edges that may link two concepts
	family     string // the name's first word
	concepts   string // for tvsm and pref, how concepts are compared
	recipe     recipe // for idf

	ownCount, noF3, noQualifiers, noOntology bool
}

// Named returns one of [Names], with any of these endings: -L2 and so on for the
// path length, -own-count, -no-f3, -no-qualifiers and -no-ontology.
func Named(name string) (Measure, error) {
	m := Measure{Name: name, pathLength: 1, Tables: PaperTables()}
	base := strings.ToLower(strings.TrimSpace(name))
	for rest, ok := m.takeEnding(base); ok; rest, ok = m.takeEnding(base) {
		base = rest
	}
	if m.noOntology && (base == "tvsm" || base == "pref") {
		base += "-identity"
	}
	if !slices.Contains(Names, base) {
		if _, isNear := text.Nearest(base, Names); isNear {
			return Measure{}, text.Unknown("measure", base, Names)
		}
		return Measure{}, fmt.Errorf("unknown measure %q; choose from %s", name, strings.Join(Names, ", "))
	}
	m.family, m.concepts, _ = strings.Cut(base, "-")
	if m.family != "tvsm" && m.family != "pref" {
		m.concepts, m.recipe = "identity", recipeOf(base)
	}
	return m, m.Check()
}

func (m *Measure) takeEnding(name string) (rest string, ok bool) {
	for ending, flag := range map[string]*bool{
		"-own-count": &m.ownCount, "-no-f3": &m.noF3, "-no-qualifiers": &m.noQualifiers, "-no-ontology": &m.noOntology,
	} {
		if rest, ok := strings.CutSuffix(name, ending); ok {
			*flag = true
			return rest, true
		}
	}
	if i := strings.LastIndex(name, "-l"); i >= 0 {
		if length, err := strconv.Atoi(name[i+len("-l"):]); err == nil {
			m.pathLength = length
			return name[:i], true
		}
	}
	return name, false
}

// SetPathLength changes how many edges may link two concepts, and the name with it.
func (m *Measure) SetPathLength(length int) {
	m.Name = regexp.MustCompile(`(?i)-L\d+`).ReplaceAllString(m.Name, "")
	m.pathLength = length
	if length != 1 {
		m.Name += "-L" + strconv.Itoa(length)
	}
}

// Check reports a setting that is out of range, or that the measure would ignore.
func (m *Measure) Check() error {
	switch {
	case m.pathLength < 0 || m.pathLength > maxPathLength:
		return fmt.Errorf("the path length must be from 0 to %d", maxPathLength)
	case m.Weights != Binary && (m.family == "idf" || m.family == "pref"):
		return fmt.Errorf("%s takes no qualifier weights; they are for cosine, dice, overlap and tvsm", m.Name)
	case m.pathLength != 1 && !m.usesRelations():
		return fmt.Errorf("%s follows no paths between concepts, so it takes no path length; try tvsm-f1f2", m.Name)
	case m.family == "idf" && m.Tables != PaperTables():
		return fmt.Errorf("%s uses no score tables; they are for tvsm and pref measures", m.Name)
	}
	return nil
}

// usesRelations reports whether the relation scores and the path length matter.
func (m *Measure) usesRelations() bool { return m.concepts != "identity" && m.concepts != "prob" }

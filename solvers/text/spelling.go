package text

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that is spelt most like name, ignoring case.
// It reports false if none is close enough to be a slip of the hand.
func Nearest(name string, known []string) (string, bool) {
	name = strings.ToLower(name)
	best, least := "", min(len(name), 3+len(name)/8)
	for _, candidate := range known {
		if gap := len(candidate) - len(name); gap >= least || -gap >= least {
			continue
		}
		if distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate)); distance < least {
			best, least = candidate, distance
		}
	}
	return best, best != ""
}

// Unknown is the error for a name that is not among the known ones. It offers
// the nearest spelling, or else the choices if they are few.
func Unknown(kind, name string, known []string) error {
	const fewChoices = 12
	if nearest, ok := Nearest(name, known); ok {
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, nearest)
	}
	if len(known) > 0 && len(known) <= fewChoices {
		return fmt.Errorf("unknown %s %q; choose from %s", kind, name, strings.Join(known, ", "))
	}
	return fmt.Errorf("unknown %s %q", kind, name)
}

// List joins names with commas. Of a great many, such as a table's 20,000 genes, it gives a few and a count.
func List(names []string) string {
	const many, few = 60, 8
	if len(names) <= many {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}

// Count writes a number with its noun, whose plural must be regular: "1 run", "2 entities".
func Count(count int, noun string) string {
	if stem, endsInY := strings.CutSuffix(noun, "y"); count != 1 && endsInY {
		noun = stem + "ies"
	} else if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

package reactions

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/solvers/text"
)

// Text is a reaction as it was written: "S + I -> 2 I : beta * S * I", or "2 A <-> B @ on, off".
type Text struct {
	// Source is the part before the rate, which names the reaction in messages.
	Source              string
	Reactants, Products []Term
	Reversible          bool
	// Laws holds the whole rate or, with MassAction, a constant for each direction.
	Laws       []string
	MassAction bool
}

// Term is so many of a species. A side names each species once.
type Term struct {
	Count   float64
	Species string
}

// mostOrder keeps a mass-action rate a short product.
const mostOrder = 100

// mostTerms bounds a side. The biomass reaction of a genome-scale model has about a hundred.
const mostTerms = 1000

var (
	arrow = text.Pattern(`<-+>|<=+>|-+>|=+>|→|⇌|↔`)
	term  = text.Pattern(`^(?:(\d+\.?\d*|\.\d+)\s*\*?\s*)?([\pL_][\pL\d_]*)$`)
)

// Parse reads one reaction.
func Parse(written string) (t Text, err error) {
	written = text.Plain(written)
	at := strings.IndexAny(written, ":@")
	if at < 0 || strings.TrimSpace(written[at+1:]) == "" {
		return t, fmt.Errorf(`the reaction %.80q has no rate; end it with ": RATE", or with "@ CONSTANT" for mass action`, written)
	}
	t = Text{Source: strings.TrimSpace(written[:at]), Laws: []string{strings.TrimSpace(written[at+1:])}, MassAction: written[at] == '@'}
	if err := t.read(); err != nil {
		return Text{}, fmt.Errorf("cannot read the reaction %.80q: %w", written, err)
	}
	return t, nil
}

func (t *Text) read() (err error) {
	sides := arrow().Split(t.Source, -1)
	if len(sides) != 2 {
		return errors.New(`it needs one arrow before its rate, as in "A + B -> C : k * A * B"`)
	}
	written := arrow().FindString(t.Source)
	t.Reversible = written[0] == '<' || written == "⇌" || written == "↔"
	if t.Reactants, err = readSide(sides[0]); err != nil {
		return err
	}
	if t.Products, err = readSide(sides[1]); err != nil {
		return err
	}
	if t.Reactants == nil && t.Products == nil {
		return errors.New("both sides are empty")
	}
	if t.MassAction {
		return t.readConstants()
	}
	return nil
}

func (t *Text) readConstants() error {
	reacting := t.Reactants
	t.Laws = splitArguments(t.Laws[0])
	switch {
	case t.Reversible && len(t.Laws) != 2:
		return errors.New(`it goes both ways, so it needs two constants, as in "@ on, off"`)
	case t.Reversible:
		reacting = slices.Concat(t.Reactants, t.Products)
	case len(t.Laws) != 1:
		return errors.New("it goes one way, so it takes one constant")
	}
	if slices.ContainsFunc(reacting, func(term Term) bool { return term.Count > mostOrder }) {
		return fmt.Errorf("mass action takes at most %d of a species; write the rate after a colon", mostOrder)
	}
	return nil
}

func readSide(side string) (terms []Term, err error) {
	if side = strings.TrimSpace(side); side == "" || side == "0" || side == "∅" {
		return nil, nil
	}
	if strings.Count(side, "+") >= mostTerms {
		return nil, fmt.Errorf("a side has more than the limit of %d species", mostTerms)
	}
	for part := range strings.SplitSeq(side, "+") {
		part = strings.TrimSpace(part)
		found := term().FindStringSubmatch(part)
		if found == nil {
			return nil, fmt.Errorf(`%.40q is not a species, or a number and a species as in "2 A"`, part)
		}
		count := 1.0
		if found[1] != "" {
			if count, err = strconv.ParseFloat(found[1], 64); err != nil || count == 0 || count > 1e15 {
				return nil, fmt.Errorf("the number of %s must be above 0, and at most 1e15", found[2])
			}
		}
		if at := slices.IndexFunc(terms, func(term Term) bool { return term.Species == found[2] }); at >= 0 {
			terms[at].Count += count
		} else {
			terms = append(terms, Term{count, found[2]})
		}
	}
	return terms, nil
}

// splitArguments splits at the commas that are outside brackets.
func splitArguments(list string) (parts []string) {
	depth, start := 0, 0
	for at, character := range list {
		switch {
		case character == '(' || character == '[':
			depth++
		case character == ')' || character == ']':
			depth--
		case character == ',' && depth == 0:
			parts, start = append(parts, strings.TrimSpace(list[start:at])), at+1
		}
	}
	return append(parts, strings.TrimSpace(list[start:]))
}

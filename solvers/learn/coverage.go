package learn

import (
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/learn/portable"
)

// noteCoverage says if the labelled rows are no random sample of the run, as the folds then do not stand for the
// other rows. A held-out row that was picked to differ from the rest is harder than a usual one, and one of a clump is easier.
func (l *lesson) noteCoverage() {
	const leastOthers, mostAsked, draws = 20, 150, 199
	random := newRandom(0, 3)
	others := shuffled(l.space.data.Outcomes.Unlabelled(), random)
	if len(others) < leastOthers || len(l.rows) > mostChosen {
		return
	}
	// Some unlabelled rows are asked how near a labelled one is, and how near it would be under a random choice.
	asked := min(len(others)/2, mostAsked)
	choices := slices.Concat(l.rows, arrays.Head(others[asked:], mostChosen))
	distance, apart := l.space.distances(slices.Concat(choices, others[:asked])), arrays.Matrix(len(choices), asked)
	for choice, row := range apart {
		for i := range row {
			row[i] = distance(choice, len(choices)+i)
		}
	}
	gaps := func(chosen []int) float64 {
		nearest := slices.Clone(apart[chosen[0]])
		for _, choice := range chosen {
			medoids{apart: apart}.cover(nearest, choice)
		}
		return portable.Sum(nearest)
	}
	own, byChance := gaps(upTo(len(l.rows))), make([]float64, draws)
	for draw := range byChance {
		byChance[draw] = gaps(random.Perm(len(choices))[:len(l.rows)])
	}
	slices.Sort(byChance)
	switch {
	case own < byChance[draws/100]:
		l.note("The rows with an outcome are spread more evenly than random ones, as those from suggest are. " +
			"Each is then harder to predict than a usual row, so the other rows are likely to be predicted better than the score says.")
	case own > byChance[draws-1] && own > 2*byChance[draws/2] && l.groups == len(l.rows):
		l.note("The rows with an outcome cover only a part of the samples, so the other rows are likely to be predicted worse than the score says. " +
			"suggest picks rows that fill the gaps.")
	}
}

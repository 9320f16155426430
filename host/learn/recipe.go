package learn

import "math"

// recipe describes a member of the ensemble: a process over mixes, or a forest on a view.
type recipe struct {
	simulated bool // the member draws on the kernel
	mixes     []shape
	view      view
	tries     float64 // the share of columns tried at each split
	// A forest answers once for each cap on its trees' splits. Few splits suit noisy outcomes.
	caps   []int
	priors []float64 // one for each answer
}

const uncapped = math.MaxInt32

// recipes lists the members, and says for how many rows their priors count. Those
// that do not draw on the kernel are, by themselves, the learner that the simulation
// has to beat. Features are ranked by the first.
func recipes(classes bool) (members []recipe, strength float64) {
	// A class says less than a quantity does: its priors count for more, and favour simpler members.
	by := func(forClasses, forQuantities float64) float64 {
		if classes {
			return forClasses
		}
		return forQuantities
	}
	near := []shape{{Simulated: 0.9, Plain: 0.1}, {Simulated: 0.8, Guided: 0.2}}
	return []recipe{
		{view: plainView, tries: 1, caps: []int{1, 2, 4, uncapped}, priors: []float64{by(0.3, 0.02), by(0.6, 0.05), by(0.3, 0.05), 0.2}},
		{view: plainView, tries: 0.4, caps: []int{uncapped}, priors: []float64{0.15}},
		{mixes: []shape{{Plain: 1}}, priors: []float64{by(0.2, 0.3)}},
		{simulated: true, mixes: near, priors: []float64{by(1, 2)}},
		{simulated: true, mixes: []shape{{Simulated: 0.25, Guided: 0.75}}, priors: []float64{by(1, 0.3)}},
		{simulated: true, view: guidedView, tries: 0.3, caps: []int{2, 4, uncapped}, priors: []float64{by(1.5, 0.05), by(0.7, 0.05), by(0.3, 0.5)}},
		{simulated: true, view: nearView, tries: 0.2, caps: []int{uncapped}, priors: []float64{by(0.4, 3)}},
	}, by(10, 6)
}

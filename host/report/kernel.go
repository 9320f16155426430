package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/models/study"
)

// mostShaded is about as many rows as the heat map has pixels.
const mostShaded = 400

// shownKernel is the kernel among some rows, which are ordered by outcome.
type shownKernel struct {
	rows   []int
	values [][]float64
	pairs  []float64 // those below the diagonal, ascending
}

// byOutcome orders the rows by outcome, with the unlabelled last, and then by their place on the map.
func (v *View) byOutcome() []int {
	key := func(row int) float64 {
		if math.IsNaN(v.Outcomes.Values[row]) {
			return math.Inf(1)
		}
		return v.Outcomes.Values[row]
	}
	rows := upTo(len(v.IDs))
	slices.SortStableFunc(rows, func(a, b int) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(v.places.Points[a][0], v.places.Points[b][0]))
	})
	return rows
}

func (v *View) sampleKernel() shownKernel {
	k := shownKernel{rows: v.thin(v.byOutcome(), mostShaded)}
	for i, row := range k.rows {
		values := make([]float64, len(k.rows))
		for j, column := range k.rows {
			values[j] = v.Dataset.Kernel.At(row, column)
		}
		k.values, k.pairs = append(k.values, values), append(k.pairs, values[:i]...)
	}
	slices.Sort(k.pairs)
	return k
}

func (r *report) addKernel() {
	f, k := r.Kernel(), r.shown
	if f == nil {
		return
	}
	r.begin("kernel", "How alike the samples are")
	order := "Like samples are put side by side."
	if len(r.Outcomes.Labelled()) > 0 {
		order = "Samples are ordered by outcome, and within one outcome by likeness. The kernel is useful if pairs with like outcomes are the darker ones."
	}
	r.say("The kernel: each row and column is a sample, and a darker cell means that the two responded more alike in the simulation. %s%s%s",
		order, r.style.kernelWords(), thinned(len(r.IDs), mostShaded))
	f.Height = 300
	r.showLarge("kernel", "Heat map of the kernel, ordered by outcome", f)
	if k.pairs[0] == k.pairs[len(k.pairs)-1] {
		r.say("All these pairs are equally alike, so the kernel says nothing. Check that the features reach the model and change its response.")
	}
}

// Kernel is the heat map of the kernel, ordered by outcome.
func (v *View) Kernel() *figure.Figure {
	k, axis := v.shown, "samples"
	if len(k.pairs) == 0 {
		return nil
	}
	if len(v.Outcomes.Labelled()) > 0 {
		axis = "samples, by " + v.Outcomes.Name
	}
	low, high := k.pairs[len(k.pairs)/100], k.pairs[len(k.pairs)-1] // a few outliers must not wash out the rest
	if v.survey.Similarity == study.Match {
		low, high = 0, 1 // a share of the trials means the same in every run
	} else if low == high {
		low = min(k.pairs[0], high-1e-3)
	}
	f, order := v.newFigure("", axis, ""), listRows(k.rows)
	f.Tagged(figure.Tag{Data: [][2]string{{"rows", order}, {"columns", order}}}, func() {
		f.HeatMap(len(k.rows), len(k.rows), func(i, j int) float64 { return k.values[i][j] }, low, high)
	})
	f.Scale("similarity", low, high)
	f.X.Tick.Marker, f.Y.Tick.Marker = v.outcomeTicks(k.rows)
	if f.Height < halfHeight { // the columns are as the rows, and the picture needs the room
		f.X.Label.Text, f.X.Tick.Marker = "", plot.ConstantTicks{}
	}
	v.style.divide(f, k.rows, true)
	return f
}

// outcomeTicks labels some places of a heat map with the outcomes of its rows.
func (v *View) outcomeTicks(rows []int) (across, down plot.ConstantTicks) {
	last, labelled := float64(len(rows)-1), len(v.Outcomes.Labelled()) > 0
	for _, position := range v.style.marks(rows) {
		if labelled && (len(across) == 0 || position-across[len(across)-1].Value > last/25) {
			label := figure.Text(v.describe(v.Outcomes.Values[rows[int(position)]]), 24)
			across, down = append(across, plot.Tick{Value: position, Label: label}), append(down, plot.Tick{Value: last - position, Label: label})
		}
	}
	return across, down
}

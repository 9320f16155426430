package learn

import (
	"encoding/gob"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/gp"
	"github.com/simkern/simkern/solvers/learn/portable"
)

func init() {
	gob.Register(classScale{})
	gob.Register(classCalibration{})
}

// classification is the task of telling categories apart. Its targets are a yes or no for each.
type classification struct{ Outcomes }

func (classification) Measure() Measure {
	return Measure{"accuracy", "Accuracy is the share of samples given the right class; guessing always names the commonest.", "Brier score"}
}

func (c classification) Score(rows []int, predicted []float64) float64 {
	right := 0.0
	for i, row := range rows {
		right += indicator(predicted[i] == c.Values[row])
	}
	return right / float64(len(rows))
}

func (c classification) Plain(rows []int) []float64 { return c.of(rows) }

func (c classification) strata() []int {
	strata := make([]int, len(c.Values))
	for _, row := range c.Labelled() {
		strata[row] = int(c.Values[row])
	}
	return strata
}

func (c classification) shares(rows []int) []float64 {
	shares := make([]float64, len(c.Classes))
	for _, row := range rows {
		shares[int(c.Values[row])]++
	}
	return normalise(shares)
}

type classScale struct {
	Shares []float64
	Spread float64
}

func (s classScale) undo(targets []float64) []float64 {
	shares := make([]float64, len(targets))
	for class, target := range targets {
		shares[class] = max(s.Shares[class]+float64(s.Spread*target), 0) + 1e-12
	}
	return normalise(shares)
}

func (c classification) teach(_ sight, rows []int, begin func([]int) *Training) (*Training, scale) {
	t, s := begin(rows), classScale{Shares: c.shares(rows)}
	s.Spread = math.Sqrt(max(1-portable.Dot(s.Shares, s.Shares), 1e-6) / float64(max(len(c.Classes)-1, 1)))
	t.Targets = gp.NewMatrix(len(rows), len(c.Classes))
	for i, row := range rows {
		for class, share := range s.Shares {
			t.Targets.Row(i)[class] = (indicator(class == int(c.Values[row])) - share) / s.Spread
		}
	}
	return t, s
}

// members favours the forests, which draw the sharp borders that classes have.
func (c classification) members(seen sight, s scale) []candidate {
	all := []candidate{{trees{blocks: seen.blocks}, 4}, {trees{blocks: seen.blocks, picky: true}, 4}, {process{seen.blocks, 1}, 0.5}}
	if start := c.votes(seen.space); start != nil {
		// The start is in shares of classes, and must be in targets.
		own := s.(classScale)
		for class := range start {
			start[class].Offset, start[class].Factor = (start[class].Offset-own.Shares[class])/own.Spread, start[class].Factor/own.Spread
		}
		all = append(all, candidate{corrected{start, trees{blocks: seen.blocks}}, 8})
	}
	return all
}

// votes gives the share of trials in which the model names each class, if its classes are the outcome's.
// Of two numbered classes, a prediction between the numbers is a share too.
func (c classification) votes(s *Space) (start []line) {
	if s == nil {
		return nil
	}
	if g := s.coder.Guesses; g.stated() && len(c.Classes) == 2 {
		low, lowErr := strconv.ParseFloat(c.Classes[0].Label, 64)
		high, highErr := strconv.ParseFloat(c.Classes[1].Label, 64)
		if lowErr == nil && highErr == nil {
			offset, factor := (g.Plain.Standard.Centre-low)/(high-low), g.Plain.Standard.Spread/(high-low)
			return []line{{g.Plain.Mean, 1 - offset, -factor}, {g.Plain.Mean, offset, factor}}
		}
	}
	start, matched := make([]line, len(c.Classes)), 0
	for class, known := range c.Classes {
		for label, column := range s.coder.Blocks.Votes {
			if label == known.Label || start[class].Factor == 0 && frame.Fold(label) == frame.Fold(known.Label) {
				start[class] = line{Column: column, Factor: 1}
			}
		}
		matched += int(start[class].Factor)
	}
	if matched < 2 {
		return nil
	}
	return start
}

// guess counts all rows: among a few, the class that a fold lacks is just the one that it is asked for.
func (c classification) guess([]int) estimate { return estimate{values: c.shares(c.Labelled())} }

func (c classification) modelAlone(s *Space, rows []int) []float64 {
	start := c.votes(s)
	if start == nil {
		return nil
	}
	shares, values := along(start, &s.table, rows), make([]float64, len(rows))
	for i := range rows {
		values[i] = float64(floats.MaxIdx(shares.Row(i)))
	}
	return values
}

func (classification) value(e estimate) float64 { return float64(floats.MaxIdx(e.values)) }

func (c classification) loss(row int, e estimate) float64 {
	return portable.Dot(e.values, e.values) - 2*e.values[int(c.Values[row])] + 1
}

// classCalibration makes a class's probability go as (share + Floor)^Power, which keeps the classes' order.
type classCalibration struct{ Floor, Power float64 }

// calibrate minimises the log loss. As in Platt (1999), the truth is blurred by
// a row or two, so that a few right answers do not make for certainty.
func (c classification) calibrate(rows []int, estimates []estimate, groups int) calibration {
	const mostRows = 2000
	blur, classes := 1/float64(groups+1), len(c.Classes)
	best, least := classCalibration{}, math.Inf(1)
	for _, floor := range []float64{0.003, 0.03, 0.1, 0.3, 1} {
		// A row's loss is log Σ exp(power × logs) − power × the mean of the logs under the truth.
		var logs []float64
		truth := 0.0
		for i := 0; i < len(rows); i += 1 + len(rows)/mostRows {
			for _, share := range estimates[i].values {
				logs = append(logs, graph.Log(share+floor))
			}
			own := logs[len(logs)-classes:]
			truth += float64((1-blur)*own[int(c.Values[rows[i]])]) + float64(blur*portable.Mean(own))
		}
		odds := make([]float64, len(logs))
		for power := 0.1; power < 12; power *= 1.2 {
			copy(odds, logs)
			exponentiate.Apply([]float64{power, 0}, odds)
			loss := -power * truth
			for row := range slices.Chunk(odds, classes) {
				loss += graph.Log(portable.Sum(row))
			}
			if loss < least {
				best, least = classCalibration{floor, power}, loss
			}
		}
	}
	return best
}

func (c classCalibration) state(e estimate) Prediction {
	chances := make([]float64, len(e.values))
	for class, share := range e.values {
		chances[class] = graph.Exp(c.Power * graph.Log(share+c.Floor))
	}
	return Prediction{Value: float64(floats.MaxIdx(chances)), Probabilities: normalise(chances)}
}

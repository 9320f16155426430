package simkern

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/parallel"
)

// DefaultRuns is the size of an ensemble unless a request says.
const DefaultRuns = 1000

// Ensemble sums up many runs of a stochastic model, through time.
type Ensemble struct {
	Title string    `json:"-"`
	Runs  int       `json:"runs"`
	Times []float64 `json:"times"`
	// Curves holds X-mean and then X-sd for each column X.
	Curves []Curve `json:"curves"`

	names []string
	// lowest is each column's least value in any run, below which its band is not drawn.
	lowest []float64
}

// SimulateEnsemble runs a stochastic model request.Runs times. Workers make no difference to the result.
func SimulateEnsemble(ctx context.Context, request CourseRequest, observer Observer) (*Ensemble, error) {
	if request.Data.Tables != nil || request.Row != "" {
		return nil, badRequest("--stochastic and --runs follow one model, not a table; with --data, give the study stochastic: true and sim1.replicates")
	}
	if isLogicalFile(request.Model) {
		return request.windowMeans(ctx, observer)
	}
	request.Steps, request.Runs = cmp.Or(request.Steps, DefaultSteps), cmp.Or(request.Runs, DefaultRuns)
	model, doc, err := request.load(observer)
	if err != nil {
		return nil, err
	}
	if !models.TraitsOf(model).Random {
		return nil, badRequest("%s: the model is not stochastic; give reactions() or sbml() the setting stochastic: true, or boolnet() update: \"async\"", request.Model)
	}
	if err := request.checkRoom(model, doc); err != nil {
		return nil, fmt.Errorf("%s: %w", request.Model, err)
	}
	simulator, inputs, err := request.prepare(model, doc, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.Model, err)
	}
	total, err := request.runEnsemble(ctx, simulator, inputs, observer)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.Model, err)
	}
	layout := simulator.Layout()
	e := &Ensemble{Title: filepath.Base(request.Model), Runs: request.Runs, Times: layout.Times, Curves: []Curve{}, names: layout.Entities}
	for i, name := range layout.Entities {
		means, deviations, lowest := make([]float64, len(e.Times)), make([]float64, len(e.Times)), math.Inf(1)
		for k, m := range total[i*len(e.Times):][:len(e.Times)] {
			means[k], deviations[k], lowest = m.mean(), m.deviation(), min(lowest, m.lowest)
		}
		e.Curves, e.lowest = append(e.Curves, Curve{name + "-mean", means}, Curve{name + "-sd", deviations}), append(e.lowest, lowest)
	}
	return e, nil
}

// runEnsemble returns the moments of each value of the curves.
func (r *CourseRequest) runEnsemble(ctx context.Context, simulator models.Simulator, inputs []float64, observer Observer) ([]moments, error) {
	const (
		firstRuns  = 16 // alone, so that a model that cannot run is told quickly
		mostRuns   = 256
		mostValues = 1 << 22 // of one batch
	)
	layout, workers := simulator.Layout(), parallel.Workers(r.Workers)
	total := make([]moments, len(layout.Entities)*len(layout.Times))
	batchRuns := max(1, min(mostRuns, mostValues/max(len(total), 1), (r.Runs+workers-1)/workers))
	advance, finish := observer.Begin("runs", r.Runs)
	defer finish()
	runners, results := make([]models.Runner, workers), make([][]models.Result, workers)
	for done := 0; done < r.Runs; {
		size, jobs := batchRuns, min(workers, (r.Runs-done+batchRuns-1)/batchRuns)
		if done == 0 {
			size, jobs = min(size, firstRuns), 1
		}
		err := parallel.For(ctx, workers, jobs, func(_, job int) error {
			first := done + job*size
			count := min(size, r.Runs-first)
			batch := models.Batch{Inputs: slices.Repeat(inputs, count), Runs: make([]models.Run, count)}
			for i := range batch.Runs {
				batch.Runs[i].Key = r.runKey(first + i)
			}
			if runners[job] == nil {
				runners[job] = simulator.NewRunner()
			}
			results[job] = slices.Grow(results[job][:0], count)[:count]
			defer advance(count)
			return runners[job].Run(ctx, batch, results[job])
		})
		if err != nil {
			return nil, err
		}
		for _, batch := range results[:jobs] {
			for _, result := range batch {
				done++
				if result.Failure != nil {
					return nil, fmt.Errorf("%w (run %d)", result.Failure, done)
				}
				for i := range total {
					total[i].add(result.Curves[i])
				}
			}
		}
	}
	return total, nil
}

// moments sums differences from the first value, which is exact for counts, and keeps a small spread about a large mean.
type moments struct{ count, first, sum, squares, lowest float64 }

func (m *moments) add(value float64) {
	if m.count == 0 {
		m.first, m.lowest = value, value
	}
	if value < m.lowest {
		m.lowest = value
	}
	difference := value - m.first
	m.count++
	m.sum += difference
	m.squares += float64(difference * difference)
}

func (m *moments) mean() float64 { return (float64(m.first*m.count) + m.sum) / m.count }

// deviation is the sample's standard deviation, or 0 for one run.
func (m *moments) deviation() float64 {
	return math.Sqrt(max(0, m.squares-m.sum*m.sum/m.count) / max(1, m.count-1))
}

// Figure draws each mean in a band of one standard deviation to either side.
func (e *Ensemble) Figure() *figure.Figure {
	f := figure.New(e.Title, "time", fmt.Sprintf("mean ± sd of %d runs", e.Runs))
	for i := range e.names {
		low, high := slices.Clone(e.Curves[2*i].Values), slices.Clone(e.Curves[2*i].Values)
		for k, deviation := range e.Curves[2*i+1].Values {
			low[k], high[k] = max(low[k]-deviation, e.lowest[i]), high[k]+deviation
		}
		f.Band(i, e.Times, low, high)
	}
	for i, name := range e.names {
		f.Line(name, i, e.Times, e.Curves[2*i].Values)
	}
	return f
}

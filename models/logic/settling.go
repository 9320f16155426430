package logic

import (
	"context"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/text"
)

// States names the genes.
func (m *Model) States() []string { return m.Nodes().Names() }

// settling makes runs that first reach an attractor under other inputs, and start from its smallest state.
type settling struct {
	models.Simulator // takes every gene's start, and then the clamps that vary
	first            models.Simulator
	// places gives the column in the second run of each varied input, and restarted that of each gene that may start anew.
	places, restarted []int
	nominal           []float64
}

func (m *Model) prepareSettling(request models.Request) (_ models.Simulator, err error) {
	genes, inputs, s := m.States(), m.Inputs(), &settling{}
	if s.first, err = m.Prepare(models.Request{Varied: request.Varied, Fields: true}); err != nil {
		return nil, err
	}
	places := text.Places(genes)
	for _, gene := range request.Experiment.Restarted {
		s.restarted = append(s.restarted, places[gene])
	}
	var varied []int
	asked := slices.Sorted(slices.Values(request.Varied))
	for input := range inputs {
		if _, isAsked := slices.BinarySearch(asked, input); isAsked || input < len(genes) {
			varied, s.nominal = append(varied, input), append(s.nominal, inputs[input].Nominal)
		}
	}
	for _, input := range request.Varied {
		place, _ := slices.BinarySearch(varied, input)
		s.places = append(s.places, place)
	}
	request.Varied, request.Experiment = varied, nil
	s.Simulator, err = m.Prepare(request)
	return s, err
}

func (s *settling) NewRunner() models.Runner {
	return settlingRunner{s, s.first.NewRunner(), s.Simulator.NewRunner()}
}

type settlingRunner struct {
	*settling
	before, after models.Runner
}

func (r settlingRunner) Run(ctx context.Context, batch models.Batch, results []models.Result) error {
	width, settled := len(r.places), make([]models.Result, len(results))
	var inputs []float64
	for run := range results {
		inputs = append(inputs, batch.Inputs[(2*run+1)*width:][:width]...)
	}
	if err := r.before.Run(ctx, models.Batch{Inputs: inputs, Runs: batch.Runs}, settled); err != nil {
		return err
	}
	inputs = inputs[:0]
	for run := range results {
		inputs = append(inputs, r.startAfter(&settled[run], batch.Inputs[2*run*width:][:width], batch.Runs[run])...)
	}
	if err := r.after.Run(ctx, models.Batch{Inputs: inputs, Runs: batch.Runs}, results); err != nil {
		return err
	}
	for run := range results {
		if failure := settled[run].Failure; failure != nil {
			results[run].Failure = failure
		}
	}
	return nil
}

// startAfter gives the inputs of a second run: its own, but for the genes that keep their settled value.
func (s *settling) startAfter(settled *models.Result, own []float64, run models.Run) []float64 {
	given := slices.Clone(s.nominal)
	for column, place := range s.places {
		given[place] = own[column]
	}
	inputs := slices.Clone(given)
	for gene, cycle := range settled.Fields {
		inputs[gene] = cycle[0]
	}
	for _, restart := range run.Schedule.Entries {
		gene := s.restarted[restart.Target]
		inputs[gene] = given[gene]
	}
	return inputs
}

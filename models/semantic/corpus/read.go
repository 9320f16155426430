package corpus

import (
	"bufio"
	"context"
	"errors"
	"fmt"

	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/models/semantic/internal/source"
	"github.com/simkern/simkern/solvers/parallel"
)

// batchSize is how many bytes of documents wait to be parsed together.
const batchSize = 8 << 20

// Reading is the result of [Read].
type Reading struct {
	Models  []*Model // with distinct ids
	Skipped []error  // one for each file that gave no model, which it names
	Renamed []*Model // those that have their path as id, since another took their name
}

type document struct {
	name  string
	data  []byte
	model *Model
	err   error
}

type reader struct {
	Reading
	ctx     context.Context
	workers int
	batch   []document
	size    int
	byID    map[string]*Model
}

// Read reads the SBML models in files, folders and archives. A path that is absent,
// or is a damaged archive, is an error. Any other file that is no model is skipped. advance may be nil.
func Read(ctx context.Context, workers int, advance func(bytes int), paths ...string) (*Reading, error) {
	r := reader{ctx: ctx, workers: workers, byID: map[string]*Model{}}
	walker := source.Walker{Visit: r.visit, Advance: advance, Unreadable: func(err error) error {
		if ctx.Err() != nil || errors.Is(err, errTooMany) {
			return err
		}
		r.batch = append(r.batch, document{err: err})
		return nil
	}}
	for _, path := range paths {
		if err := walker.Walk(path); err != nil {
			return nil, err
		}
	}
	return &r.Reading, r.parseBatch()
}

// ReadOne reads a file or archive that holds one model.
func ReadOne(ctx context.Context, path string) (*Model, error) {
	switch reading, err := Read(ctx, 1, nil, path); {
	case err != nil:
		return nil, err
	case len(reading.Models) == 1:
		return reading.Models[0], nil
	case len(reading.Models) == 0 && len(reading.Skipped) == 1:
		return nil, reading.Skipped[0]
	default:
		return nil, fmt.Errorf("%s holds %d SBML models, not one", path, len(reading.Models))
	}
}

func (r *reader) visit(name string, content *bufio.Reader) error {
	data, err := source.ReadAll(content, sbml.MaxFileSize)
	if err != nil {
		data, err = nil, fmt.Errorf("%s: %w", name, err)
	}
	r.batch = append(r.batch, document{name: name, data: data, err: err})
	r.size += len(data)
	if r.size >= batchSize {
		return r.parseBatch()
	}
	return r.ctx.Err()
}

func (r *reader) parseBatch() error {
	err := parallel.For(r.ctx, r.workers, len(r.batch), func(_, i int) error {
		if d := &r.batch[i]; d.err == nil {
			d.model, d.err = Parse(d.name, d.data)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, d := range r.batch {
		if d.err != nil {
			r.Skipped = append(r.Skipped, d.err)
		} else {
			r.keep(d.model, r.byID)
		}
	}
	r.batch, r.size = nil, 0
	if len(r.Models) > maxModels {
		return errTooMany
	}
	return nil
}

package semantic

import (
	"context"
	"errors"
	"fmt"

	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/models/semantic/internal/source"
	"github.com/simkern/simkern/models/semantic/measure"
	"github.com/simkern/simkern/models/semantic/ontology"
	"github.com/simkern/simkern/solvers/parallel"
	"github.com/simkern/simkern/solvers/progress"
)

// Sources says what goes into an index.
type Sources struct {
	Models     []string // SBML files, folders and archives
	Ontologies []string // there need be none
	// Base is an index to add to, or nil. See [corpus.Reading.Join] for what a model replaces;
	// an ontology replaces that of its file name. It must stay open while the result is used.
	Base     *Index
	Workers  int            // all cores if zero
	Progress progress.Begin // may be nil
}

// Report says what [Build] did.
type Report struct {
	corpus.Reading
	Replaced []corpus.Replacement
}

// Build reads models and ontologies. The result does not depend on their order. The
// report lists the skipped files even if there is an error.
func Build(ctx context.Context, from Sources) (*Index, Report, error) {
	var (
		report  Report
		store   *concept.Store
		skipped []error
	)
	advance, finish := progress.Start(from.Progress, "indexing", source.Size(from.Models...)+source.Size(from.Ontologies...))
	defer finish()
	err := parallel.For(ctx, from.Workers, 2, func(_, job int) (err error) {
		if job == 0 {
			store, skipped, err = from.store(ctx, advance)
			return err
		}
		reading, err := corpus.Read(ctx, from.Workers, advance, from.Models...)
		if err == nil {
			report.Reading = *reading
		}
		return err
	})
	report.Skipped = append(report.Skipped, skipped...)
	if err != nil {
		return nil, report, err
	}
	if len(report.Models) == 0 && (from.Base == nil || len(from.Models) > 0) {
		return nil, report, errors.New("found no SBML model")
	}
	models := report.Models
	if from.Base != nil {
		models, report.Replaced = report.Join(from.Base.Models())
	}
	x, err := New(ctx, store, models, from.Workers)
	return x, report, err
}

// New returns the index of models that are already in memory.
func New(ctx context.Context, store *concept.Store, models []*corpus.Model, workers int) (*Index, error) {
	c, err := corpus.New(store, models)
	if err != nil {
		return nil, err
	}
	profile, err := measure.NewProfile(ctx, c, workers)
	if err != nil {
		return nil, err
	}
	return &Index{Corpus: c, profile: profile}, nil
}

func (from Sources) store(ctx context.Context, advance func(bytes int)) (store *concept.Store, skipped []error, err error) {
	builder := new(concept.Builder)
	if from.Base != nil {
		if len(from.Ontologies) == 0 {
			return from.Base.Store, nil, nil
		}
		var replaced []string
		for _, path := range from.Ontologies {
			replaced = append(replaced, ontology.Name(path))
		}
		builder = from.Base.Store.Reopen(replaced)
	}
	for _, path := range from.Ontologies {
		names, err := ontology.Load(ctx, builder, path)
		if err != nil {
			return nil, nil, err
		}
		advance(source.Size(path))
		for _, name := range names {
			skipped = append(skipped, fmt.Errorf("%s: not an ontology in a known format", name))
		}
	}
	return builder.Store(), skipped, nil
}

// Package semantic has the operations on an index of SBML models: [Index], [Search], [Lookup],
// [Sensitivity], [Align], [Cover], [Matrix], [Cluster], [Evaluate] and [Serve].
//
// Each takes a plain request and returns a plain result, whose JSON form is what the command
// prints with --json. None prints anything: notes go to an observer.
package semantic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	indexing "github.com/simkern/simkern/models/semantic"
	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/models/semantic/measure"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/text"
)

// The measures that operations use unless they are given another.
const (
	DefaultMeasure     = measure.Default
	AlignMeasure       = indexing.AlignMeasure
	CoverMeasure       = "pref-dd"
	SensitivityMeasure = "tvsm-height"
)

// RequestError means that a request makes no sense as it stands, whatever the files hold.
type RequestError struct{ error }

func badRequest(format string, values ...any) error {
	return RequestError{fmt.Errorf(format, values...)}
}

// Scoring names an index, and says how its models are compared.
type Scoring struct {
	Index, Measure   string
	PathLength       *int   // in place of the measure's own
	QualifierWeights string // none, sum or max
	Scores           string // a table of relation and qualifier scores
	Workers          int
}

func (s Scoring) measure(usual string, observer study.Observer) (measure.Measure, error) {
	m, err := measure.Named(cmp.Or(s.Measure, usual))
	if err != nil {
		return m, RequestError{err}
	}
	if s.PathLength != nil {
		m.SetPathLength(*s.PathLength)
	}
	switch s.QualifierWeights {
	case "", "none":
	case "sum":
		m.Weights = measure.SumOfQualifiers
	case "max":
		m.Weights = measure.BestQualifier
	default:
		return m, RequestError{text.Unknown("qualifier weighting", s.QualifierWeights, []string{"none", "sum", "max"})}
	}
	if s.Scores != "" {
		if err := readScoreTables(s.Scores, &m.Tables, observer); err != nil {
			return m, err
		}
	}
	if err := m.Check(); err != nil {
		return m, RequestError{err}
	}
	return m, nil
}

// session is an open index, with a measure.
type session struct {
	*indexing.Index
	scorer   *measure.Scorer
	observer study.Observer
}

func withScorer[Result any](ctx context.Context, scoring Scoring, usual string, observer study.Observer, use func(session) (*Result, error)) (*Result, error) {
	m, err := scoring.measure(usual, observer)
	if err != nil {
		return nil, err
	}
	return withIndex(ctx, scoring.Index, func(index *indexing.Index) (*Result, error) {
		scorer, err := index.Scorer(ctx, m, scoring.Workers)
		if err != nil {
			return nil, err
		}
		scorer.Begin = observer.Begin
		return use(session{index, scorer, observer})
	})
}

func open(read func(string) (*indexing.Index, error), path string) (*indexing.Index, error) {
	index, err := read(path)
	if errors.Is(err, indexing.ErrNotIndex) {
		return nil, fmt.Errorf("%w; make one with 'simkern semantic index'", err)
	}
	return index, err
}

func withIndex[Result any](ctx context.Context, path string, use func(*indexing.Index) (Result, error)) (result Result, err error) {
	index, err := open(indexing.Open, path)
	if err != nil {
		return result, err
	}
	defer index.Close()
	defer blameDamage(ctx, index, path, &err)
	return use(index)
}

// blameDamage, when deferred, turns a panic into an error if the index caused it.
// To check every item on opening would take longer than most commands do.
func blameDamage(ctx context.Context, index *indexing.Index, path string, err *error) {
	if cause := recover(); cause != nil {
		if index.Sound(ctx) {
			panic(cause)
		}
		*err = fmt.Errorf("%s: the file is damaged, though its checksum is right; build the index again with --overwrite", path)
	}
}

// model reads an SBML file, or else takes the model of that id from the index.
func (s session) model(ctx context.Context, name string) (*corpus.Model, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return corpus.ReadOne(ctx, name)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	i, err := s.Number(name)
	if err != nil {
		return nil, fmt.Errorf("no such file, and in the index an %w", err)
	}
	return s.Model(i), nil
}

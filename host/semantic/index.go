package semantic

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/simkern/simkern/host/internal/atomicfile"
	"github.com/simkern/simkern/host/report/figure"
	indexing "github.com/simkern/simkern/models/semantic"
	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/models/semantic/ontology"
	"github.com/simkern/simkern/models/study"
)

// IndexRequest asks for models and ontologies to be added to the index in the file Out.
type IndexRequest struct {
	Models, Ontologies []string // files, folders and archives
	Out                string
	Overwrite          bool // start afresh
	Workers            int
}

// IndexSummary describes an index, and what was read for it.
type IndexSummary struct {
	Index  string `json:"index"`
	Models int    `json:"models"`
	Read   int    `json:"read"`
	corpus.Totals
	Concepts   int      `json:"concepts"`
	Ontologies []string `json:"ontologies"`
	Skipped    []string `json:"skipped"`
}

// Index builds an index, or adds to one.
func Index(ctx context.Context, request IndexRequest, observer study.Observer) (summary *IndexSummary, err error) {
	if len(request.Models)+len(request.Ontologies) == 0 {
		return nil, badRequest("index needs PATH")
	}
	base, err := request.openBase()
	if err != nil {
		return nil, err
	}
	if base != nil {
		defer base.Close()
		defer blameDamage(ctx, base, request.Out, &err)
	}
	summary = &IndexSummary{Index: request.Out, Skipped: []string{}}
	return summary, atomicfile.Write(request.Out, func(out io.Writer) error {
		_, finish := observer.Begin("indexing", 0)
		index, report, err := indexing.Build(ctx, indexing.Sources{
			Models: request.Models, Ontologies: request.Ontologies, Base: base, Workers: request.Workers, Progress: observer.Progress,
		})
		finish()
		for _, reason := range report.Skipped {
			summary.Skipped = append(summary.Skipped, reason.Error())
			observer.Note("Skipped " + figure.Text(reason.Error(), 1000))
		}
		if err != nil {
			return err
		}
		request.noteChanges(base, report, observer)
		summary.Models, summary.Read, summary.Totals = index.Len(), len(report.Models), index.Totals()
		summary.Concepts, summary.Ontologies = index.Concepts.Len(), index.Store.Resources()
		if err := index.Write(out); err != nil || base == nil {
			return err
		}
		return base.Close() // Windows does not replace a file that is mapped
	})
}

// openBase returns the index to add to, or nil if there is none and the output may be written.
func (r IndexRequest) openBase() (*indexing.Index, error) {
	if info, err := os.Stat(r.Out); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil, nil
	}
	base, err := indexing.Open(r.Out)
	switch {
	case errors.Is(err, indexing.ErrNotIndex):
		return nil, fmt.Errorf("%w, so it is left alone; choose another --out", err)
	case err == nil && r.Overwrite:
		return nil, base.Close()
	case r.Overwrite:
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("%w (--overwrite replaces it)", err)
	}
	return base, nil
}

func (r IndexRequest) noteChanges(base *indexing.Index, report indexing.Report, observer study.Observer) {
	const mostNamed = 10
	for _, m := range report.Renamed {
		observer.Note(fmt.Sprintf("Another model has the name of %q, so its id is %q.", m.File, m.ID))
	}
	if base == nil {
		return
	}
	replaced := len(report.Replaced)
	observer.Note(fmt.Sprintf("%s was there already: models kept %d, replaced %d, added %d. --overwrite starts afresh.",
		r.Out, base.Len()-replaced, replaced, len(report.Models)-replaced))
	moved := slices.DeleteFunc(report.Replaced, func(c corpus.Replacement) bool { return filepath.Clean(c.Earlier.File) == filepath.Clean(c.Later.File) })
	for _, c := range moved[:min(len(moved), mostNamed)] {
		observer.Note(fmt.Sprintf("%q is a version of %q, and takes its place.", c.Later.File, c.Earlier.File))
	}
	for _, path := range r.Ontologies {
		if name := ontology.Name(path); slices.Contains(base.Store.Resources(), name) {
			observer.Note(fmt.Sprintf("%s takes the place of the earlier %s.", path, name))
		}
	}
}

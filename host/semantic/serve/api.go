package serve

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/simkern/simkern/models/semantic"
	"github.com/simkern/simkern/models/semantic/corpus"
	"github.com/simkern/simkern/models/semantic/measure"
)

// notFound marks an error as being about something that the index lacks.
type notFound struct{ error }

func status(err error) int {
	_, missing := errors.AsType[notFound](err)
	switch {
	case err == nil:
		return http.StatusOK
	case missing:
		return http.StatusNotFound
	case errors.Is(err, errTooLarge):
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusBadRequest
}

func asJSON[Answer any](answer func(request) (Answer, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var result Answer
		q, err := parse(r)
		if err == nil {
			result, err = answer(q)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status(err))
		// A failed write means that the client has gone.
		if err != nil {
			_ = json.NewEncoder(w).Encode(map[string]string{"error": err.Error()})
		} else {
			_ = json.NewEncoder(w).Encode(result)
		}
	}
}

// list is the form of semanticSBML's answers.
type list[Item any] struct {
	Result []Item `json:"result"`
}

type match struct {
	Name string `json:"name"`
	URI  string `json:"uri"`
	Link string `json:"hyperlink,omitempty"`
}

func (s *server) lookup(q request) ([]semantic.Entry, error) {
	precision, err := q.number("precision", semantic.DefaultPrecision, 0, 1)
	top, topErr := q.number("top", semantic.DefaultTop, 1, maxHits)
	if err = cmp.Or(err, topErr); err != nil {
		return nil, err
	}
	return s.index.Lookup(q.fields.Get("q"), precision, int(top))
}

func (s *server) searchNames(q request) (list[match], error) {
	entries, err := s.lookup(q)
	matches := make([]match, len(entries))
	for i, e := range entries {
		matches[i] = (match{Name: e.Name, URI: e.URI})
		if q.fields.Get("full_info") != "0" {
			matches[i].Link = e.Link
		}
	}
	return list[match]{matches}, err
}

func (s *server) name(w http.ResponseWriter, r *http.Request) {
	urn := r.URL.Query().Get("urn")
	switch name := s.index.Name(urn); {
	case urn == "":
		http.Error(w, "urn is missing", http.StatusBadRequest)
	case name == "":
		http.Error(w, "no name is known for this entry", http.StatusNotFound)
	default:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprint(w, name)
	}
}

func (s *server) importedResources(request) (list[string], error) {
	imported, _ := s.namespaces()
	return list[string]{append([]string{}, imported...)}, nil
}

func (s *server) linkedResources(request) (list[string], error) {
	_, linked := s.namespaces()
	return list[string]{append([]string{}, linked...)}, nil
}

// model returns the upload of that field name, or the indexed model whose id the field holds.
func (s *server) model(q request, field string) (*corpus.Model, error) {
	if !q.has(field) {
		return nil, fmt.Errorf("%s is missing: give a model's id, or upload a file", field)
	}
	if upload := q.uploads[field].Model; upload != nil {
		return upload, nil
	}
	i, err := s.index.Number(q.fields.Get(field))
	if err != nil {
		return nil, notFound{err}
	}
	return s.index.Model(i), nil
}

func (s *server) scorer(q request, usual string) (*measure.Scorer, error) {
	m, err := measure.Named(cmp.Or(q.fields.Get("measure"), usual))
	if err != nil {
		return nil, err
	}
	return s.index.Scorer(q.Context(), m, 1)
}

func (s *server) search(q request) (*semantic.Result, error) {
	if len(q.fields.Get("terms")) > maxTermBytes {
		return nil, fmt.Errorf("the terms are longer than the limit of %d MB", maxTermBytes>>20)
	}
	top, err := q.number("top", 0, 1, maxHits)
	query := semantic.Query{Terms: semantic.SplitTerms(q.fields.Get("terms")), Top: int(top), Seed: 1}
	if q.has("model") == q.has("terms") {
		err = errors.New("give either a model or terms to search for")
	} else if q.has("model") && err == nil {
		query.Model, err = s.model(q, "model")
	}
	if err != nil {
		return nil, err
	}
	scorer, err := s.scorer(q, measure.Default)
	if err != nil {
		return nil, err
	}
	result, err := s.index.Search(q.Context(), scorer, query)
	if err != nil {
		return nil, err
	}
	for i := range result.Hits {
		result.Hits[i].File = "" // the server's folders are no client's business
	}
	return result, nil
}

func (s *server) align(q request) (*semantic.Alignment, error) {
	if bare := q.uploads["model"]; bare.Model != nil && !q.has("first") {
		q.uploads["first"] = bare
	}
	first, firstErr := s.model(q, "first")
	second, secondErr := s.model(q, "second")
	threshold, thresholdErr := q.number("threshold", semantic.AlignThreshold, 0, 1)
	scorer, err := s.scorer(q, semantic.AlignMeasure)
	if err = cmp.Or(firstErr, secondErr, thresholdErr, err); err != nil {
		return nil, err
	}
	return semantic.Align(q.Context(), scorer, first, second, threshold)
}

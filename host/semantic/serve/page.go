package serve

import (
	"cmp"
	_ "embed"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/simkern/simkern/host/internal/look"
	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/models/semantic"
	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/measure"
	"github.com/simkern/simkern/solvers/text"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"join": strings.Join, "link": concept.Link, "shorten": figure.Text, "count": text.Count,
		"style": func() template.CSS { return template.CSS(look.CSS + pageStyle) },
	}).Parse(pageSource))
})

type choice struct{ Name, Meaning string }

// offeredMeasures has one of each family. An address may name any other.
var offeredMeasures = []choice{
	{measure.Default, "annotations and names (best)"},
	{"idf", "annotations, the rare ones most"},
	{"cosine", "annotations, all alike"},
	{"tvsm-f1f2", "annotations and related concepts"},
	{"pref-dd", "each element's best match"},
}

// view is what the page shows: its forms, and the answer to one of them.
type view struct {
	Models   int
	Measures []choice
	Fields   url.Values
	Carried  string // an upload, packed

	Error     error
	Entries   []semantic.Entry
	Card      *card
	Result    *semantic.Result
	Alignment *semantic.Alignment
}

func (s *server) page(w http.ResponseWriter, r *http.Request) {
	q, err := parse(r)
	v := view{Models: s.index.Len(), Measures: offeredMeasures, Fields: q.fields, Error: err}
	switch {
	case err != nil:
	case q.has("q"):
		v.Entries, v.Error = s.lookup(q)
	case q.has("second"):
		v.Alignment, v.Error = s.align(q)
	case q.has("model") || q.has("terms") || r.Method == http.MethodPost:
		v.Result, v.Error = s.search(q)
		if model, err := s.model(q, "model"); err == nil {
			v.Card = s.cardOf(model)
		}
		if v.Result != nil && q.uploads["model"].Model == nil {
			dropOwn(v.Result)
		}
	}
	if sent := q.uploads["model"]; sent.Model != nil {
		v.Carried = sent.pack()
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status(v.Error))
	_ = pageTemplate().Execute(w, v) // a failed write means that the client has gone
}

// dropOwn takes an indexed model out of its own hits.
func dropOwn(result *semantic.Result) {
	if own := slices.IndexFunc(result.Hits, func(hit semantic.Hit) bool { return hit.Model == result.Query }); own >= 0 {
		result.Hits = slices.Delete(result.Hits, own, own+1)
		result.Matching--
	}
}

// step leads to another page. If Posts, it is a button that sends what an address cannot hold.
type step struct {
	Label, Address string
	Posts          bool
}

// LongTerms is a list that is too long for an address, or for one line.
func (v view) LongTerms() string {
	const longest = 1000
	if terms := v.Fields.Get("terms"); len(terms) > longest || strings.Contains(terms, "\n") {
		return terms
	}
	return ""
}

// stepTo keeps the page's model or terms, with these fields beside them.
func (v view) stepTo(label, modelField string, fields url.Values) step {
	posts := v.Carried != "" || v.LongTerms() != ""
	if !posts {
		fields.Set(modelField, cmp.Or(v.Fields.Get("model"), v.Fields.Get("first")))
		fields.Set("terms", v.Fields.Get("terms"))
	}
	for name := range fields {
		if fields.Get(name) == "" {
			fields.Del(name)
		}
	}
	return step{label, "/?" + fields.Encode(), posts}
}

// Align leads to the alignment of the page's model with another, by a measure if one is named.
func (v view) Align(label, second, measure string) step {
	return v.stepTo(label, "first", url.Values{"second": {second}, "measure": {measure}})
}

// More leads to all the hits, or as many as a page may have.
func (v view) More() step {
	label, top := "Show all", v.Result.Matching
	if v.Card != nil && v.Carried == "" {
		top++ // for the model itself
	}
	if top > maxHits {
		label, top = "Show the best "+strconv.Itoa(maxHits), maxHits
	}
	return v.stepTo(label, "model", url.Values{"top": {strconv.Itoa(top)}, "measure": {v.Fields.Get("measure")}})
}

// HasMore reports whether [view.More] would show more.
func (v view) HasMore() bool { return len(v.Result.Hits) < min(v.Result.Matching, maxHits-1) }

// Unknown lists the terms that mean nothing here.
func (v view) Unknown() []semantic.Term {
	return slices.DeleteFunc(slices.Clone(v.Result.Terms), func(t semantic.Term) bool { return !t.Unknown })
}

// Corrected is the search's terms, with an unknown one replaced by its nearest name.
func (v view) Corrected(slip semantic.Term) string {
	const mostKept = 100 // an address holds no more
	if len(v.Result.Terms) > mostKept {
		return slip.Nearest
	}
	var terms []string
	for _, term := range v.Result.Terms {
		if term.Text == slip.Text {
			term.Text = slip.Nearest
		}
		terms = append(terms, term.Text)
	}
	return strings.Join(terms, ", ")
}

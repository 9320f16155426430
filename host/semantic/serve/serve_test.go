package serve

import (
	"bytes"
	"context"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simkern/simkern/models/semantic"
	"github.com/simkern/simkern/solvers/reftest"
)

const markup = `<img src=x onerror=alert(1)>`

const about = `<annotation><rdf:RDF><rdf:Description rdf:about="#m" xmlns:bqmodel="http://biomodels.net/model-qualifiers/">
<bqmodel:is><rdf:Bag><rdf:li rdf:resource="http://identifiers.org/biomodels.db/MODEL1"/></rdf:Bag></bqmodel:is>
<bqmodel:isDescribedBy><rdf:Bag><rdf:li rdf:resource="urn:miriam:pubmed:123"/></rdf:Bag></bqmodel:isDescribedBy>
</rdf:Description></rdf:RDF></annotation>`

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func lessonFile(t testing.TB, name string) string {
	return filepath.Join(reftest.Root(t), "scripts", "lessons", "search", name)
}

func lessonModel(t testing.TB, id string) string {
	data, err := os.ReadFile(lessonFile(t, "models/"+id+".xml"))
	check(t, err)
	return string(data)
}

// testIndex has the lesson's models, and one whose title and a name are markup.
func testIndex(t testing.TB) *semantic.Index {
	escaped, odd := strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(markup), filepath.Join(t.TempDir(), "odd.xml")
	text := strings.NewReplacer(`name="Glycolysis in two lumped steps">`, `metaid="m" name="`+escaped+`">`+about, `name="pyruvate"`, `name="`+escaped+`"`).Replace(lessonModel(t, "glycolysis"))
	check(t, os.WriteFile(odd, []byte(text), 0o600))
	index, _, err := semantic.Build(t.Context(), semantic.Sources{Models: []string{lessonFile(t, "models"), odd}, Ontologies: []string{lessonFile(t, "names.obo")}})
	check(t, err)
	return index
}

// start serves on a free loopback port until the test ends.
func start(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	ctx, stop := context.WithCancel(context.Background())
	index, ended := testIndex(t), make(chan error)
	go func() { ended <- Serve(ctx, listener, index) }()
	t.Cleanup(func() {
		stop()
		check(t, <-ended)
	})
	return "http://" + listener.Addr().String()
}

type call struct {
	path, body string
	header     map[string]string
	status     int
	want       string
}

func (c call) expect(t *testing.T, site string) {
	t.Helper()
	method := http.MethodGet
	if c.body != "" {
		method = http.MethodPost
	}
	r, err := http.NewRequest(method, site+c.path, struct{ io.Reader }{strings.NewReader(c.body)}) // of unknown length
	check(t, err)
	for name, value := range c.header {
		r.Header.Set(name, value)
	}
	r.Host = c.header["Host"]
	response, err := http.DefaultClient.Do(r)
	check(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	check(t, err)
	if response.StatusCode != c.status || !strings.Contains(string(answer), c.want) || bytes.Contains(answer, []byte(".xml")) {
		t.Errorf("%s: got %d %.300s\nwant %d %s, and no file name", c.path, response.StatusCode, answer, c.status, c.want)
	}
}

func TestCalls(t *testing.T) {
	site, model := start(t), lessonModel(t, "p53-pulses")
	var form bytes.Buffer
	parts := multipart.NewWriter(&form)
	file, err := parts.CreateFormFile("second", "mine.xml")
	check(t, err)
	_, err = io.WriteString(file, model)
	check(t, err)
	check(t, parts.Close())
	const original = "/semanticSBML/annotate/"
	for _, c := range []call{
		{original + "search.json?q=glukose&precision=0.8&full_info=1", "", nil, 200,
			`{"result":[{"name":"glucose","uri":"urn:miriam:chebi:CHEBI%3A17234","hyperlink":"https://identifiers.org/chebi/CHEBI:17234"}]}`},
		{original + "search.json?q=glukose&precision=1", "", nil, 200, `{"result":[]}`},
		{original + "search.json?q=a&precision=NaN", "", nil, 400, "precision must be a number from 0 to 1"},
		{original + "search.json", "", nil, 400, "a name must have"},
		{original + "name?urn=urn:miriam:obo.chebi:CHEBI%253A15422", "", nil, 200, "ATP"},
		{original + "name?urn=urn:miriam:obo.go:GO:1", "", nil, 404, "no name"},
		{original + "imported_resources.json", "", nil, 200, `{"result":["chebi","go","uniprot"]}`},
		{original + "linked_resources.json", "", nil, 200, `{"result":["ec-code"]}`},
		{"/api/search?terms=TP53,MDM2", "", nil, 200, `"hits":[{"model":"p53-pulses"`},
		{"/api/search", "terms=ERK2&measure=cosine", nil, 200, `"hits":[{"model":"erk-cascade"`},
		{"/api/search?top=1", model, nil, 200, `"hits":[{"model":"p53-pulses"`},
		{"/api/search?model=glycolisis", "", nil, 404, `did you mean \"glycolysis\"`},
		{"/api/search?model=serve.go", "", nil, 404, "unknown model"},
		{"/api/search?model=odd&measure=x", "", nil, 400, "unknown measure"},
		{"/api/search", "<html></html>", nil, 400, "not SBML"},
		{"/api/align?first=p53-pulses&second=mitotic-arrest", "", nil, 200, `"name":"p53"},"second":{"kind":"species","id":"TP53"`},
		{"/api/align?first=p53-pulses", form.String(), map[string]string{"Content-Type": parts.FormDataContentType()}, 200, `"second":"mine"`},
		{"/api/align?first=odd", "", nil, 400, "second is missing"},
		{"/api/search", strings.Repeat(" ", maxUpload+1), nil, 413, "limit of 64 MB"},
		{"/", "carried=mine/%", nil, 400, `id="error"`},
		{"/", "carried=mine/!", nil, 400, "upload it again"},
		{"/", "", map[string]string{"Host": "models.example"}, 403, "only as localhost"},
		{"/api/search", model, map[string]string{"Sec-Fetch-Site": "cross-site"}, 403, ""},
	} {
		c.expect(t, site)
	}
}

func FuzzRequests(f *testing.F) {
	f.Add("model=odd&measure=pref-dd-L2&top=2", "", "")
	f.Add("second=odd", "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=\"first\"\r\n\r\nodd\r\n--b--\r\n")
	f.Add("q=<b>&precision=0", "", "terms=<b>")
	s := &server{index: testIndex(f)}
	f.Fuzz(func(t *testing.T, query, kind, body string) {
		r, w := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)), httptest.NewRecorder()
		r.URL.RawQuery = query
		r.Header.Set("Content-Type", kind)
		s.page(w, r)
		if !strings.HasSuffix(strings.TrimSpace(w.Body.String()), "</html>") || strings.Contains(w.Body.String(), "<b>") {
			t.Errorf("the page is cut short, or holds the request's markup:\n%s", w.Body)
		}
	})
}

package workbench_test

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/host/workbench"
)

func TestItListensOnLoopbackOnly(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "127.0.0.1"} {
		if _, err := workbench.Listen(workbench.Request{Target: t.TempDir(), Listen: address}); !errors.Is(err, workbench.ErrNotLoopback) {
			t.Errorf("%s gives %v", address, err)
		}
	}
	clitest.Fails(t, 2, "only on this machine", "open", "--no-browser", "--listen", ":0")
}

func TestOnlyThePageIsLetIn(t *testing.T) {
	b := start(t, "")
	page, err := url.Parse(b.Address())
	must(t, err)
	own, ticket := "http://"+page.Host, b.Ticket()
	for _, c := range []struct {
		address, host, origin string
		want                  int
	}{
		{b.Address(), "", "", 200},
		{b.Address() + "workbench.js", "localhost:" + page.Port(), "", 200},
		{b.Address(), "", own, 200},
		{ticket, "", "", 200},
		{ticket, "", "", 403},
		{own + "/", "", "", 403},
		{own + "/workbench.js", "", "", 403},
		{strings.TrimSuffix(b.Address(), "/") + "x/", "", "", 403},
		{b.Address(), "site.example:" + page.Port(), "", 403},
		{b.Address(), "", "http://site.example", 403},
		{b.Address(), "", "http://127.0.0.1:1", 403},
		{b.Address(), "", "null", 403},
		{b.Address() + "quit", "", "", 405},
		{b.Address() + "report?run=..", "", "", 404},
	} {
		request, err := http.NewRequest(http.MethodGet, c.address, nil)
		must(t, err)
		request.Host = c.host
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		must(t, response.Body.Close())
		if response.StatusCode != c.want {
			t.Errorf("%+v gets %d", c, response.StatusCode)
		}
	}
}

func TestNothingOutsideTheFolderIsReached(t *testing.T) {
	b := start(t, "")
	parent := filepath.Dir(b.Folder())
	clitest.Write(t, parent, "hidden.csv", "id,hidden,outcome\na,1,2\nb,2,3\n")
	clitest.Write(t, parent, "hidden.xml", decay)
	clitest.Write(t, parent, "hidden.js", tumour)
	b.write("t.csv", "id,dose,outcome\na,1,2\nb,2,3\n")
	must(t, os.MkdirAll(filepath.Join(b.Folder(), "deep", "er"), 0o700))
	for link, target := range map[string]string{"up": "..", "link.json": "../secret.json", "dangling.js": "../new.js", "in": "deep/er", "deep/objects": "../..", "first": ".."} {
		if err := os.Symlink(target, filepath.Join(b.Folder(), link)); err != nil {
			t.Skip(err)
		}
	}
	script := func(source string) string {
		return `{"study": "study.js", "drafts": {"study.js": ` + quoted(source) + `}}`
	}
	importing := func(path string) string {
		return script(`import s from "` + path + `"; throw new Error(s.word); export default 1`)
	}
	for _, c := range [][2]string{
		{"explore", importing("../secret.json")},
		{"explore", importing("./link.json")},
		{"explore", importing("./up/secret.json")},
		{"explore", script(`import { sbml } from "simkern"; export default { model: sbml("up/hidden.xml") }`)},
		{"explore", script(`import { boolnet } from "simkern"; export default { model: boolnet(` + quoted(filepath.Join(parent, "secret.json")) + `) }`)},
		{"explore", `{"study": "../hidden.js"}`},
		{"explore", `{"study": "study.js", "values": {"similarity": "up/hidden.js"}}`},
		{"explore", `{"study": "study.js", "data": {"tables": ["in/../up/hidden.csv"]}}`},
		{"explore", `{"study": "study.js", "data": {"tables": ["t.csv"], "series": ["up/hidden.csv#1"]}}`},
		{"sweep", `{"settings": {"study": "study.js"}, "key": "similarity", "values": ["../hidden.js"], "seeds": 1}`},
		{"new", `{"from": "up/hidden.xml"}`},
		{"plugin", `"up/study.js"`},
		{"save", `{"name": "dangling.js", "text": "x", "replace": true}`},
		{"upload?replace&name=../new.js", "x"},
		{"run", `{"settings": {"study": "study.js"}, "out": "up/new.run"}`},
		{"run", `{"settings": {"study": "study.js"}, "out": "deep", "replace": true}`},
		{"predict", `{"run": "up", "out": "p.csv"}`},
	} {
		if got := post[any](b, c[0], c[1]).text; !strings.Contains(got, "outside the workbench's folder") {
			t.Errorf("%s %s gives %s", c[0], c[1], got)
		}
	}
	if entries, _ := os.ReadDir(parent); len(entries) != 5 {
		t.Errorf("the folder's parent now holds %v", entries)
	}
}

func TestNoProgramIsStarted(t *testing.T) {
	b := start(t, "")
	b.write("model.r.u", "cat(1)")
	b.write("outer.js", `import { external } from "simkern"; export default { model: external({ template: "model.r.u" }) }`)
	for study, want := range map[string]string{"outer.js": "--allow-external", "model.r.u": "is not a study"} {
		if got := post[explored](b, "explore", `{"study": "`+study+`"}`).Answer.Problem.Message; !strings.Contains(got, want) {
			t.Errorf("%s gives %q", study, got)
		}
	}
}

func TestNoFileIsReplacedUnasked(t *testing.T) {
	b := start(t, "")
	stamp := post[explored](b, "explore", `{"study": "study.js"}`).Outline.Files[0].Stamp
	const theirs = "// from another editor\r\n"
	b.write("study.js", theirs)
	save := `{"name": "study.js", "text": "// mine\n", "stamp": "` + stamp + `"`
	for _, c := range [][2]string{
		{"save", save + "}"},
		{"upload?name=study.js", "other"},
		{"run", `{"settings": {"study": "network"}, "out": "study.js"}`},
		{"predict", `{"run": "study.run", "out": "study.js"}`},
	} {
		if got := post[any](b, c[0], c[1]); !got.Problem.Taken || b.read("study.js") != theirs {
			t.Errorf("%s gives %s", c[0], got.text)
		}
	}
	if got := post[any](b, "predict", `{"data": {"tables": ["study.js"]}, "out": "./study.js", "replace": true}`); !strings.Contains(got.text, "the table to predict") {
		t.Errorf("predicting into the table itself gives %s", got.text)
	}
	if got := post[string](b, "upload?name=study.js", theirs); got.Answer != "study.js" {
		t.Errorf("bringing the very same file gives %s", got.text)
	}
	if got := post[string](b, "new", `{}`).Answer; got != "study-2.js" {
		t.Errorf("a new study is named %q", got)
	}
	post[any](b, "save", save+`, "replace": true}`)
	if got := b.read("study.js"); got != "// mine\r\n" {
		t.Errorf("the file is now %q", got)
	}
}

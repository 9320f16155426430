package workbench_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/host/workbench"
)

func TestMain(m *testing.M) { clitest.Main(m) }

const tumour = `import { ode } from "simkern";
export default ({ noise = 0.2 }) => ({
  model: ode({
    states: { drug: "dose", tumour: 1 },
    params: { dose: 1, clear: 0.3, grow: 0.1, kill: 0.4 },
    rates: { drug: "-clear * drug", tumour: "(grow - kill * drug) * tumour" },
    time: [0, 20],
  }),
  samples: 24,
  trials: 6,
  sim0: { set: { dose: "$uniform(0.5, 2, name='dose')$" }, outcome: (run) => (run.end.tumour < 1.4 ? "responds" : "grows") },
  sim1: { set: { clear: "clear * $lognormal(0, " + noise + ")$" }, observe: ["drug", "tumour"] },
});
`

// decay is an SBML model in which A turns into B.
const decay = `<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4"><model id="m">
<listOfCompartments><compartment id="cell" size="1"/></listOfCompartments>
<listOfSpecies><species id="A" compartment="cell" initialAmount="1"/><species id="B" compartment="cell" initialAmount="0"/></listOfSpecies>
<listOfParameters><parameter id="rate" name="how fast" value="0.01"/></listOfParameters>
<listOfReactions><reaction id="r" reversible="false">
<listOfReactants><speciesReference species="A"/></listOfReactants><listOfProducts><speciesReference species="B"/></listOfProducts>
<kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML"><apply><times/><ci>rate</ci><ci>A</ci></apply></math></kineticLaw>
</reaction></listOfReactions></model></sbml>`

// markup would make an element, or end a quoted word, wherever it was not kept as text.
const markup = `<img src=x onerror=alert(1)>'`

// cultures is a table for decay, whose last rows have no outcome. No column is named after an input.
func cultures() string {
	table := "id,enzyme level,plate," + markup + ",strain,left\n"
	for i := range 22 {
		level, left := 0.2+0.13*float64(i*7%22), ""
		if i < 20 {
			left = fmt.Sprintf("%.3f", 1/(1+level*level))
		}
		table += fmt.Sprintf("%sc%d,%.2f,%d,%d,%s,%s\n", markup, i, level, i%3, i*5%7, []string{"wild's", "mutant"}[i%2], left)
	}
	return table
}

// bench is a workbench that serves until the test ends. Its folder has study.js, and lies beside secret.json.
type bench struct {
	*workbench.Server
	t *testing.T
}

func start(t *testing.T, target string) bench {
	t.Helper()
	parent := t.TempDir()
	clitest.Write(t, parent, "secret.json", `{"word": "hidden"}`)
	folder := filepath.Join(parent, "own")
	must(t, os.Mkdir(folder, 0o700))
	clitest.Write(t, folder, "study.js", tumour)
	server, err := workbench.Listen(workbench.Request{Target: filepath.Join(folder, target), Listen: "0"})
	must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- server.Serve(ctx) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		stop()
		must(t, <-done)
	})
	return bench{server, t}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b bench) write(name, content string) { clitest.Write(b.t, b.Folder(), name, content) }

func (b bench) read(name string) string { return clitest.Read(b.t, filepath.Join(b.Folder(), name)) }

type problem struct {
	Message, File string
	Line          int
	Taken, Gone   bool
}

// reply has all the events of a call, and their text.
type reply[Answer any] struct {
	Outline struct {
		Command string
		Files   []struct{ Name, Stamp, Text string }
		Study   struct{ Controls []struct{ Key, Value string } }
	}
	Answer  Answer
	Problem problem
	text    string
}

func post[Answer any](b bench, path, body string) (r reply[Answer]) {
	b.t.Helper()
	response, err := http.Post(b.Address()+path, "application/json", strings.NewReader(body))
	must(b.t, err)
	defer response.Body.Close()
	lines, err := io.ReadAll(response.Body)
	must(b.t, err)
	for line := range bytes.Lines(lines) {
		must(b.t, json.Unmarshal(line, &r))
	}
	r.text = string(lines)
	return r
}

type explored struct {
	ID      int
	Problem problem
	Summary struct{ Features []string }
	Inputs  []struct{ Key, Value string }
	Printed []string
}

func quoted(words string) string {
	written, _ := json.Marshal(words) // text always encodes
	return string(written)
}

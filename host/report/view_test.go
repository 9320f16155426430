package report_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/simkern/simkern/host/report"
	"github.com/simkern/simkern/host/report/figure"
	operations "github.com/simkern/simkern/host/simkern"
)

func explore(t testing.TB, study string) *operations.Exploration {
	t.Helper()
	e, err := operations.Explore(t.Context(), operations.SimulateRequest{Study: study, Seed: 1, Samples: 60, Trials: 12}, operations.Observer{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// drawAll draws what the workbench shows after each change.
func drawAll(t testing.TB, e *operations.Exploration) map[string][]byte {
	t.Helper()
	v, err := report.NewView(t.Context(), e.Dataset, e.Survey, e.Runs)
	if err != nil {
		t.Fatal(err)
	}
	drawn := map[string][]byte{"kernel": v.Kernel().SVG(), "map": v.Map().SVG()}
	keep := func(name string) func(*figure.Figure, error) {
		return func(f *figure.Figure, err error) {
			if err != nil {
				t.Fatal(err)
			}
			drawn[name] = f.SVG()
		}
	}
	keep("curves")(v.Curves(""))
	keep("sample")(v.Sample(3, ""))
	keep("pair")(v.Pair(3, 4, ""))
	return drawn
}

// checkSVG parses a picture, and keeps it where screenshots are asked for.
func checkSVG(t *testing.T, name string, svg []byte) {
	t.Helper()
	if folder := os.Getenv("SIMKERN_SCREENSHOTS"); folder != "" {
		if err := os.WriteFile(filepath.Join(folder, name+".svg"), svg, 0o600); err != nil {
			t.Error(err)
		}
	}
	if bytes.Contains(svg, []byte(" style=")) || bytes.Contains(svg, []byte(" id=")) {
		t.Errorf("%s cannot stand in a strict page", name)
	}
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
}

func TestAViewLinksEverySampleOfEachKindOfStudy(t *testing.T) {
	rowNumbers, number := regexp.MustCompile(`data-rows?="([\d ]+)"`), regexp.MustCompile(`\d+`)
	for _, study := range []string{"flowering", "radiation", "boolean", "network"} {
		for name, svg := range drawAll(t, explore(t, study)) {
			checkSVG(t, study+"-"+name, svg)
			var rows []string
			for _, match := range rowNumbers.FindAllSubmatch(svg, -1) {
				rows = append(rows, number.FindAllString(string(match[1]), -1)...)
			}
			slices.Sort(rows)
			if name != "sample" && name != "pair" && (len(rows) != 60 || len(slices.Compact(rows)) != 60) {
				t.Errorf("%s: the %s names the rows %v", study, name, rows)
			}
		}
	}
}

func BenchmarkView(b *testing.B) {
	e := explore(b, "flowering")
	for b.Loop() {
		drawAll(b, e)
	}
}

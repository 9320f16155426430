package kinetics_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/models/sbml/kinetics"
	"github.com/simkern/simkern/solvers/reftest"
)

// TestSuite runs both files of each time-course case of the SBML Test Suite.
func TestSuite(t *testing.T) {
	files := fstest.MapFS{}
	for name, data := range reftest.Archive(t, "sbml-suite/cases.tar.gz") {
		files[name] = &fstest.MapFile{Data: data}
	}
	passed := 0
	for _, row := range strings.Split(strings.TrimSpace(string(reftest.Read(t, "sbml-suite/index.tsv"))), "\n")[1:] {
		cells := strings.Split(row, "\t")
		stem, group, ok := cells[0]+"/"+cells[0], cells[1], true
		for _, version := range slices.DeleteFunc(cells[2:4], func(cell string) bool { return !strings.HasPrefix(cell, "l") }) {
			err := runCase(t, files, stem, version)
			refused := err != nil && (group == "delay" || group == "fast" || group == "comp") &&
				(strings.Contains(err.Error(), "the delay function") || strings.Contains(err.Error(), "fast reactions"))
			ok = ok && err == nil
			if err != nil && !refused {
				t.Errorf("%s %s (%s): %v", cells[0], version, group, err)
			}
		}
		if ok {
			passed++
		}
	}
	t.Logf("%d cases pass", passed)
	if passed < 1130 {
		t.Error("too many cases are refused")
	}
}

func runCase(t *testing.T, files fstest.MapFS, stem, version string) error {
	settings := map[string][]string{}
	for line := range strings.Lines(string(files[stem+"-settings.txt"].Data)) {
		key, value, _ := strings.Cut(line, ":")
		settings[key] = strings.Fields(strings.ReplaceAll(value, ",", " "))
	}
	setting := func(key string) float64 { return number(t, settings[key][0]) }
	doc, err := sbml.Read(files, stem+"-sbml-"+version+".xml")
	if err != nil {
		return err
	}
	model, err := kinetics.New(doc, setting("duration"))
	if err != nil {
		return err
	}
	request := models.Request{Curves: true, TimeCount: int(setting("steps")) + 1, Accuracy: precise}
	for _, name := range settings["variables"] {
		switch {
		case slices.Contains(settings["amount"], name):
			request.Observe = append(request.Observe, kinetics.Amount(doc, name))
		case slices.Contains(settings["concentration"], name):
			request.Observe = append(request.Observe, kinetics.Concentration(doc, name))
		default:
			request.Observe = append(request.Observe, equations.Named(name))
		}
	}
	curves, err := simulate(t, model, request)
	if err != nil {
		return err
	}
	rows := strings.Split(strings.TrimSpace(string(files[stem+"-results.csv"].Data)), "\n")[1:]
	for k, row := range rows {
		cells := strings.Split(row, ",")
		for e, name := range settings["variables"] {
			got, want := curves[e*request.TimeCount+k], number(t, cells[e+1])
			near := !math.IsInf(want, 0) && math.Abs(got-want) <= setting("absolute")+setting("relative")*math.Abs(want)
			if !near && got != want && (!math.IsNaN(got) || !math.IsNaN(want)) {
				return fmt.Errorf("WRONG: %s at %s is %g, want %g", name, cells[0], got, want)
			}
		}
	}
	return nil
}

func number(t *testing.T, text string) float64 {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func simulate(t testing.TB, model models.Model, request models.Request, inputs ...float64) ([]float64, error) {
	simulator, err := model.Prepare(request)
	if err != nil {
		return nil, err
	}
	results := make([]models.Result, 1)
	if err := simulator.NewRunner().Run(t.Context(), models.Batch{Inputs: inputs}, results); err != nil {
		return nil, err
	}
	return results[0].Curves, results[0].Failure
}

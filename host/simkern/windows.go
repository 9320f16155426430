package simkern

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/async"
	"github.com/simkern/simkern/models/logic"
	"github.com/simkern/simkern/models/maboss"
	"github.com/simkern/simkern/models/paper/cohen"
	"github.com/simkern/simkern/solvers/filekind"
	"github.com/simkern/simkern/solvers/random"
	"github.com/simkern/simkern/solvers/text"
)

// isLogicalFile reports whether a path is that of a logical model.
func isLogicalFile(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".bnd", ".bnet", ".bn", ".txt", ".net", ".ginml", ".zginml", ".sif":
		return true
	case ".xml", ".sbml":
		data, _ := os.ReadFile(path) // the real reader reports any fault
		return bytes.Contains(data, []byte("listOfQualitativeSpecies"))
	}
	return false
}

func openMaBoSS(path string, configs []string) (*maboss.Model, error) {
	return maboss.Open(func(path string) (maboss.File, error) {
		data, err := os.ReadFile(path)
		return maboss.File{Name: path, Data: data}, err
	}, path, configs)
}

// openRules reads a logical model in any format. configs are for MaBoSS's.
func openRules(path string, configs []string) (*logic.Model, error) {
	if namesBuiltIn(path, "boolean") {
		return cohen.New("full")
	}
	if err := filekind.Check(path, filekind.Logical, filekind.SBML, filekind.Table); err != nil { // BoolNet's rules are a table
		return nil, err
	}
	if maboss.IsNetwork(path) {
		files, err := openMaBoSS(path, configs)
		if err != nil {
			return nil, err
		}
		return logic.FromMaBoSS(files)
	}
	if configs != nil {
		return nil, badRequest("--config is for MaBoSS's .bnd files")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var folder fs.FS
	if root, err := os.OpenRoot(filepath.Dir(path)); err == nil { // only imports need it
		defer root.Close()
		folder = root.FS()
	}
	return logic.LoadIn(folder, path, data)
}

// loadAsync also fills in the runs and the steps, where the request leaves them to the file.
func (r *CourseRequest) loadAsync(observer Observer) (*async.Model, error) {
	if maboss.IsNetwork(r.Model) {
		files, err := openMaBoSS(r.Model, r.Configs)
		if err != nil {
			return nil, err
		}
		for _, warning := range files.Warnings {
			observer.Note(warning)
		}
		r.Runs = cmp.Or(r.Runs, files.Runs)
		return async.FromMaBoSS(files), nil
	}
	r.Steps, r.Runs = cmp.Or(r.Steps, DefaultSteps), cmp.Or(r.Runs, DefaultRuns)
	rules, err := openRules(r.Model, r.Configs)
	if err != nil {
		return nil, err
	}
	for _, warning := range rules.Warnings {
		observer.Note(warning)
	}
	return async.FromRules(rules)
}

// windowMeans is the ensemble of a logical model's file. Each row is a mean over a window of time.
func (r *CourseRequest) windowMeans(ctx context.Context, observer Observer) (*Ensemble, error) {
	if len(r.Options) > 0 || len(r.Amounts) > 0 || len(r.Concentrations) > 0 {
		return nil, badRequest("--option, --amounts and --concentrations do not apply to a logical model")
	}
	model, err := r.loadAsync(observer)
	if err == nil && r.End > 0 {
		model, err = model.Until(r.End)
	}
	if err != nil {
		return nil, err
	}
	request := async.WindowRequest{Count: r.Steps, Runs: r.Runs, Workers: r.Workers, Key: random.Key(r.Seed).Name("windows")}
	inputs, nodes := models.InputNames(model), model.States()
	for _, name := range slices.Sorted(maps.Keys(r.Set)) {
		input := slices.Index(inputs, name)
		if input < 0 {
			return nil, fmt.Errorf("--set: %w", text.Unknown("input", name, inputs))
		}
		request.Varied, request.Values = append(request.Varied, input), append(request.Values, r.Set[name])
	}
	e := &Ensemble{Title: filepath.Base(r.Model), Runs: r.Runs, names: nodes}
	if len(r.Columns) > 0 {
		e.names = slices.DeleteFunc(slices.Clone(r.Columns), func(name string) bool { return name == "time" && !slices.Contains(nodes, name) })
	}
	places := text.Places(nodes)
	for _, name := range e.names {
		if _, known := places[name]; !known {
			return nil, fmt.Errorf("--columns: %w", text.Unknown("node", name, nodes))
		}
	}
	advance, finish := observer.Begin("runs", r.Runs)
	defer finish()
	request.Advance = advance
	windows, err := model.Windows(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Model, err)
	}
	e.Times, e.lowest = windows.Times, make([]float64, len(e.names))
	for _, name := range e.names {
		node := places[name]
		e.Curves = append(e.Curves, Curve{name + "-mean", windows.Means[node]}, Curve{name + "-sd", windows.Deviations[node]})
	}
	return e, nil
}

package simkern

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/simkern/simkern/host/intake"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/async"
	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/models/sbml/kinetics"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/filekind"
	"github.com/simkern/simkern/solvers/random"
	"github.com/simkern/simkern/solvers/text"
)

// DefaultSteps is the number of intervals in a time course unless a request says.
const DefaultSteps = 100

// CourseRequest asks for one run of a model, at its own values but for those in Set.
type CourseRequest struct {
	// Model is an SBML file, a study file or a built-in study.
	Model   string
	Options map[string]string
	Scripts Scripts
	Set     map[string]float64
	// Data has a study's samples, and Row is the id of the sample or subject to follow.
	Data    intake.Data
	Row     string
	Workers int
	// Stochastic takes the reactions of an SBML file as random events. Runs is the size of an ensemble.
	Stochastic bool
	Runs, Seed int
	// Configs are the .cfg files of a MaBoSS model, in place of the one beside it.
	Configs []string

	// End is the last time, and Steps the number of intervals before it.
	End      float64
	Steps    int
	Accuracy models.Accuracy
	// Columns are the names to record. Amounts and Concentrations say how to give some species.
	Columns, Amounts, Concentrations []string
}

// TimeCourse simulates a model once, for one sample if the request names a row.
func TimeCourse(ctx context.Context, request CourseRequest, observer Observer) (whole *Course, err error) {
	err = request.follow(ctx, false, observer, func(course *Course) error {
		whole = course
		return nil
	})
	return whole, err
}

// StreamCourse is [TimeCourse] for a course of any length. It gives use one stretch of time after another.
func StreamCourse(ctx context.Context, request CourseRequest, observer Observer, use func(*Course) error) error {
	return request.follow(ctx, true, observer, use)
}

func (r *CourseRequest) follow(ctx context.Context, inPieces bool, observer Observer, use func(*Course) error) error {
	r.Steps = cmp.Or(r.Steps, DefaultSteps)
	remarked := false
	deliver := func(course *Course) error {
		remarked = remarked || course.remark(observer)
		return use(course)
	}
	if r.Row != "" {
		course, err := r.sampleCourse(ctx, observer)
		if err != nil {
			return err
		}
		return deliver(course)
	}
	if err := checkData(r.Data); err != nil {
		return err
	}
	model, doc, err := r.load(observer)
	if err != nil {
		return err
	}
	pieces, err := r.pieces(model, doc, inPieces)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Model, err)
	}
	advance, finish := observer.Begin("simulate", len(pieces))
	defer finish()
	for _, times := range pieces {
		course, err := r.simulate(ctx, model, doc, times)
		if err != nil {
			return fmt.Errorf("%s: %w", r.Model, err)
		}
		if err := deliver(course); err != nil {
			return err
		}
		advance(1)
	}
	return nil
}

const defaultSBMLEnd = 100

// load also returns the document, if the model is an SBML file.
func (r *CourseRequest) load(observer Observer) (models.Model, *sbml.Model, error) {
	if namesStudy(r.Model) {
		model, err := r.loadStudy(observer)
		return model, nil, err
	}
	if len(r.Options) > 0 {
		return nil, nil, badRequest("--option is for studies; change an SBML file's values with --set")
	}
	if err := filekind.Check(r.Model, filekind.SBML); err != nil {
		return nil, nil, err
	}
	doc, err := sbml.ReadFile(r.Model)
	if err != nil {
		return nil, nil, err
	}
	for i, parameter := range doc.Parameters {
		if value, given := r.Set[parameter.ID]; given && parameter.Value == nil {
			doc.Parameters[i].Value = &value // without which the model would be refused
		}
	}
	build := kinetics.NewWith
	if r.Stochastic || r.Runs > 0 {
		build = kinetics.NewStochastic
	}
	model, err := build(doc, cmp.Or(r.End, defaultSBMLEnd), equations.Interventions{})
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range kinetics.Warnings(doc) {
		observer.Note(warning)
	}
	return model, doc, nil
}

// namesStudy takes a bare word that is no file for a study, so that a misspelt one is told as such.
func namesStudy(name string) bool {
	_, err := os.Stat(name)
	return script.IsScript(name) || slices.Contains(scripts.Names("studies"), name) || err != nil && filepath.Ext(name) == ""
}

// loadStudy returns the study's main model, which is that of sim0 if the trials have another.
func (r *CourseRequest) loadStudy(observer Observer) (models.Model, error) {
	source, err := Load(r.Model, r.Options, r.Scripts)
	if err != nil {
		return nil, err
	}
	stage := cmp.Or(source.Sim0, source.Sim1)
	for _, warning := range stage.Warnings {
		observer.Note(warning)
	}
	if network, ok := stage.Model.(*async.Model); ok && r.End > 0 {
		return network.Until(r.End)
	}
	switch timed, hasTime := stage.Model.(*equations.Model); {
	case models.TraitsOf(stage.Model).Opaque:
		return nil, fmt.Errorf("%s: the model is a function or another program, which has no nominal inputs; run it with sim0", r.Model)
	case r.End == 0:
		return stage.Model, nil
	case hasTime:
		return timed.Until(r.End)
	}
	return nil, badRequest("--end is for models with time")
}

// prepare also returns the inputs of a run. If times is nil, they are the request's steps.
func (r *CourseRequest) prepare(model models.Model, doc *sbml.Model, times []float64) (models.Simulator, []float64, error) {
	var names []string
	for _, input := range model.Inputs() {
		names = append(names, input.Name)
	}
	observe, err := r.observed(doc, names)
	if err != nil {
		return nil, nil, err
	}
	request := models.Request{Curves: true, Observe: observe, Times: times, TimeCount: r.Steps + 1, Accuracy: r.Accuracy}
	var values []float64
	for _, name := range slices.Sorted(maps.Keys(r.Set)) {
		index := slices.Index(names, name)
		if index < 0 {
			return nil, nil, fmt.Errorf("--set: %w", text.Unknown("input", name, names))
		}
		request.Varied, values = append(request.Varied, index), append(values, r.Set[name])
	}
	simulator, err := model.Prepare(request)
	return simulator, values, err
}

func (r *CourseRequest) simulate(ctx context.Context, model models.Model, doc *sbml.Model, times []float64) (*Course, error) {
	simulator, values, err := r.prepare(model, doc, times)
	if err != nil {
		return nil, err
	}
	results := make([]models.Result, 1)
	batch := models.Batch{Inputs: values, Runs: []models.Run{{Key: r.runKey(0)}}}
	if err := simulator.NewRunner().Run(ctx, batch, results); err != nil {
		return nil, err
	}
	if results[0].Failure != nil {
		return nil, results[0].Failure
	}
	layout := simulator.Layout()
	return newCourse(filepath.Base(r.Model), layout.Entities, layout.Times, results[0].Curves), nil
}

// runKey names the random numbers of a stochastic model's runs, which count from 0.
func (r *CourseRequest) runKey(run int) random.Key {
	return random.Key(r.Seed).Name("course").Index(run)
}

// observed returns nil for the model's own choice of columns.
func (r *CourseRequest) observed(doc *sbml.Model, inputs []string) (quantities []models.Quantity, err error) {
	columns, measured := r.Columns, slices.Concat(r.Amounts, r.Concentrations)
	if len(measured) > 0 && doc == nil {
		return nil, badRequest("--amounts and --concentrations are for SBML files")
	}
	if len(columns) == 0 {
		columns = measured
	}
	for _, name := range r.Amounts {
		if slices.Contains(r.Concentrations, name) {
			return nil, badRequest("%s cannot be in both --amounts and --concentrations", name)
		}
	}
	for _, name := range measured {
		if !slices.Contains(columns, name) {
			return nil, badRequest("%s is in --amounts or --concentrations, but not in --columns", name)
		}
	}
	for _, name := range columns {
		switch {
		case slices.Contains(r.Amounts, name):
			quantities = append(quantities, kinetics.Amount(doc, name))
		case slices.Contains(r.Concentrations, name):
			quantities = append(quantities, kinetics.Concentration(doc, name))
		case name != "time" || slices.Contains(inputs, name) || hasRuleFor(doc, name): // time is always the first column
			quantities = append(quantities, equations.Named(name))
		}
	}
	return quantities, nil
}

func hasRuleFor(doc *sbml.Model, name string) bool {
	return doc != nil && slices.ContainsFunc(doc.Rules, func(rule sbml.Rule) bool { return rule.Variable == name })
}

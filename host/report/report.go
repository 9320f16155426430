// Package report turns a run folder into one HTML page that needs no other file and
// no network. It fits nothing: it shows what the study, learn and compare have stored.
// A [View] gives the same figures one by one.
package report

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/simkern/simkern/host/comparefile"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/learn/compare"
	"github.com/simkern/simkern/solvers/text"
)

// Write makes the report in a locked folder. model is that of its trials, or nil.
func Write(ctx context.Context, folder *runfolder.Folder, model models.Model, workers int) error {
	r, err := gather(ctx, folder)
	if err != nil {
		return err
	}
	for _, add := range []func(){
		r.addFurtherOutcomes, r.addLearningCurve, r.addPredictions, r.addFeatures, r.addSignals, r.addParameters, r.addComparison,
		r.addKernel, r.addMap, r.addResponses, func() { r.addModel(ctx, model) }, r.addConvergence, r.addTrouble,
	} {
		add()
	}
	files, err := r.render(ctx, workers)
	if err != nil {
		return err
	}
	return folder.Write(files...)
}

// report is a page with all that it is made from.
type report struct {
	page
	*View
	manifest *runfolder.Manifest
	sim0     study.Tally
	curves   []compare.Curve
	examples *responses
}

func gather(ctx context.Context, folder *runfolder.Folder) (r *report, err error) {
	_, labels, err := folder.Samples()
	if err != nil {
		return nil, err
	}
	r = &report{manifest: &folder.Manifest, sim0: labels.Tally}
	if saved := folder.Learner(learn.Revision); saved != nil {
		if r.Assessment, err = learn.DecodeAssessment(saved); err != nil {
			return nil, err
		}
	}
	if r.View, err = viewFolder(ctx, folder, r.Assessment); err != nil {
		return nil, err
	}
	r.introduceVerdict()
	if err := r.readComparison(folder); err != nil {
		return nil, err
	}
	r.Title, r.Facts = r.manifest.Study, r.facts()
	if tables := r.manifest.Claims[runfolder.Sim1].Data; tables != nil {
		r.Title, r.Facts = text.List(tables), slices.Insert(r.Facts, 0, "study: "+r.manifest.Study)
	}
	if failed := len(r.sim0.Failures) + len(r.survey.Failures); failed > 0 {
		r.Failed = text.Count(failed, "simulation run") + " failed, and the results are without them."
	}
	r.examples, err = r.readExamples()
	return r, err
}

// viewFolder takes the map from the assessment, unless that is nil.
func viewFolder(ctx context.Context, folder *runfolder.Folder, assessment *learn.Assessment) (*View, error) {
	data, err := folder.Dataset()
	if err != nil {
		return nil, err
	}
	survey, err := folder.Survey()
	if err != nil {
		return nil, err
	}
	runs, err := folder.Runs()
	if err != nil {
		return nil, err
	}
	if assessment == nil {
		return NewView(ctx, data, survey, runs)
	}
	return newView(data, survey, runs, assessment.Map), nil
}

func (r *report) introduceVerdict() {
	r.Measure = learn.NewTask(r.Outcomes).Measure()
	if r.Assessment != nil {
		r.Outcome = fmt.Sprintf("Predicting “%s”: %s.", r.Outcomes.Name, r.style.survey(r.knownOutcomes()))
	} else if err := r.Check(learn.LeastRows); err != nil {
		r.NoVerdict = fmt.Sprintf("simkern %v. To add outcomes, use simkern learn with --data.", err)
	} else {
		r.NoVerdict = "Nothing has been learned from these outcomes yet: run simkern learn."
	}
}

func (r *report) readComparison(folder *runfolder.Folder) error {
	if _, err := folder.Read(runfolder.ComparisonFile); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	scores, err := comparefile.Load(folder.Path(runfolder.ComparisonFile))
	r.curves = compare.Curves(scores)
	return err
}

func (r *report) facts() []string {
	facts := []string{text.Count(len(r.IDs), "sample")}
	if labelled := len(r.Outcomes.Labelled()); labelled < len(r.IDs) {
		facts[0] += fmt.Sprintf(", %d with an outcome", labelled)
	}
	facts = append(facts, text.Count(len(r.Features), "feature"), text.Count(r.manifest.Trials.Count, "trial"),
		"similarity: "+r.survey.Similarity, fmt.Sprint("seed ", r.manifest.Seed))
	options := r.manifest.Claims[runfolder.Sim1].Options
	for _, key := range slices.Sorted(maps.Keys(options)) {
		facts = append(facts, key+" = "+options[key])
	}
	return append(facts, r.manifest.Claims[runfolder.Sim1].Adjust.Words()...)
}

package starter_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/host/starter"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/learn"
)

// lessonRequest moves to a copy of a lesson.
func lessonRequest(t *testing.T, name string) (scripts.Guide, simkern.SimulateRequest) {
	t.Helper()
	t.Chdir(t.TempDir())
	guides, err := scripts.Guides()
	if err == nil {
		_, err = starter.Lesson(name, ".")
	}
	if err != nil {
		t.Fatal(err)
	}
	guide := guides[slices.IndexFunc(guides, func(guide scripts.Guide) bool { return guide.Name == name })]
	request := simkern.SimulateRequest{Study: guide.Study, Seed: 1}
	request.Data.Tables = guide.Data
	if guide.Outcome != "" {
		request.Data.Outcomes = []string{guide.Outcome}
	}
	return guide, request
}

func exploreWith(t *testing.T, request simkern.SimulateRequest, settings map[string]string) *simkern.Exploration {
	t.Helper()
	request, err := request.With(settings)
	if err != nil {
		t.Fatal(err)
	}
	explored, err := simkern.Explore(t.Context(), request, simkern.Observer{})
	if err != nil {
		t.Fatal(err)
	}
	return explored
}

// means are a lesson's scores over some seeds.
type means struct{ score, features, kernel, model float64 }

func (m means) gain() float64 { return m.score - m.features }

func overSeeds(t *testing.T, request simkern.SimulateRequest, settings map[string]string) (m means) {
	t.Helper()
	const seeds = 3
	for request.Seed = 1; request.Seed <= seeds; request.Seed++ {
		scores, err := learn.Scores(t.Context(), exploreWith(t, request, settings).Dataset, learn.Options{Seed: uint64(request.Seed)})
		if err != nil {
			t.Fatal(err)
		}
		m.score += scores.Score / seeds
		m.features += scores.WithoutKernel / seeds
		m.kernel += *scores.KernelAlone / seeds
		if scores.ModelAlone != nil {
			m.model += *scores.ModelAlone / seeds
		}
	}
	return m
}

func TestLessonsKeepTheirPromisesOverSeveralSeeds(t *testing.T) {
	own := map[string]means{}
	for _, c := range []struct {
		lesson, setting, promise string
		holds                    func(own, changed means) bool
	}{
		{"first", "samples=240", "the features catch up", func(own, many means) bool { return own.gain() > 0.1 && many.gain() < own.gain()/3 }},
		{"first", "kill=0", "a wrong model is no help", func(_, wrong means) bool { return wrong.gain() < 0.04 }},
		{"similarity", "similarity=shape.js", "shapes beat heights", func(own, shape means) bool { return 1-shape.kernel < (1-own.kernel)/2 }},
		{"noise", "noise=3", "noise ends the help", func(own, noisy means) bool { return own.gain() > 0.1 && noisy.gain() < own.gain()/2 }},
		{"genes", "clamp.FOS=0", "a bystander changes nothing", func(own, off means) bool { return own.gain() > 0.1 && off.kernel == own.kernel }},
		{"genes", "clamp.ERK=0", "a bottleneck matters", func(own, off means) bool { return off.kernel < own.kernel-0.2 }},
		{"dosing", "clearance=6", "learning mends the scale", func(own, wrong means) bool { return own.model > 0.9 && wrong.model < 0.1 && wrong.score > 0.9 }},
		{"dosing", "interval=24", "learning mends the schedule", func(_, wrong means) bool { return wrong.model < 0.4 && wrong.score > 0.9 }},
		{"spreadsheet", "kill=0", "the help comes from the model", func(own, wrong means) bool { return own.gain() > 0.08 && wrong.gain() < own.gain()/2 }},
		{"search", "k_attack=0", "the help comes from the pulses", func(own, cut means) bool { return own.gain() > 0.1 && cut.gain() < own.gain()/4 }},
	} {
		_, request := lessonRequest(t, c.lesson)
		if _, known := own[c.lesson]; !known {
			own[c.lesson] = overSeeds(t, request, nil)
		}
		key, value, _ := strings.Cut(c.setting, "=")
		if changed := overSeeds(t, request, map[string]string{key: value}); !c.holds(own[c.lesson], changed) {
			t.Errorf("%s does not show that %s: %+.3v, and with %s %+.3v", c.lesson, c.promise, own[c.lesson], c.setting, changed)
		}
	}
}

func TestEachStepOfAGuideRuns(t *testing.T) {
	guides, err := scripts.Guides()
	if err != nil || len(guides) != len(scripts.Names("lessons")) {
		t.Fatalf("%d guides: %v", len(guides), err)
	}
	for _, listed := range guides {
		guide, request := lessonRequest(t, listed.Name)
		for _, control := range guide.Controls {
			if _, err := request.With(map[string]string{control: "1"}); err != nil {
				t.Errorf("%s: %v", guide.Name, err)
			}
		}
		for _, step := range guide.Steps {
			if summary := exploreWith(t, request, step.Set).Summary; summary.Sim1.Failed > 0 || slices.Max(append(step.Pick, 0)) >= summary.Samples {
				t.Errorf("%s, %q: a run failed, or a picked row is absent", guide.Name, step.Title)
			}
			for i := 0; step.Sweep != nil && i < len(step.Sweep.Values); i++ {
				exploreWith(t, request, map[string]string{step.Sweep.Key: step.Sweep.Values[i]})
			}
		}
	}
}

// A guide's words about the two samples that it picks must be true of them.
func TestThePickedPairsAreAsTheGuidesSay(t *testing.T) {
	for lesson, want := range map[string]struct {
		differsIn string
		alike     bool
	}{"first": {"dose", true}, "similarity": {"amount", false}, "dosing": {"kidneys", false}} {
		guide, request := lessonRequest(t, lesson)
		pair := guide.Steps[slices.IndexFunc(guide.Steps, func(step scripts.Step) bool { return len(step.Pick) == 2 })].Pick
		explored := exploreWith(t, request, nil)
		data, closer := explored.Dataset, 0
		for row := range data.IDs {
			if data.Kernel.At(pair[0], row) > data.Kernel.At(pair[0], pair[1]) {
				closer++
			}
		}
		column, _ := explored.Samples.Table.Find(want.differsIn)
		ratio := column.Values[pair[0]] / column.Values[pair[1]]
		sameOutcome := data.Outcomes.Values[pair[0]] == data.Outcomes.Values[pair[1]]
		if (closer < len(data.IDs)/3) != want.alike || max(ratio, 1/ratio) < 1.8 || lesson != "dosing" && !sameOutcome {
			t.Errorf("%s: %d samples are closer, the %s differs by a factor of %.2g, same outcome: %v", lesson, closer, want.differsIn, ratio, sameOutcome)
		}
	}
}

func TestLessonsLeaveTheFilesThatTheyName(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, lesson := range append(scripts.Names("lessons"), "search") { // twice, as it writes a study
		result := clitest.OK(t, "lesson", lesson)
		for _, named := range regexp.MustCompile(`\S+\.(html|svg)`).FindAllString(result.Stdout, -1) {
			if _, err := os.Stat(filepath.FromSlash(named)); err != nil {
				t.Error(err)
			}
		}
	}
	clitest.Write(t, "first", "study.js", "export default changed")
	clitest.Fails(t, 1, "changed is not defined", "lesson", "first")
}

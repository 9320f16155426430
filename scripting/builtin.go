package scripting

import (
	"math"
	"path"
	"path/filepath"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/logic"
	"github.com/simkern/simkern/models/network"
	"github.com/simkern/simkern/models/paper/cohen"
	"github.com/simkern/simkern/models/paper/flowering"
	"github.com/simkern/simkern/models/paper/layers"
	"github.com/simkern/simkern/models/paper/radiation"
	"github.com/simkern/simkern/netflow"
	"github.com/simkern/simkern/solvers/filekind"
	"github.com/simkern/simkern/solvers/fingerprint"
)

// builtInModels are the members of `models`.
var builtInModels = []struct {
	name      string
	construct constructor
}{
	{"radiation", variants("variant", radiation.New, radiation.Revision, "published", "supplement")},
	{"flowering", variants("mutants", flowering.New, flowering.Revision, "published", "held")},
	{"cohen", variants("variant", cohen.New, cohen.Revision, "full", "reduced")},
	{"network", variants("variant", layers.New, layers.Revision, "supplement", "published")},
}

// variants constructs a built-in model that takes one choice, of which the first is the default.
func variants[M models.Model](key string, build func(string) (M, error), revision int, choices ...string) constructor {
	return func(_ *loader, arguments [2]value) ([]string, func() (*model, error)) {
		arguments[0].allow(key)
		choice := arguments[0].get(key).choice(choices...)
		return []string{choice}, func() (*model, error) {
			built, err := build(choice)
			return &model{Model: built, revision: revision}, err
		}
	}
}

// modelFile reads the file that a script names, relative to the study.
func (l *loader) modelFile(given value, wanted filekind.Kind, also ...filekind.Kind) (name string, content []byte) {
	given.require(given.isText(), "the path of a file")
	name = path.Clean(filepath.ToSlash(given.text()))
	given.check(filekind.Check(name, wanted, also...))
	content, err := l.bundle.Files.Read(name)
	given.check(err)
	return name, content
}

func booleanModel(l *loader, arguments [2]value) ([]string, func() (*model, error)) {
	name, content := l.modelFile(arguments[0], filekind.Logical, filekind.SBML, filekind.Table)
	built, err := logic.LoadIn(l.bundle.Files.Within(path.Dir(name)), l.bundle.Files.Path(name), content)
	arguments[0].check(err)
	built, draws, words := openGraph(built, arguments[1])
	words = append(words, string(content))
	for _, file := range built.Imported {
		words = append(words, string(file.Data))
	}
	return words, func() (*model, error) { return &model{Model: built, warnings: built.Warnings, uncertain: draws}, nil }
}

func flowModel(l *loader, arguments [2]value) ([]string, func() (*model, error)) {
	name, content := l.modelFile(arguments[0], filekind.Flow)
	arguments[1].allow("exits")
	exits := each(arguments[1].get("exits").items(), positiveCount)
	return []string{string(content), fingerprint.Numbers(exits...)}, func() (*model, error) {
		return asModel(network.Load(l.bundle.Files.Path(name), content, exits))
	}
}

func positiveCount(given value) int { return given.whole(1, math.MaxInt32, 1) }

func layeredModel(_ *loader, arguments [2]value) ([]string, func() (*model, error)) {
	given := arguments[0]
	given.allow("layers", "probability", "skip", "cost", "seed")
	layered := netflow.Layered{
		Layers: each(given.get("layers").items(), positiveCount), Probability: []float64{0.5}, Skip: 0.02, MostCost: 1,
		Seed: uint64(given.get("seed").whole(0, math.MaxInt32, 1)),
	}
	if probability := given.get("probability"); probability.isList() {
		layered.Probability = probability.numbers()
	} else if !probability.absent() {
		layered.Probability[0] = probability.number()
	}
	if skip := given.get("skip"); !skip.absent() {
		layered.Skip = skip.number()
	}
	if cost := given.get("cost"); !cost.absent() {
		ends := cost.numbers()
		cost.require(len(ends) == 2, "[least, most]")
		layered.LeastCost, layered.MostCost = ends[0], ends[1]
	}
	words := []string{
		fingerprint.Numbers(layered.Layers...), fingerprint.Numbers(layered.Probability...),
		fingerprint.Numbers(layered.Skip, layered.LeastCost, layered.MostCost, float64(layered.Seed)),
	}
	return words, func() (*model, error) { return asModel(network.Layered(layered)) }
}

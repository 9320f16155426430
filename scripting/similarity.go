package scripting

import (
	"slices"
	"strings"

	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripting/similarity"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/fingerprint"
	"github.com/simkern/simkern/solvers/text"
)

// Similarity is one that was chosen apart from a study.
type Similarity struct {
	study.Similarity
	// Files are those of its plugin, or nil if it is no plugin.
	Files *script.Files
}

// SimilarityNames lists all that can be chosen by name.
func SimilarityNames() []string {
	return append([]string{study.Match, study.Trajectory}, scripts.Names("plugins")...)
}

func (l *loader) similarity(given value) study.Similarity {
	switch {
	case given.absent():
		return study.Similarity{}
	case given.isText():
		named, err := NamedSimilarity(given.text(), l.host.Environment)
		given.check(err)
		return named.Similarity
	case given.isFunction():
		return scripted(*l.function(given), l.bundle.Essence(outsideSimilarity), l.codeIdentity(outsideSimilarity))
	}
	given.allow(study.Trajectory)
	given.get(study.Trajectory).allow("weights")
	listed := given.get(study.Trajectory).get("weights")
	weights := study.Weights{Where: listed.where()}
	if listed.isList() {
		weights.Values = listed.numbers()
	} else {
		weights.Names = listed.names()
		weights.Values = each(weights.Names, func(name string) float64 { return listed.get(name).number() })
	}
	listed.require(!slices.ContainsFunc(weights.Values, func(weight float64) bool { return weight < 0 || weight > 1 }), "weights from 0 to 1")
	identity := fingerprint.Of(study.Trajectory, fingerprint.Of(weights.Names...), fingerprint.Numbers(weights.Values...))
	return study.Similarity{Name: study.Trajectory, Weights: weights, ReadsCurves: true, Identity: identity}
}

func scripted(function script.Function, code, identity string) study.Similarity {
	return study.Similarity{
		Where: function.Where, Identity: identity,
		ReadsCurves: strings.Contains(code, "curves"), // a wrong yes only records more than is needed
		Fit: func(fitting study.Fitting) study.Measure {
			return similarity.New(function, fitting.Shape, fitting.Notify)
		},
	}
}

// NamedSimilarity is one of [SimilarityNames].
func NamedSimilarity(name string, environment script.Environment) (Similarity, error) {
	switch {
	case name == study.Match || name == study.Trajectory:
		return Similarity{Similarity: study.Similarity{Name: name, ReadsCurves: name == study.Trajectory, Identity: name}}, nil
	case !slices.Contains(SimilarityNames(), name):
		return Similarity{}, text.Unknown("similarity", name, SimilarityNames())
	}
	plugin, err := LoadPlugin(script.BuiltIn("plugins/"+name+".js"), environment)
	plugin.Name = name
	return plugin, err
}

// LoadPlugin reads a file whose default export is a similarity.
func LoadPlugin(files *script.Files, environment script.Environment) (Similarity, error) {
	function, err := script.LoadFunction(files, environment)
	if err != nil {
		return Similarity{}, err
	}
	code := function.Bundle.Essence(nil)
	return Similarity{scripted(function, code, fingerprint.Of(code)), files}, nil
}

// IsPlugin reports whether a file exports a function of two responses. A study that is a
// function has one argument, its options.
func IsPlugin(files *script.Files, host Host) (isPlugin bool) {
	bundle, err := script.Load(files)
	if err != nil {
		return false
	}
	runtime, err := bundle.Start(host.Environment, true)
	if err != nil {
		return false
	}
	err = runtime.Guard(func() error {
		exported := value{js: runtime.Export, runtime: runtime}
		isPlugin = exported.isFunction() && exported.get("length").js.ToFloat() >= 2
		return nil
	})
	return err == nil && isPlugin
}

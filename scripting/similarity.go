package scripting

import (
	"slices"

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
	// OptionKeys are the options that the plugin asks for, and Options those of them that were given.
	OptionKeys []string
	Options    map[string]string
	// Defaults are as in [Study].
	Defaults []Option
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
		named, err := NamedSimilarity(given.text(), nil, l.host.Environment)
		given.check(err)
		return named.Similarity
	case given.isFunction() || given.get("default").isFunction() || !given.get(similarity.Compare).absent():
		return l.ownSimilarity(given)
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

// NamedSimilarity is one of [SimilarityNames].
func NamedSimilarity(name string, options map[string]string, environment script.Environment) (Similarity, error) {
	switch {
	case name == study.Match || name == study.Trajectory:
		return Similarity{Similarity: study.Similarity{Name: name, ReadsCurves: name == study.Trajectory, Identity: name}}, nil
	case !slices.Contains(SimilarityNames(), name):
		return Similarity{}, text.Unknown("similarity", name, SimilarityNames())
	}
	plugin, err := LoadPlugin(script.BuiltIn("plugins/"+name+".js"), options, environment)
	plugin.Name = name
	return plugin, err
}

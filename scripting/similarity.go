package scripting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/text"
)

// The similarities that are not scripts.
const (
	Match      = "match"
	Trajectory = "trajectory"
)

// SimilarityNames lists all that can be chosen by name.
func SimilarityNames() []string {
	return append([]string{Match, Trajectory}, scripts.Names("plugins")...)
}

func (l *loader) similarity(given value) Similarity {
	switch {
	case given.absent():
		return Similarity{}
	case given.isText():
		similarity, err := NamedSimilarity(given.text(), l.host.Environment)
		given.check(err)
		return similarity
	case given.isFunction():
		code := l.bundle.Essence(outsideSimilarity)
		return Similarity{Function: l.function(given), ReadsCurves: readsCurves(code), Identity: l.codeIdentity(outsideSimilarity)}
	}
	given.allow(Trajectory)
	given.get(Trajectory).allow("weights")
	listed := given.get(Trajectory).get("weights")
	weights := Weights{Where: listed.where()}
	if listed.isList() {
		weights.Values = listed.numbers()
	} else {
		weights.Names = listed.names()
		weights.Values = each(weights.Names, func(name string) float64 { return listed.get(name).number() })
	}
	listed.require(!slices.ContainsFunc(weights.Values, func(weight float64) bool { return weight < 0 || weight > 1 }), "weights from 0 to 1")
	return Similarity{Name: Trajectory, Weights: weights, ReadsCurves: true, Identity: Digest(Trajectory, fmt.Sprint(weights.Names, weights.Values))}
}

// NamedSimilarity is one of [SimilarityNames].
func NamedSimilarity(name string, environment script.Environment) (Similarity, error) {
	switch {
	case name == Match || name == Trajectory:
		return Similarity{Name: name, ReadsCurves: name == Trajectory, Identity: name}, nil
	case !slices.Contains(SimilarityNames(), name):
		return Similarity{}, text.Unknown("similarity", name, SimilarityNames())
	}
	similarity, err := LoadPlugin(script.BuiltIn("plugins/"+name+".js"), environment)
	similarity.Name = name
	return similarity, err
}

// LoadPlugin reads a file whose default export is a similarity.
func LoadPlugin(files *script.Files, environment script.Environment) (Similarity, error) {
	function, err := script.LoadFunction(files, environment)
	if err != nil {
		return Similarity{}, err
	}
	code := function.Bundle.Essence(nil)
	return Similarity{Function: &function, ReadsCurves: readsCurves(code), Identity: Digest(code)}, nil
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

// readsCurves errs towards yes, which only records more than is needed.
func readsCurves(code string) bool { return strings.Contains(code, "curves") }

// InOrder returns a weight for each entity, or nil if there are none. An entity that
// is not named weighs 1.
func (w Weights) InOrder(entities []string) ([]float64, error) {
	if w.Names == nil {
		if w.Values != nil && len(w.Values) != len(entities) {
			return nil, w.Where.Wrap(fmt.Errorf("there are %d weights for %d entities", len(w.Values), len(entities)))
		}
		return w.Values, nil
	}
	ordered := slices.Repeat([]float64{1}, len(entities))
	for i, name := range w.Names {
		entity := slices.Index(entities, name)
		if entity < 0 {
			return nil, w.Where.Wrap(text.Unknown("entity", name, entities))
		}
		ordered[entity] = w.Values[i]
	}
	return ordered, nil
}

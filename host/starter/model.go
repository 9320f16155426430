package starter

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/filekind"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/progress"
)

// kind is how a first study treats one kind of model file.
type kind struct {
	constructor string
	// spans are the constructor's further arguments to try, as a model may have settled by
	// one end time, or not yet started. settings is the one chosen.
	spans    []string
	settings string
	// probes gives the values to try for an input, to see whether it matters.
	probes func(models.Input) []float64
	// feature and noise are an input's formulas in sim0 and sim1. INPUT stands for its
	// value, NAME for its name, and WIDE and NARROW for the spreads that the model bears.
	feature, noise string
	// outcome is an expression over run, in which ENTITY is the most changeable entity.
	outcome, task string
	features      string // what they are, for a comment
}

var (
	reactionKind = kind{
		spans:       []string{", { time: [0, 100] }", ", { time: [0, 10] }", ", { time: [0, 1] }", ", { time: [0, 10000] }", ", { time: [0, 0.01] }"},
		constructor: "sbml", features: "the inputs that change the outcome most",
		probes: func(input models.Input) []float64 {
			return slices.DeleteFunc([]float64{1.5 * input.Nominal}, func(x float64) bool { return x == 0 || math.IsNaN(x-x) })
		},
		feature: "INPUT * $lognormal(0, WIDE, name='NAME_factor')$", noise: "INPUT * $lognormal(0, NARROW)$",
		outcome: "run.end[ENTITY]", task: "regress",
	}
	booleanKind = kind{
		spans: []string{""}, constructor: "boolnet", features: "mutations: a gene is free (-1), knocked out (0) or always on (1)",
		probes: func(input models.Input) []float64 {
			if strings.HasPrefix(input.Name, "clamp.") {
				return []float64{0, 1}
			}
			return nil
		},
		feature: "$discrete(-1, -1, -1, 0, 1, name='NAME')$", noise: "$bernoulli(0.1)$ ? $bernoulli(0.5)$ : INPUT",
		outcome: `(run.attractor[ENTITY].every((level) => level > 0) ? "on" : "off")`, task: "classify",
	}
	flowKind = kind{
		spans: []string{""}, constructor: "netflow", features: "the costs that change the flow most",
		probes:  func(input models.Input) []float64 { return []float64{3*math.Abs(input.Nominal) + 1, input.Nominal / 3} },
		feature: "INPUT * $lognormal(0, 0.7, name='NAME_factor')$", noise: "INPUT * $lognormal(0, 0.2)$",
		outcome: "run.cost", task: "regress",
	}
)

func kindOf(path string) (kind, error) {
	switch strings.ToLower(filepath.Ext(strings.TrimSuffix(path, ".gz"))) {
	case ".xml", ".sbml":
		document, err := sbml.ReadFile(path)
		if err == nil && len(document.QualitativeSpecies) > 0 {
			return booleanKind, nil
		}
		return reactionKind, err
	case ".bnet", ".bn", ".txt", ".net", ".sif", ".zginml", ".ginml":
		return booleanKind, nil
	case ".bnd":
		timed := booleanKind
		timed.noise, timed.outcome = "$bernoulli(0.1)$ ? 0.5 : INPUT", `(run.end[ENTITY] > 0 ? "on" : "off")`
		return timed, nil
	case ".min", ".dimacs":
		return flowKind, nil
	}
	if err := filekind.Check(path, "a model"); err != nil {
		return kind{}, err
	}
	return kind{}, fmt.Errorf("cannot tell what kind of model %s is: SBML ends in .xml, a logical model in .bnet, .txt, .bnd, .zginml, .ginml or .sif, and DIMACS in .min", path)
}

// forModel writes a study of a model file. It tries each input in turn, to find a few that
// matter and an entity that they change. With a table, the study makes up no samples.
func forModel(ctx context.Context, path, studyFolder string, samples *table.Table, begin progress.Begin) ([]byte, error) {
	k, err := kindOf(path)
	if err != nil {
		return nil, err
	}
	advance, finish := progress.Start(begin, "trying the model", 0) // the runs needed depend on what they show
	defer finish()
	var found effects
	for _, k.settings = range k.spans {
		found, err = k.tryModel(ctx, path, advance)
		if samples != nil && errors.Is(err, errFragile) { // a table's rows are not scattered
			err = nil
		}
		if err == nil || ctx.Err() != nil {
			break
		}
	}
	if samples != nil && errors.Is(err, errNoEffect) { // the model may rest until a column stimulates it
		k.settings, err = k.spans[0], nil
	}
	if err != nil {
		return nil, err
	}
	path, err = pathFrom(studyFolder, path)
	return k.write(path, found, samples), err
}

// pathFrom returns a file's path as a study in some folder writes it.
func pathFrom(studyFolder, path string) (string, error) {
	from, err := filepath.Abs(studyFolder)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if relative, relErr := filepath.Rel(from, path); relErr == nil {
		path = relative
	}
	return filepath.ToSlash(path), err
}

func (k kind) tryModel(ctx context.Context, path string, advance func(runs int)) (effects, error) {
	load := fmt.Sprintf(`import { %[1]s } from "simkern"; export default { model: %[1]s(%s%s) };`, k.constructor, quote(filepath.Base(path)), k.settings)
	loaded, err := scripting.Load(script.Generated(path, load), nil, scripting.Host{})
	if err != nil {
		return effects{}, err
	}
	found, err := k.findEffects(ctx, loaded.Sim1.Model, advance)
	found.all = loaded.Sim1.Model.Inputs()
	if err != nil {
		return found, fmt.Errorf("%s: %w", path, err)
	}
	return found, nil
}

func (k kind) findEffects(ctx context.Context, model models.Model, advance func(runs int)) (effects, error) {
	varied, err := chooseInputs(model, k.probes)
	if err != nil {
		return effects{}, err
	}
	t, err := newTester(model, varied, advance)
	if err != nil {
		return effects{}, err
	}
	found, err := t.probe(ctx, k.probes)
	if err == nil && k.constructor == reactionKind.constructor {
		err = t.rehearse(ctx, &found)
	}
	return found, err
}

const mostFeatures, mostUncertain = 6, 12 // inputs, in sim0 and in sim1

func (k kind) write(path string, found effects, samples *table.Table) []byte {
	var out bytes.Buffer
	spread := spreads[found.narrowings]
	formulas := func(format string, inputs []string) {
		for _, input := range inputs {
			inFormula := input
			if !plainName.MatchString(input) || slices.Contains(reservedWords, input) {
				inFormula = "input('" + input + "')"
			}
			written := strings.NewReplacer("INPUT", inFormula, "NAME", input, "WIDE", fmt.Sprint(spread.wide), "NARROW", fmt.Sprint(spread.narrow)).Replace(format)
			fmt.Fprintf(&out, "      %s: %s,\n", quote(input), quote(written))
		}
	}
	fmt.Fprintf(&out, `import { %[1]s } from "simkern";

/** @type {import("simkern").Study} */
export default {
  model: %[1]s(%s%s),
`, k.constructor, quote(path), k.settings)
	if samples != nil {
		found.inputs = slices.DeleteFunc(found.inputs, func(input string) bool { return frame.HasName(samples.Names(), input) })
		out.WriteString("  trials: 20,\n\n  // A column that is named after an input sets it. A formula reads any other as feature('NAME').\n")
	} else {
		fmt.Fprintf(&out, `  samples: 100,
  trials: 10,

  // SIM0 makes up samples. Their features are %s.
  // With a table of your own, delete sim0, name the columns after inputs, and run with --data.
  sim0: {
    set: {
`, k.features)
		formulas(k.feature, arrays.Head(found.inputs, mostFeatures))
		fmt.Fprintf(&out, `    },
    outcome: (run) => %s,
  },
  task: %q,

`, strings.ReplaceAll(k.outcome, "ENTITY", quote(found.entities[0])), k.task)
	}
	out.WriteString("  // SIM1 says what is uncertain. Each token is drawn once a trial, for all samples alike.\n  sim1: {\n    set: {\n")
	formulas(k.noise, arrays.Head(found.inputs, mostUncertain))
	if samples != nil {
		out.WriteString(keptFromText(samples, found.all))
	}
	out.WriteString("    },\n")
	isReactions := k.constructor == reactionKind.constructor
	if isReactions && len(found.inputs) == 0 {
		out.WriteString("    scaleRates: \"$lognormal(0, 0.1)$\",\n")
	} else if isReactions {
		out.WriteString("    // scaleRates: \"$lognormal(0, 0.1)$\", // perturbs all the other rate constants too\n")
	}
	if isReactions && samples != nil {
		out.WriteString(measurementKeys(samples, found))
	}
	if len(found.entities) > 0 {
		fmt.Fprintf(&out, "    observe: %s,\n", strings.ReplaceAll(quote(arrays.Head(found.entities, mostFeatures)), `","`, `", "`))
	}
	out.WriteString("  },\n  similarity: \"trajectory\",\n};\n")
	return out.Bytes()
}

var (
	plainName     = regexp.MustCompile(`^[A-Za-z_]\w*(\.\w+)?$`)
	reservedWords = strings.Fields("in if else let not and or matches contains startsWith endsWith true false nil")
)

func quote[Text string | []string](text Text) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // text always encodes
	return strings.TrimSpace(out.String())
}

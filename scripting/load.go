package scripting

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

const (
	defaultSamples = 200
	defaultTrials  = 20
)

// Host is what a study may use of the program that loads it.
type Host struct {
	script.Environment
	// External prepares another program. If it is nil, external() is refused.
	External func(ExternalSpec) (External, error)
}

// loader holds what all the runtimes of one study share.
type loader struct {
	host    Host
	bundle  *script.Bundle
	options map[string]string
	mutex   sync.Mutex
	models  map[string]*model // by identity, so that each is built once
	// trialsOnly is the identity of a sim1.model that nothing outside sim1 can read.
	trialsOnly string
	// loaded is set once the identities are fixed, after which no other file may be read.
	loaded bool
}

// Load reads a study. options are the KEY=VALUE pairs of the command line.
func Load(files *script.Files, options map[string]string, host Host) (*Study, error) {
	bundle, err := script.Load(files)
	if err != nil {
		return nil, err
	}
	l := &loader{host: host, bundle: bundle, options: options, models: map[string]*model{}}
	l.host.Export = l.export
	top, given, err := l.evaluate(bundle, false)
	if err != nil {
		return nil, err
	}
	var loaded *Study
	if err := top.runtime.Guard(func() error { loaded = l.study(top); return nil }); err != nil {
		return nil, err
	}
	l.loaded = true
	loaded.Defaults, loaded.OptionKeys = given.defaults, given.asked
	return loaded, given.check(loaded.Options)
}

// evaluate starts a runtime and returns the study's object in it.
func (l *loader) evaluate(bundle *script.Bundle, quiet bool) (value, *givenOptions, error) {
	runtime, err := bundle.Start(l.host.Environment, quiet)
	if err != nil {
		return value{}, nil, err
	}
	top, given := value{js: runtime.Export, runtime: runtime}, &givenOptions{vm: runtime.VM, values: l.options}
	if build, ok := goja.AssertFunction(top.js); ok {
		if !quiet {
			_ = runtime.Guard(func() error { // a function that hides its source has no defaults
				given.defaults = defaultsOf(top)
				return nil
			})
		}
		runtime.Quiet = quiet
		top.js, err = runtime.Call(build, runtime.VM.NewDynamicObject(given))
		runtime.Quiet = false
	}
	return top, given, err
}

// function lets each goroutine find one of the study's functions in a runtime of its own.
func (l *loader) function(v value) *script.Function {
	if v.absent() {
		return nil
	}
	v.require(v.isFunction(), "a function")
	return new(l.reach(v))
}

// reach is [loader.function] for a value of any kind.
func (l *loader) reach(v value) script.Function {
	return script.Function{Bundle: l.bundle, Where: l.bundle.Locate(v.keys, ""), Start: func(bundle *script.Bundle) (*script.Runtime, goja.Value, error) {
		found, _, err := l.evaluate(bundle, true)
		if err != nil {
			return nil, nil, err
		}
		err = found.runtime.Guard(func() error {
			for _, key := range v.keys {
				found = found.get(key)
			}
			return nil
		})
		return found.runtime, found.js, err
	}}
}

// sampleFunction is [loader.function] for one that is shown a sample's features.
func (l *loader) sampleFunction(v value) *script.Function {
	if v.absent() {
		return nil
	}
	function, err := l.function(v).ForSamples()
	v.check(err)
	return &function
}

func (l *loader) study(top value) *Study {
	if top.get("model").absent() {
		top.check(errors.New("a study exports an object with a model: export default { model: ..., ... }"))
	}
	top.allow("model", "summary", "options", "samples", "trials", "exhaustive", "sim0", "sim1", "similarity", "task", "classes", "shares", "features", "group", "event",
		"records", "series")
	loaded := &Study{
		Study: study.Study{
			Samples:    top.get("samples").whole(1, study.MaxSamples, defaultSamples),
			Trials:     top.get("trials").whole(1, study.MaxTrials, defaultTrials),
			Exhaustive: top.get("exhaustive").flag(),
			Similarity: l.similarity(top.get("similarity")),
			Listed:     top.get("features").names(),
		},
		Files:    l.bundle.Files,
		Summary:  top.get("summary").text(),
		Learning: learning(top),
	}
	for _, name := range top.get("options").names() {
		values := each(top.get("options").get(name).items(), func(item value) string { return item.js.String() })
		loaded.Options = append(loaded.Options, Option{name, values})
	}
	l.stages(&loaded.Study, top)
	return loaded
}

func learning(top value) Learning {
	shaped := Learning{
		Task:       top.get("task").choice("", "classify", "regress"),
		Classes:    each(top.get("classes").items(), value.text),
		Shares:     top.get("shares").numbers(),
		Group:      top.get("group").text(),
		Event:      top.get("event").text(),
		Clamps:     top.get("sim1").get("genes").get("clamp").text(),
		Mutated:    top.get("sim1").get("genes").get("mutated").text(),
		PlainTable: isPlainTable(top),
	}
	top.get("shares").require(!slices.ContainsFunc(shaped.Shares, func(share float64) bool { return share <= 0 || share > 1 }),
		"shares above 0 and at most 1")
	for _, name := range top.get("features").names() {
		feature := top.get("features").get(name)
		feature.allow("categorical", "ignore", "from", "missing")
		shape := FeatureShape{Name: name, Categorical: feature.get("categorical").flag(), Ignore: feature.get("ignore").flag()}
		if from := feature.get("from"); !from.absent() {
			from.require(!frame.IsPattern(name), "left out where the name is a pattern")
			shape.From = from.formula().Source
		}
		if missing := feature.get("missing"); missing.isText() {
			shape.Missing = missing.text()
		} else if !missing.absent() {
			shape.Missing = strconv.FormatFloat(missing.number(), 'g', -1, 64)
		}
		shaped.Features = append(shaped.Features, shape)
	}
	return shaped
}

// givenOptions is the argument of a study that is a function. It notes which keys the
// study asks for, so that any other can be refused.
type givenOptions struct {
	script.ReadOnly
	vm       *goja.Runtime
	values   map[string]string
	asked    []string
	defaults []Option
}

func (o *givenOptions) Keys() []string      { return slices.Sorted(maps.Keys(o.values)) }
func (o *givenOptions) Has(key string) bool { return o.Get(key) != nil }

func (o *givenOptions) Get(key string) goja.Value {
	if !slices.Contains(o.asked, key) {
		o.asked = append(o.asked, key)
	}
	word, given := o.values[key]
	if !given {
		return nil
	}
	if number, err := strconv.ParseFloat(word, 64); err == nil && !math.IsNaN(number-number) {
		return o.vm.ToValue(number)
	}
	if word == "true" || word == "false" {
		return o.vm.ToValue(word == "true")
	}
	return o.vm.ToValue(word)
}

// OptionError is an option that the study does not offer.
type OptionError struct{ error }

func (o *givenOptions) check(offered []Option) error {
	for _, key := range o.Keys() {
		if len(o.asked) == 0 {
			return OptionError{fmt.Errorf("unknown option %q: this study has no options", key)}
		}
		if !slices.Contains(o.asked, key) {
			return OptionError{text.Unknown("option", key, o.asked)}
		}
		for _, option := range offered {
			if option.Name == key && !slices.Contains(option.Values, o.values[key]) {
				return OptionError{text.Unknown(key, o.values[key], option.Values)}
			}
		}
	}
	return nil
}

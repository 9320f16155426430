package scripting

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripting/similarity"
	"github.com/simkern/simkern/solvers/fingerprint"
)

// withOptions is the export that takes options, in a plugin whose default export takes none.
const withOptions = "withOptions"

// plugin is a script's similarity, as one runtime has it.
type plugin struct {
	// functions has the keys that package similarity asks for.
	functions *goja.Object
	options   *givenOptions
	// built is set if a function of options has returned the similarity.
	built bool
}

// findPlugin takes a function of two responses, a function of options that returns a similarity, or
// an object or module that holds either, perhaps with prepare and setup.
func findPlugin(runtime *script.Runtime, given goja.Value, options map[string]string) (*plugin, error) {
	p := &plugin{functions: runtime.VM.NewObject(), options: &givenOptions{vm: runtime.VM, values: options}}
	return p, runtime.Guard(func() error { return p.gather(value{js: given, runtime: runtime}) })
}

func (p *plugin) gather(given value) error {
	if given.isFunction() {
		return p.gatherFunction(given)
	}
	for _, key := range []string{similarity.Setup, similarity.Prepare} {
		// A file may well export something else by such a name.
		if part := given.get(key); part.isFunction() {
			script.Set(p.functions, key, part.js)
		}
	}
	keys := []string{withOptions, "default", similarity.Compare}
	main := slices.IndexFunc(keys, func(key string) bool { return given.get(key).isFunction() })
	if main < 0 {
		return fmt.Errorf("%s: a similarity is a function of two responses, or an object in which `compare` is one", given.runtime.Bundle.Name())
	}
	return p.gatherFunction(given.get(keys[main]))
}

// gatherFunction tells a function of options by what it returns, as (...responses) => 1 declares no more arguments.
func (p *plugin) gatherFunction(function value) error {
	script.Set(p.functions, similarity.Compare, function.js)
	declared := function.get("length").js.ToFloat()
	if declared >= 2 || p.built {
		return nil
	}
	runtime := function.runtime
	defer func(was bool) { runtime.Quiet = was }(runtime.Quiet)
	runtime.Quiet = true
	build, _ := goja.AssertFunction(function.js)
	result, err := build(goja.Undefined(), runtime.VM.NewDynamicObject(p.options))
	if err != nil && !script.IsTypeError(err) {
		return err
	}
	made := value{js: result, runtime: runtime}
	if _, isObject := result.(*goja.Object); !isObject || !made.isFunction() && !made.get(similarity.Compare).isFunction() {
		p.options.asked = nil
		return nil
	}
	p.built, p.options.defaults = true, defaultsOf(function)
	return p.gather(made)
}

// scripted makes a study's similarity of a function whose value [findPlugin] takes.
func scripted(function script.Function, found *plugin, options map[string]string, code, identity string) study.Similarity {
	start := function.Start
	function.Start = func(bundle *script.Bundle) (*script.Runtime, goja.Value, error) {
		runtime, given, err := start(bundle)
		if err != nil {
			return nil, nil, err
		}
		again, err := findPlugin(runtime, given, options)
		return runtime, again.functions, err
	}
	return study.Similarity{
		Where: function.Where, Identity: identity, SetsUp: found.functions.Get(similarity.Setup) != nil,
		ReadsCurves: strings.Contains(code, "curves"), // a wrong yes only records more than is needed
		Fit:         func(fitting study.Fitting) study.Measure { return similarity.New(function, fitting) },
	}
}

// ownSimilarity is one that a study holds itself.
func (l *loader) ownSimilarity(given value) study.Similarity {
	found, err := findPlugin(given.runtime, given.js, nil)
	given.check(err)
	own := scripted(l.reach(given), found, nil, l.bundle.Essence(outsideSimilarity), l.codeIdentity(outsideSimilarity))
	// esbuild names a nameless default export after its file.
	name := strings.TrimSuffix(found.functions.Get(similarity.Compare).ToObject(given.runtime.VM).Get("name").String(), "_default")
	if !slices.Contains([]string{"", "similarity", similarity.Compare}, name) {
		own.Where = name + " (" + own.Where + ")"
	}
	return own
}

// LoadPlugin reads a file whose default export is a similarity. It takes those of the options that it asks for.
func LoadPlugin(files *script.Files, options map[string]string, environment script.Environment) (Similarity, error) {
	function, found, err := openPlugin(files, options, environment)
	if err != nil {
		return Similarity{}, err
	}
	loaded := Similarity{Files: files, OptionKeys: found.options.asked, Defaults: found.options.defaults}
	code := function.Bundle.Essence(nil)
	words := []string{code}
	for _, key := range slices.Sorted(maps.Keys(options)) {
		if slices.Contains(loaded.OptionKeys, key) {
			if loaded.Options == nil {
				loaded.Options = map[string]string{}
			}
			loaded.Options[key], words = options[key], append(words, key, options[key])
		}
	}
	loaded.Similarity = scripted(function, found, loaded.Options, code, fingerprint.Of(words...))
	return loaded, nil
}

func openPlugin(files *script.Files, options map[string]string, environment script.Environment) (script.Function, *plugin, error) {
	function, err := script.LoadFunction(files, environment)
	if err != nil {
		return function, nil, err
	}
	start := function.Start
	function.Start = func(bundle *script.Bundle) (*script.Runtime, goja.Value, error) {
		runtime, _, err := start(bundle)
		if err != nil {
			return nil, nil, err
		}
		return runtime, runtime.Exports(), nil
	}
	runtime, exports, err := function.Open()
	if err != nil {
		return function, nil, err
	}
	found, err := findPlugin(runtime, exports, options)
	return function, found, err
}

// IsPlugin reports whether a file exports a similarity. A study that is a function has one
// argument, its options, and returns no function.
func IsPlugin(files *script.Files, host Host) bool {
	host.Console = nil
	_, found, err := openPlugin(files, nil, host.Environment)
	if err != nil {
		return false
	}
	compare := found.functions.Get(similarity.Compare).(*goja.Object)
	return found.built || compare.Get("length").ToFloat() >= 2
}

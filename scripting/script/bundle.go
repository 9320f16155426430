// Package script runs users' JavaScript and TypeScript as a guest.
//
// [Load] bundles a file and its imports into one flat program, in which every
// module-level name is a global. Any number of identical runtimes start from that
// bundle. A runtime has no file, network or clock, runs under limits of time,
// stack and memory, and reports errors by the user's own file and line.
package script

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/filekind"
	"github.com/simkern/simkern/solvers/text"
)

// Bundle is a script with its imports. It is safe for concurrent use.
type Bundle struct {
	Files *Files
	// Syntax is the bundled program. Callers must not change it.
	Syntax   *ast.Program
	program  *goja.Program
	mutex    sync.Mutex // esbuild resolves imports on several goroutines
	modules  []module
	essences map[string]string
	// answers is set in the bundle of a function that is shown samples.
	answers bool
}

// module is one user's file. esbuild knows it by its index, as source maps treat
// names as URLs and would mangle them.
type module struct{ name, source string }

const (
	userSpace     = "module"
	hostSpace     = "host"
	hostGlobal    = "__simkern"
	entryGlobal   = "__export"
	exportsGlobal = "__exports"
	// hostModule is what `import ... from "simkern"` gives.
	hostModule = `export const ode = /* @__PURE__ */ __simkern("ode"), sbml = /* @__PURE__ */ __simkern("sbml"),
  petab = /* @__PURE__ */ __simkern("petab"), reactions = /* @__PURE__ */ __simkern("reactions"),
  boolnet = /* @__PURE__ */ __simkern("boolnet"), netflow = /* @__PURE__ */ __simkern("netflow"),
  external = /* @__PURE__ */ __simkern("external"), models = /* @__PURE__ */ __simkern("models");`
)

var (
	loaders = map[string]api.Loader{
		".js": api.LoaderJS, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS, ".ts": api.LoaderTS, ".mts": api.LoaderTS, ".json": api.LoaderJSON,
	}
	// esbuild rewrites what goja lacks, and turns ** into Math.pow, which is the engine's own.
	unsupported = map[string]bool{
		"async-generator": false, "for-await": false, "top-level-await": false, "dynamic-import": false,
		"exponent-operator": false,
	}
)

// IsScript reports whether a file's name is that of a script.
func IsScript(name string) bool {
	loader, ok := loaders[strings.ToLower(path.Ext(name))]
	return ok && loader != api.LoaderJSON
}

// Load bundles the entry file, which must have a default export.
func Load(files *Files) (*Bundle, error) {
	return load(files, `import value from "`+entryGlobal+`"; globalThis.`+entryGlobal+` = value;`)
}

// loadWhole keeps the entry file's other exports too.
func loadWhole(files *Files) (*Bundle, error) {
	return load(files, `import value, * as all from "`+entryGlobal+`"; globalThis.`+exportsGlobal+` = all; globalThis.`+entryGlobal+` = value;`)
}

func load(files *Files, start string) (*Bundle, error) {
	b := &Bundle{Files: files, essences: map[string]string{}}
	if _, err := b.add(files.entry); err != nil {
		return nil, err
	}
	built := api.Build(api.BuildOptions{
		Stdin:          &api.StdinOptions{Contents: start},
		Bundle:         true,
		Format:         api.FormatESModule,
		Target:         api.ES2022,
		Supported:      unsupported,
		Sourcemap:      api.SourceMapInline,
		SourcesContent: api.SourcesContentExclude,
		LegalComments:  api.LegalCommentsNone,
		TsconfigRaw:    "{}",
		LogLevel:       api.LogLevelSilent,
		LogOverride:    map[string]api.LogLevel{"duplicate-object-key": api.LogLevelError},
		Plugins:        []api.Plugin{{Name: "simkern", Setup: b.serveModules}},
	})
	if len(built.Errors) > 0 {
		return nil, b.buildError(built.Errors[0])
	}
	var err error
	if b.Syntax, err = goja.Parse("bundle", string(built.OutputFiles[0].Contents)); err == nil {
		b.program, err = goja.CompileAST(b.Syntax, true)
	}
	if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok && syntax.File != nil {
		return nil, fmt.Errorf("%s: %s", b.Position(file.Idx(syntax.Offset+syntax.File.Base())), syntax.Message)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", b.Name(), err)
	}
	return b, nil
}

// WithProgram returns a copy of the bundle that runs another form of its program.
func (b *Bundle) WithProgram(program *goja.Program) *Bundle {
	return &Bundle{Files: b.Files, Syntax: b.Syntax, program: program, modules: b.modules, answers: b.answers, essences: map[string]string{}}
}

// Name is the path of the entry file.
func (b *Bundle) Name() string { return b.Files.Path(b.Files.entry) }

func (b *Bundle) serveModules(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.Path == "simkern" {
			return api.OnResolveResult{Path: args.Path, Namespace: hostSpace}, nil
		}
		b.mutex.Lock()
		defer b.mutex.Unlock()
		index, err := 0, error(nil)
		if args.Namespace == userSpace {
			importer, _ := strconv.Atoi(args.Importer)
			index, err = b.resolve(args.Path, b.modules[importer].name, args.Kind)
		}
		return api.OnResolveResult{Path: strconv.Itoa(index), Namespace: userSpace}, err
	})
	build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		if args.Namespace == hostSpace {
			return api.OnLoadResult{Contents: new(hostModule)}, nil
		}
		b.mutex.Lock()
		defer b.mutex.Unlock()
		index, _ := strconv.Atoi(args.Path)
		loaded := b.modules[index]
		return api.OnLoadResult{Contents: &loaded.source, Loader: loaders[strings.ToLower(path.Ext(loaded.name))]}, nil
	})
}

func (b *Bundle) resolve(imported, importer string, kind api.ResolveKind) (int, error) {
	name, isBuiltIn := strings.CutPrefix(imported, "simkern/")
	switch {
	case isBuiltIn:
		name = builtIn + name
	case strings.HasPrefix(imported+"/", "./") || strings.HasPrefix(imported+"/", "../"):
		name = path.Join(path.Dir(importer), imported)
	default:
		var err error
		if name, err = b.inPackage(imported, importer, kind == api.ResolveJSRequireCall); err != nil {
			return 0, err
		}
	}
	for _, candidate := range []string{name, name + ".js", name + ".ts", strings.TrimSuffix(name, ".js") + ".ts", name + ".json", name + "/index.js"} {
		if _, known := loaders[strings.ToLower(path.Ext(candidate))]; known {
			if index, err := b.add(candidate); !errors.Is(err, fs.ErrNotExist) {
				return index, err
			}
		}
	}
	if plugin, ok := strings.CutPrefix(imported, "simkern/plugins/"); ok {
		return 0, text.Unknown("plugin", plugin, scripts.Names("plugins"))
	}
	return 0, fmt.Errorf("cannot import %q: there is no such .js, .ts or .json file", imported)
}

func (b *Bundle) add(name string) (int, error) {
	for index, known := range b.modules {
		if known.name == name {
			return index, nil
		}
	}
	data, err := b.Files.Read(name)
	if err != nil {
		return 0, err
	}
	if !IsScript(name) && len(b.modules) == 0 {
		return 0, cmp.Or(filekind.Check(b.Name(), filekind.Study), fmt.Errorf("%s is not a script: its name must end in .js or .ts", b.Name()))
	}
	source, err := text.Decode(data)
	b.modules = append(b.modules, module{name, source})
	return len(b.modules) - 1, err
}

func (b *Bundle) buildError(message api.Message) error {
	if message.Location == nil || !strings.HasPrefix(message.Location.File, userSpace) {
		return fmt.Errorf("%s has no default export: write `export default ...`", b.Name())
	}
	explanation := fmt.Sprintf("%s:%d: %s", message.Location.File, message.Location.Line, message.Text) + advice(message)
	explanation = strings.ReplaceAll(explanation, hostSpace+":simkern", "simkern")
	return errors.New(regexp.MustCompile(userSpace+`:\d+`).ReplaceAllStringFunc(explanation, b.modulePath))
}

// unclosed matches what esbuild says when a list, object or call goes on with no comma.
var unclosed = regexp.MustCompile(`^Expected "([])}])" but found (.+)`)

func advice(message api.Message) string {
	found := unclosed.FindStringSubmatch(message.Text)
	switch {
	case found != nil && slices.Contains([]string{"end of file", `";"`, `")"`, `"]"`, `"}"`}, found[2]):
		return "; a closing " + found[1] + " is missing"
	case found != nil:
		return "; is a comma missing before " + found[2] + "?"
	case message.Location.Suggestion == "" || strings.HasPrefix(message.Text, "Expected"):
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", message.Location.Suggestion)
}

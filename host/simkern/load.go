package simkern

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/text"

	"github.com/simkern/simkern/host/external"
	"github.com/simkern/simkern/models/petab"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
)

// Scripts says what a study's scripts may do.
type Scripts struct {
	// AllowExternal lets a study start other programs.
	AllowExternal bool
	// Timeout is the longest that one call of a script may take.
	Timeout time.Duration
	// Console takes what scripts print.
	Console io.Writer
	// Stuck is called if a script cannot be stopped, and should end the process.
	Stuck func(cause error)
	// Reader, if not nil, gives a study and its plugin all their files, in place of the disk.
	Reader script.Reader

	// original runs templates as the original tool did.
	original bool
	// allowance limits all calls together, in a check.
	allowance *script.Allowance
}

func (s Scripts) host() scripting.Host {
	host := scripting.Host{Environment: script.Environment{Console: s.Console, Timeout: s.Timeout, Allowance: s.allowance, Stuck: s.Stuck}}
	if s.AllowExternal {
		host.External = startExternal(s.original)
	}
	return host
}

// readingHost loads any study, for an operation that starts none of its programs.
func (s Scripts) readingHost() scripting.Host {
	s.AllowExternal = true
	return s.host()
}

func startExternal(originalFloor bool) func(scripting.ExternalSpec) (scripting.External, error) {
	return func(spec scripting.ExternalSpec) (scripting.External, error) {
		program, err := external.New(spec)
		if err != nil {
			return nil, err
		}
		program.OriginalFloor = originalFloor
		return program, nil
	}
}

// Source is a loaded study.
type Source struct {
	Name    string
	Options map[string]string
	*scripting.Study
	// chosen is a similarity that takes the place of the study's own.
	chosen *scripting.Similarity
}

// Chosen is the similarity that takes the place of the study's own, or nil.
func (s *Source) Chosen() *scripting.Similarity { return s.chosen }

// Load reads a built-in study by its name, a study file, or the study that a PEtab problem stands for.
func Load(argument string, options map[string]string, allowed Scripts) (*Source, error) {
	files, builtIn := script.OnDisk(argument), scripts.Names("studies")
	if slices.Contains(builtIn, argument) {
		files = script.BuiltIn("studies/" + argument + ".js")
	} else if petab.IsProblem(argument) {
		var err error
		if files, err = problemFiles(argument); err != nil {
			return nil, err
		}
	} else if _, err := os.Stat(argument); errors.Is(err, fs.ErrNotExist) && filepath.Ext(argument) == "" {
		return nil, fmt.Errorf("%w (a study file's name ends in .js or .ts)", text.Unknown("study", argument, builtIn))
	}
	return loadFiles(strings.TrimSuffix(filepath.Base(argument), filepath.Ext(argument)), files.Through(allowed.Reader), options, allowed.host())
}

func loadFiles(name string, files *script.Files, options map[string]string, host scripting.Host) (*Source, error) {
	loaded, err := scripting.Load(files, options, host)
	if _, ok := errors.AsType[scripting.OptionError](err); ok {
		return nil, RequestError{err}
	}
	return &Source{Name: name, Options: options, Study: loaded}, err
}

// isPlugin reports whether an argument names a similarity, and not a study.
func isPlugin(argument string, host scripting.Host) bool {
	return slices.Contains(scripts.Names("plugins"), argument) || script.IsScript(argument) && scripting.IsPlugin(script.OnDisk(argument), host)
}

// loadSimilarity reads a similarity by its name, or a plugin file.
func loadSimilarity(argument string, options map[string]string, allowed Scripts) (scripting.Similarity, error) {
	environment := allowed.host().Environment
	if !script.IsScript(argument) {
		return scripting.NamedSimilarity(argument, options, environment)
	}
	similarity, err := scripting.LoadPlugin(script.OnDisk(argument).Through(allowed.Reader), options, environment)
	similarity.Name = filepath.Base(argument)
	return similarity, err
}

package external

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/text"
)

// WorkingFolder is where the original tool ran programs. Its parent is the project's folder.
const WorkingFolder = "GenomeFiles"

// projectFiles are the files that a template may load. A worker sees them laid out as the
// original tool had them, but in a folder of its own, so that runs can write scratch files
// side by side.
type projectFiles struct {
	files *script.Files
	// roots are the folders that stand for the project's. Their files are seen in the
	// working folder too, behind those of their own GenomeFiles.
	roots []string
	// named holds the files that the template names, or that those name in turn, by their
	// place in a workspace. They count as part of the model: they are fingerprinted, kept
	// in the run folder, and copied. Other files are only linked.
	named map[string][]byte
}

const (
	maxNamedBytes = 32 << 20
	maxScanBytes  = 1 << 20
)

var (
	quotedText = text.Pattern(`"([^"\n]+)"|'([^'\n]+)'`)
	pathWord   = text.Pattern(`[\w./-]*[A-Za-z][\w./-]*`)
	// pythonImport captures the module after "from", if there is one, and the names after "import".
	pythonImport = text.Pattern(`(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t(]+([\w., \t*]+)`)
	// generated matches the programs and key files that are written afresh for each run.
	generated = text.Pattern(`^(trial\d+_)?genome\d+(_key)?\.\w+$`)
)

func findFiles(spec scripting.ExternalSpec, templateFolder, source string) *projectFiles {
	p := &projectFiles{files: spec.Files, named: map[string][]byte{}}
	for _, root := range []string{filepath.ToSlash(spec.Folder), templateFolder, "."} {
		if root != "" && !slices.Contains(p.roots, root) {
			p.roots = append(p.roots, root)
		}
	}
	tried := map[string]bool{}
	for pending := []string{source}; len(pending) > 0; pending = pending[1:] {
		for _, name := range namesIn(pending[0]) {
			place := path.Join(WorkingFolder, name)
			if tried[place] || path.IsAbs(name) || !filepath.IsLocal(place) || generated().MatchString(path.Base(place)) {
				continue
			}
			tried[place] = true
			if data, found := p.read(place); found {
				p.named[place] = data
				if len(data) < maxScanBytes && utf8.Valid(data) {
					pending = append(pending, string(data))
				}
			}
		}
	}
	return p
}

// namesIn lists all that could be a file's name. A bare word may be a function in an .m file.
func namesIn(source string) (names []string) {
	for _, quoted := range quotedText().FindAllStringSubmatch(source, -1) {
		names = append(names, quoted[1]+quoted[2])
	}
	for _, word := range pathWord().FindAllString(source, -1) {
		names = append(names, word+".m")
		if strings.ContainsAny(word, "./") {
			names = append(names, word)
			for _, function := range strings.FieldsFunc(word, func(c rune) bool { return strings.ContainsRune("./-", c) }) {
				names = append(names, function+".m")
			}
		}
	}
	return append(names, pythonModules(source)...)
}

// pythonModules lists the files that import statements may load from the working folder.
func pythonModules(source string) (names []string) {
	for _, statement := range pythonImport().FindAllStringSubmatch(source, -1) {
		for imported := range strings.FieldsSeq(strings.ReplaceAll(statement[2], ",", " ")) {
			module := ""
			for step := range strings.SplitSeq(statement[1]+"."+imported, ".") {
				module = path.Join(module, step)
				names = append(names, module+".py", path.Join(module, "__init__.py"))
			}
		}
	}
	return names
}

// sources lists where a place in a workspace comes from, best first.
func (p *projectFiles) sources(place string) (names []string) {
	for _, root := range p.roots {
		names = append(names, path.Join(root, place))
	}
	if inside, ok := strings.CutPrefix(place+"/", WorkingFolder+"/"); ok {
		for _, root := range p.roots {
			names = append(names, path.Join(root, inside))
		}
	}
	return names
}

func (p *projectFiles) read(place string) ([]byte, bool) {
	for _, name := range p.sources(place) {
		if info, err := os.Stat(p.files.Path(name)); err == nil && info.Size() > maxNamedBytes {
			return nil, false
		}
		if data, err := p.files.Read(name); err == nil {
			return data, true
		}
	}
	return nil, false
}

func (p *projectFiles) has(name string) bool { return p.named[path.Join(WorkingFolder, name)] != nil }

func (p *projectFiles) words() (words []string) {
	for _, place := range slices.Sorted(maps.Keys(p.named)) {
		words = append(words, place, string(p.named[place]))
	}
	return words
}

// workspace is a worker's private copy of the project.
type workspace struct {
	root string
	// laidOut describes each file and folder in the project before any run.
	laidOut map[string]fs.FileInfo
}

func (w workspace) working() string { return filepath.Join(w.project(), WorkingFolder) }
func (w workspace) project() string { return filepath.Join(w.root, "project") }
func (w workspace) driver() string  { return filepath.Join(w.root, "driver.R") }
func (w workspace) remove() error   { return os.RemoveAll(w.root) }

func (p *projectFiles) newWorkspace() (w workspace, err error) {
	if w.root, err = os.MkdirTemp("", "simkern-run"); err != nil {
		return w, err
	}
	w.laidOut = map[string]fs.FileInfo{}
	if err := p.layOut(w); err != nil {
		return w, errors.Join(err, w.remove())
	}
	return w, nil
}

func (p *projectFiles) layOut(w workspace) error {
	project := w.project()
	copiedAt := time.Now().Add(-coarsestFileTime) // so that any write changes a file's time
	err := os.MkdirAll(w.working(), 0o700)
	for place, data := range p.named {
		target := filepath.Join(project, filepath.FromSlash(place))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(target), 0o700), writeRunnable(target, data), os.Chtimes(target, copiedAt, copiedAt))
	}
	if err != nil {
		return err
	}
	// A stored study has only its own copies.
	if p.files.OnDisk() {
		p.linkOthers(project, ".")
	}
	return filepath.WalkDir(project, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			w.laidOut[path], err = entry.Info()
		}
		return err
	})
}

// restore undoes what a run did to the workspace, so that the next cannot read what it left.
func (p *projectFiles) restore(w workspace) error {
	intact := 0
	err := filepath.WalkDir(w.project(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if isAsLaidOut(entry, w.laidOut[path]) {
			intact++
			return nil
		}
		// Python checks its compiled modules against their sources.
		if entry.Name() != "__pycache__" {
			err = os.RemoveAll(path)
		}
		if err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
	if err != nil || intact == len(w.laidOut) {
		return err
	}
	clear(w.laidOut)
	return p.layOut(w)
}

func isAsLaidOut(entry fs.DirEntry, first fs.FileInfo) bool {
	if first == nil || entry.Type() != first.Mode().Type() {
		return false
	}
	if !entry.Type().IsRegular() {
		return true
	}
	now, err := entry.Info()
	return err == nil && now.Size() == first.Size() && now.ModTime().Equal(first.ModTime())
}

// writeRunnable writes a file that may be the command. A process that another worker started
// meanwhile would hold it open for writing, and the system would refuse to run it.
func writeRunnable(path string, data []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, data, 0o700)
}

// linkOthers links what the template does not name, as it may build a name while it runs.
// Where links cannot be made, the program's own error will name the file that it lacks.
func (p *projectFiles) linkOthers(project, place string) {
	folder := filepath.Join(project, filepath.FromSlash(place))
	made, _ := os.ReadDir(folder)
	for _, source := range p.sources(place) {
		source, _ = filepath.Abs(p.files.Path(source))
		entries, _ := fs.ReadDir(os.DirFS(source), ".")
		for _, entry := range entries {
			if !generated().MatchString(entry.Name()) {
				_ = os.Symlink(filepath.Join(source, entry.Name()), filepath.Join(folder, entry.Name()))
			}
		}
	}
	for _, entry := range made {
		if entry.IsDir() {
			p.linkOthers(project, path.Join(place, entry.Name()))
		}
	}
}

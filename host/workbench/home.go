package workbench

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/host/starter"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripts"
)

// The folder may be someone's home, so it is searched only so far.
const (
	mostDepth   = 3
	mostEntries = 5000
)

// home is what there is to open.
type home struct {
	Folder string `json:"folder"`
	// First is the study that the command named.
	First        *opened  `json:"first,omitempty"`
	Lessons      []offer  `json:"lessons"`
	Examples     []offer  `json:"examples"`
	BuiltIn      []offer  `json:"builtIn"`
	Similarities []string `json:"similarities"`
	// Files has the folder's files by kind: study, plugin, table or model.
	Files map[string][]string `json:"files"`
}

type offer struct {
	Name    string `json:"name"`
	Title   string `json:"title,omitempty"`
	Promise string `json:"promise"`
}

// opened is a study, and the tables that go with it.
type opened struct {
	Study string `json:"study"`
	Data  data   `json:"data"`
}

func (c *call) home(struct{}) (home, error) {
	h := home{Folder: c.folder.dir, First: c.first, BuiltIn: builtInOffers(), Similarities: scripting.SimilarityNames(), Files: c.folder.list()}
	for _, example := range starter.Gallery {
		h.Examples = append(h.Examples, offer{Name: example.Name, Promise: example.Summary})
	}
	guides, err := scripts.Guides()
	for _, guide := range guides {
		h.Lessons = append(h.Lessons, offer{guide.Name, guide.Title, guide.Promise})
	}
	return h, err
}

var builtInOffers = sync.OnceValue(func() (offers []offer) {
	for _, name := range scripts.Names("studies") {
		if source, err := simkern.Load(name, nil, simkern.Scripts{}); err == nil {
			offers = append(offers, offer{Name: name, Promise: source.Summary})
		}
	}
	return offers
})

// list goes breadth first, so that one large folder does not hide the others.
func (f *folder) list() map[string][]string {
	files, seen := map[string][]string{}, 0
	for queue := []string{"."}; len(queue) > 0 && seen < mostEntries; queue = queue[1:] {
		entries, _ := fs.ReadDir(f.root.FS(), queue[0]) // a folder that cannot be read has nothing to offer
		seen += len(entries)
		for _, entry := range entries {
			name := path.Join(queue[0], entry.Name())
			switch {
			case strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "~$") || entry.Name() == "node_modules":
			case entry.IsDir():
				if strings.Count(name, "/") < mostDepth-1 && !f.isRun(name) {
					queue = append(queue, name)
				}
			default:
				if kind := f.kindOf(name); kind != "" {
					files[kind] = append(files[kind], name)
				}
			}
		}
	}
	return files
}

func (f *folder) isRun(name string) bool {
	return f.stamp(path.Join(name, runfolder.SamplesFile)) != "" && f.stamp(path.Join(name, "run.json")) != ""
}

var (
	remark     = regexp.MustCompile(`(?m)^\s*(//|/?\*).*`)
	studyWord  = regexp.MustCompile(`\b(model\s*[:,]|sim[01]\s*:|simkern/studies)`)
	pluginWord = regexp.MustCompile(`\b(curves|outcome)\b`)
)

// kindOf goes by a file's name and its look, as no script is run until the user opens it.
func (f *folder) kindOf(name string) string {
	switch strings.ToLower(path.Ext(strings.TrimSuffix(name, ".gz"))) {
	case ".csv", ".tsv", ".xlsx", ".txt":
		return "table"
	case ".xml", ".sbml", ".bnet", ".bn", ".net", ".sif", ".zginml", ".ginml", ".bnd", ".min", ".dimacs", ".yaml", ".yml":
		return "model"
	}
	if !script.IsScript(name) || strings.HasSuffix(name, ".d.ts") {
		return ""
	}
	file, err := f.file(name)
	if err != nil {
		return ""
	}
	source, _ := script.ReadFile(file) // one that cannot be read is neither
	switch code := remark.ReplaceAll(source, nil); {
	case !bytes.Contains(code, []byte("export default")):
	case studyWord.Match(code):
		return "study"
	case pluginWord.Match(code):
		return "plugin"
	}
	return ""
}

// freeName is the first of name, name-2, name-3 and so on that no file has.
func (f *folder) freeName(stem, extension string) string {
	name := stem + extension
	for number := 2; ; number++ {
		if _, err := f.root.Lstat(filepath.FromSlash(name)); err != nil {
			return name
		}
		name = fmt.Sprint(stem, "-", number, extension)
	}
}

func stemOf(name string) string {
	name = strings.TrimSuffix(name, ".gz")
	return strings.TrimSuffix(name, path.Ext(name))
}

type newQuestion struct {
	// From is a model file, a built-in study, or "" for a small example.
	From string
	Data data
}

// newStudy is `simkern new`, and returns the study's name.
func (c *call) newStudy(q newQuestion) (string, error) {
	from, stem := q.From, cmp.Or(stemOf(q.From), "study")
	given, err := c.dataOf(q.Data)
	if err == nil && from != "" && !isBuiltIn(from) {
		from, err = c.folder.file(from)
	}
	if err != nil {
		return "", err
	}
	name := c.folder.freeName(stem, ".js")
	file, err := c.folder.place(name, false)
	if err != nil {
		return "", err
	}
	_, err = starter.Study(c.ctx, file, from, given, c.observer().Progress)
	return name, err
}

// newPlugin writes a similarity to start from, beside a study, and returns its name.
func (c *call) newPlugin(study string) (string, error) {
	name := c.folder.freeName(path.Join(path.Dir(study), "similarity"), ".js")
	source, err := scripts.FS.ReadFile("plugins/cosine.js")
	if err != nil {
		return "", err
	}
	return name, c.folder.write(name, false, bytes.NewReader(source))
}

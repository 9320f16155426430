package workbench

import (
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/scripting/script"
)

// settings is all that the user has chosen.
type settings struct {
	Study string `json:"study"`
	// Values has each control that was changed, by its key.
	Values map[string]string `json:"values"`
	Data   data              `json:"data"`
	// Drafts has the text of each file that was edited in the page and not yet saved.
	Drafts map[string]string `json:"drafts"`
}

// A control's key is the name of its option on the command line. These two take a name after them.
const (
	optionKey = "option:"
	inputKey  = "set:"
)

// data is [intake.Data] with the page's names for files.
type data struct {
	// Tables may end in #SHEET.
	Tables   []string `json:"tables,omitempty"`
	Series   []string `json:"series,omitempty"`
	Outcome  string   `json:"outcome,omitempty"`
	ID       string   `json:"id,omitempty"`
	Group    string   `json:"group,omitempty"`
	Event    string   `json:"event,omitempty"`
	Encoding string   `json:"encoding,omitempty"`
	// HeaderRow is the line of the header, from 1.
	HeaderRow string `json:"headerRow,omitempty"`
}

func (c *call) requestOf(s settings) (r simkern.SimulateRequest, err error) {
	r = simkern.SimulateRequest{Study: s.Study, Seed: 1, Out: c.folder.dir, Workers: c.request.Workers, Scripts: c.scripts(s.Drafts)}
	if !isBuiltIn(s.Study) {
		if !isStudyFile(s.Study) {
			return r, fmt.Errorf("%s is not a study, whose name ends in .js or .ts", s.Study)
		}
		if r.Study, err = c.folder.path(s.Study); err != nil {
			return r, err
		}
	}
	r.Options, r.Adjust.Set = map[string]string{}, map[string]float64{}
	for _, key := range slices.Sorted(maps.Keys(s.Values)) {
		if err := c.apply(&r, key, s.Values[key]); err != nil {
			return r, err
		}
	}
	r.Data, err = c.dataOf(s.Data)
	return r, err
}

func (c *call) apply(r *simkern.SimulateRequest, key, value string) (err error) {
	if name, ok := strings.CutPrefix(key, optionKey); ok {
		r.Options[name] = value
		return nil
	}
	if name, ok := strings.CutPrefix(key, inputKey); ok {
		r.Adjust.Set[name], err = number(name, value)
		return err
	}
	switch key {
	case "samples":
		r.Samples, err = count(key, value, 1)
	case "trials":
		r.Trials, err = count(key, value, 1)
	case "seed":
		r.Seed, err = count(key, value, 0)
	case "spread":
		r.Adjust.Spread = new(float64)
		*r.Adjust.Spread, err = number(key, value)
	case "similarity":
		r.Similarity, err = c.similarityOf(value)
	default:
		err = fmt.Errorf("there is no control %q", key)
	}
	return err
}

func number(name, word string) (float64, error) {
	value, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return 0, fmt.Errorf("%s must be a number, not %q", name, word)
	}
	return value, nil
}

func count(name, word string, least int) (int, error) {
	value, err := strconv.Atoi(word)
	if err != nil || value < least {
		return 0, fmt.Errorf("%s must be a whole number from %d up, not %q", name, least, word)
	}
	return value, nil
}

func (c *call) similarityOf(name string) (string, error) {
	if script.IsScript(name) {
		return c.folder.path(name)
	}
	return name, nil
}

func (c *call) dataOf(d data) (given intake.Data, err error) {
	if len(d.Tables) == 0 {
		return given, nil
	}
	given = intake.Data{ID: d.ID, Group: d.Group, Event: d.Event}
	given.Format.Encoding = d.Encoding
	if d.HeaderRow != "" {
		if given.Format.HeaderLine, err = count("the header's line", d.HeaderRow, 1); err != nil {
			return given, err
		}
	}
	if d.Outcome != "" {
		given.Outcomes = []string{d.Outcome}
	}
	if given.Tables, err = c.tables(d.Tables); err != nil {
		return given, err
	}
	given.Series, err = c.tables(d.Series)
	return given, err
}

func (c *call) tables(names []string) (paths []string, err error) {
	for _, name := range names {
		file, sheet := name, ""
		if at := strings.LastIndexByte(name, '#'); at > 0 && c.folder.stamp(name) == "" && !strings.ContainsAny(name[at:], `/\`) {
			file, sheet = name[:at], name[at:]
		}
		c.watch(watchedFile{Name: file, Stamp: c.folder.stamp(file)})
		path, err := c.folder.file(file)
		if err == nil {
			_, err = c.folder.path(name) // it is tried first, as a file's whole name
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, path+sheet)
	}
	return paths, nil
}

// scripts keeps a study inside the folder, and lets it start no program.
func (c *call) scripts(drafts map[string]string) simkern.Scripts {
	return simkern.Scripts{
		Timeout: c.request.ScriptTimeout, Console: c,
		Stuck: func(cause error) {
			c.fail(fmt.Errorf("%w. It could not be stopped, so mend it and then start the workbench again", cause))
		},
		Reader: func(path string) ([]byte, error) {
			name := c.folder.name(path)
			content, err := c.read(name)
			if draft, ok := drafts[name]; ok {
				return []byte(draft), nil
			}
			return content, err
		},
	}
}

// options are the settings as a command line has them.
func (s settings) options() []string {
	words := s.Data.options()
	for _, key := range slices.Sorted(maps.Keys(s.Values)) {
		value := s.Values[key]
		option, name, isPair := strings.Cut(key, ":")
		if isPair {
			value = name + "=" + value
		}
		words = append(words, "--"+option, value)
	}
	return words
}

func (d data) options() (words []string) {
	if len(d.Tables) == 0 {
		return nil
	}
	add := func(option string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, option, value)
			}
		}
	}
	add("--data", d.Tables...)
	add("--series", d.Series...)
	add("--outcome", d.Outcome)
	add("--id", d.ID)
	add("--group", d.Group)
	add("--event", d.Event)
	add("--encoding", d.Encoding)
	add("--header-row", d.HeaderRow)
	return words
}

var plainWord = regexp.MustCompile(`^[\w./=:+-]+$`)

// commandLine quotes for a POSIX shell or, on Windows, for PowerShell. target is a file, and never taken for an option.
func commandLine(command, target string, options ...string) string {
	if strings.HasPrefix(target, "-") {
		target = "./" + target
	}
	quotes := strings.NewReplacer(`'`, `'\''`)
	if runtime.GOOS == "windows" {
		quotes = strings.NewReplacer(`'`, `''`, "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	}
	words := append([]string{"simkern", command, target}, options...)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + quotes.Replace(word) + "'"
		}
	}
	return strings.Join(words, " ")
}

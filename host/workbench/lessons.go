package workbench

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/simkern/simkern/host/starter"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/text"
)

// lesson is a [scripts.Guide] with the page's names for files, and its keys for controls.
type lesson struct {
	opened
	Name     string   `json:"name"`
	Title    string   `json:"title"`
	NewRows  string   `json:"newRows,omitempty"`
	Controls []string `json:"controls"`
	Steps    []step   `json:"steps"`
}

type step struct {
	scripts.Step
	Values map[string]string `json:"values"`
}

// lesson puts a lesson's files in a folder of its name, as `simkern lesson` does, and keeps any that are there.
func (c *call) lesson(name string) (lesson, error) {
	guides, err := scripts.Guides()
	at := slices.IndexFunc(guides, func(guide scripts.Guide) bool { return guide.Name == name })
	if at < 0 {
		return lesson{}, errors.Join(err, text.Unknown("lesson", name, scripts.Names("lessons")))
	}
	dir, err := c.folder.path(name)
	if err == nil {
		err = c.folder.checkLinks(name)
	}
	if err == nil {
		_, err = starter.Lesson(name, dir)
	}
	if err != nil {
		return lesson{}, err
	}
	return lessonOf(guides[at])
}

func lessonOf(guide scripts.Guide) (lesson, error) {
	l := lesson{Name: guide.Name, Title: guide.Title}
	l.Study, l.Data.Outcome = path.Join(guide.Name, guide.Study), guide.Outcome
	for _, table := range guide.Data {
		l.Data.Tables = append(l.Data.Tables, path.Join(guide.Name, table))
	}
	if guide.New != "" {
		l.NewRows = path.Join(guide.Name, guide.New)
	}
	// The user's copy may be half edited, so the keys are read from the lesson's own.
	embedded := func(file string) ([]byte, error) { return scripts.FS.ReadFile(filepath.ToSlash(file)) }
	original, err := scripting.Load(script.OnDisk("lessons/"+l.Study).Through(embedded), nil, scripting.Host{})
	if err != nil {
		return l, err
	}
	for _, name := range guide.Controls {
		l.Controls = append(l.Controls, keyOf(name, original))
	}
	for _, given := range guide.Steps {
		s := step{given, map[string]string{}}
		for name, value := range given.Set {
			s.Values[keyOf(name, original)] = inFolder(guide.Name, value)
		}
		if sweep := s.Sweep; sweep != nil {
			sweep.Key = keyOf(sweep.Key, original)
			for i, value := range sweep.Values {
				sweep.Values[i] = inFolder(guide.Name, value)
			}
		}
		l.Steps = append(l.Steps, s)
	}
	return l, nil
}

func keyOf(name string, study *scripting.Study) string {
	switch {
	case slices.Contains(study.OptionKeys, name):
		return optionKey + name
	case slices.Contains([]string{"similarity", "samples", "trials", "spread", "seed"}, name):
		return name
	}
	return inputKey + name
}

// inFolder places a value that is a plugin's file.
func inFolder(folder, value string) string {
	if script.IsScript(value) {
		return path.Join(folder, value)
	}
	return value
}

// example copies one of the gallery's studies into the folder examples, unless it is there.
func (c *call) example(name string) (opened, error) {
	example, found := starter.FindExample(name)
	if !found {
		return opened{}, fmt.Errorf("there is no example %q", name)
	}
	folder := path.Join("examples", name)
	dir, err := c.folder.path(folder)
	if err == nil {
		_, err = example.Write(dir)
	}
	if err != nil && !errors.Is(err, starter.ErrTaken) {
		return opened{}, err
	}
	o := opened{Study: path.Join(folder, name+".js"), Data: data{Outcome: example.Outcome}}
	if example.Data != "" {
		o.Data.Tables = []string{path.Join(folder, example.Data)}
	}
	if example.Series != "" {
		o.Data.Series = []string{path.Join(folder, example.Series)}
	}
	return o, nil
}

// Package starter writes first studies and lessons for a user to run and then change.
package starter

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/internal/atomicfile"
	"github.com/simkern/simkern/models/petab"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/progress"
	"github.com/simkern/simkern/solvers/text"
)

const (
	typesFile = "simkern.d.ts"
	// header makes editors check a study against the types beside it.
	header = "// @ts-check\n/// <reference path=\"./" + typesFile + "\" />\n"
)

// ErrTaken means that a study of that name is there already.
var ErrTaken = errors.New("is already there; choose another name")

// Study writes a study file, with the types beside it, and returns its path. from is a
// built-in study, a model file, a PEtab problem, or "" for a small example. A model file may come
// with a table of samples.
func Study(ctx context.Context, name, from string, data intake.Data, begin progress.Begin) (path string, err error) {
	path = name
	if !script.IsScript(name) {
		path += ".js"
	}
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s %w", path, ErrTaken)
	}
	var source []byte
	switch builtIn := scripts.Names("studies"); {
	case data.Tables != nil:
		source, err = forTable(ctx, from, filepath.Dir(path), data, begin)
	case from == "":
		source, err = scripts.FS.ReadFile("templates/study.js")
	case slices.Contains(builtIn, from):
		source, err = scripts.FS.ReadFile("studies/" + from + ".js")
	case filepath.Ext(from) == "":
		err = text.Unknown("built-in study or example", from, append(builtIn, scripts.Names("gallery")...))
	case petab.IsProblem(from):
		source, err = forProblem(from, filepath.Dir(path))
	default:
		source, err = forModel(ctx, from, filepath.Dir(path), nil, begin)
	}
	if err != nil {
		return "", err
	}
	if err := addTypes(filepath.Dir(path)); err != nil {
		return "", err
	}
	return path, atomicfile.WriteBytes(path, append([]byte(header), source...))
}

func addTypes(folder string) error { return copyMissing(typesFile, filepath.Join(folder, typesFile)) }

// copyMissing leaves a file that is there already, as the user may have changed it.
func copyMissing(embedded, path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := scripts.FS.ReadFile(embedded)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return err
	}
	if script.IsScript(embedded) && embedded != typesFile {
		data = append([]byte(header), data...)
	}
	return atomicfile.WriteBytes(path, data)
}

// stepsFile has a lesson's words, on lines that start with #, and its commands.
const stepsFile = "steps.txt"

// Step is a paragraph of a lesson, or else a command line.
type Step struct {
	Words   string
	Command []string
}

// Lesson puts a lesson's files in a folder, and returns its steps for that folder.
func Lesson(name, folder string) (steps []Step, err error) {
	if !slices.Contains(scripts.Names("lessons"), name) {
		return nil, text.Unknown("lesson", name, scripts.Names("lessons"))
	}
	root := "lessons/" + name
	err = fs.WalkDir(scripts.FS, root, func(embedded string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == stepsFile || entry.Name() == scripts.GuideFile {
			return err
		}
		return copyMissing(embedded, filepath.Join(folder, strings.TrimPrefix(embedded, root)))
	})
	if err != nil {
		return nil, err
	}
	listed, err := scripts.FS.ReadFile(root + "/" + stepsFile)
	for line := range strings.Lines(string(listed)) {
		if words, ok := strings.CutPrefix(line, "#"); ok {
			steps = append(steps, Step{Words: strings.ReplaceAll(strings.TrimSpace(words), "DIR", folder)})
		} else if command := strings.Fields(line); len(command) > 0 {
			for i, word := range command {
				command[i] = strings.ReplaceAll(word, "DIR", folder)
			}
			steps = append(steps, Step{Command: command})
		}
	}
	return steps, errors.Join(err, addTypes(folder))
}

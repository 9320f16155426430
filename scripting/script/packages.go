package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// Packages are found as Node finds them, but through [Files], so that a run folder keeps its own
// copy. esbuild's resolver would need the disk. A package is a guest like any other script.

const mostFoldersUp = 32

// manifest is a package.json.
type manifest struct {
	Exports      json.RawMessage
	Module, Main string
}

// inPackage gives the file that an import such as "simple-statistics" or "@scope/name/part" stands
// for. A package may have one file for import, and another for require.
func (b *Bundle) inPackage(imported, importer string, required bool) (string, error) {
	condition := "import"
	if required {
		condition = "require"
	}
	words := 1
	if strings.HasPrefix(imported, "@") {
		words = 2
	}
	parts := strings.Split(imported, "/")
	words = min(words, len(parts))
	name, subpath := strings.Join(parts[:words], "/"), strings.Join(append([]string{"."}, parts[words:]...), "/")
	for up, above := 0, path.Dir(importer); up < mostFoldersUp && name != ""; up, above = up+1, path.Join(above, "..") {
		folder := path.Join(above, "node_modules", name)
		data, err := b.Files.Read(path.Join(folder, "package.json"))
		if err != nil {
			continue
		}
		var found manifest
		if err := json.Unmarshal(data, &found); err != nil {
			return "", fmt.Errorf("cannot import %q: its package.json is damaged: %w", imported, err)
		}
		file := found.file(subpath, condition)
		if file == "" {
			return "", fmt.Errorf("cannot import %q: the package %s does not export it", imported, name)
		}
		return path.Join(folder, file), nil
	}
	return "", fmt.Errorf(`cannot import %q: it is in no node_modules folder. A script may import "simkern", "simkern/plugins/NAME", `+
		"paths that start with ./ or ../, and packages that npm has installed, but none of Node's own modules, such as fs", imported)
}

func (m manifest) file(subpath, condition string) string {
	switch {
	case m.Exports != nil:
		return exportedFile(m.Exports, subpath, condition)
	case subpath != ".":
		return subpath
	case condition == "require":
		return cmp.Or(m.Main, m.Module, "index.js")
	}
	return cmp.Or(m.Module, m.Main, "index.js")
}

// exportedFile follows a package's exports: a file, a list of alternatives, or an object whose keys
// are subpaths or conditions.
func exportedFile(exports json.RawMessage, subpath, condition string) string {
	var (
		file         string
		alternatives []json.RawMessage
		keyed        map[string]json.RawMessage
	)
	if json.Unmarshal(exports, &file) == nil && subpath == "." {
		return file
	}
	if json.Unmarshal(exports, &keyed) == nil {
		if target, ok := keyed[subpath]; ok {
			return exportedFile(target, ".", condition)
		}
		for _, pattern := range slices.Backward(slices.Sorted(maps.Keys(keyed))) { // the more specific first
			before, after, isPattern := strings.Cut(pattern, "*")
			rest, starts := strings.CutPrefix(subpath, before)
			if middle, ends := strings.CutSuffix(rest, after); isPattern && starts && ends {
				return strings.ReplaceAll(exportedFile(keyed[pattern], ".", condition), "*", middle)
			}
		}
		alternatives = []json.RawMessage{keyed[condition], keyed["default"], keyed["require"]}
	}
	_ = json.Unmarshal(exports, &alternatives) // only a list changes them
	for _, alternative := range alternatives {
		if file := exportedFile(alternative, subpath, condition); file != "" {
			return file
		}
	}
	return ""
}

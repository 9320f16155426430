// Package scripts embeds the JavaScript that ships in the binary: the built-in
// studies, similarity plugins, lessons and type declarations.
package scripts

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

// FS holds this folder.
//
//go:embed *
var FS embed.FS

// Names lists the entries of a folder, such as "studies", without their extensions.
func Names(folder string) []string {
	entries, _ := fs.ReadDir(FS, folder) // a folder that is not embedded has no entries
	var names []string
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), path.Ext(entry.Name())))
	}
	return names
}

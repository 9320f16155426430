//go:build unix

package manual

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

var (
	link        = regexp.MustCompile(`\]\(([^):# ]*)(?:#([^)]+))?[ )]`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\d _-]`)
)

func anchors(page string) (names []string) {
	for _, found := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	all := pages(t)
	all["../../CHANGELOG.md"] = clitest.Read(t, "../../CHANGELOG.md")
	for path, page := range all {
		for _, found := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
			target, anchor := path, found[2]
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(path), found[1])
			}
			if !exists(target) || anchor != "" && !slices.Contains(anchors(clitest.Read(t, target)), anchor) {
				t.Errorf("%s links to %s#%s", path, found[1], anchor)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := clitest.Read(t, "../../README.md")
	for path := range pages(t) {
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(readme, "(docs/"+name+")") {
			t.Errorf("%s is not listed", name)
		}
	}
}

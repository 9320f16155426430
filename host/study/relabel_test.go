package study

import (
	"os"
	"testing"

	"github.com/simkern/simkern/scripting"
)

func FuzzEditedOutcomes(f *testing.F) {
	for _, seed := range []string{"id,outcome\na,1\nb,2\n", "x\ny\n", "1,2\n", "p,q\n", "a,u\nb,v\n", "outcome,id\nu,a\n", "id\na\nb\n", "who;what\nb;2,5\n"} {
		f.Add(seed)
	}
	folder := &Folder{Dir: f.TempDir()}
	known := &samples{Table: scripting.Table{IDs: []string{"a", "b"}}}
	f.Fuzz(func(t *testing.T, content string) {
		path := folder.Path(outcomesFile)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		read, err := folder.matchLabels(known, &labels{Cells: make([]string, 2)}, Data{Path: path})
		if err == nil && len(read.Cells) != 2 {
			t.Errorf("two samples got the outcomes %q", read.Cells)
		}
	})
}

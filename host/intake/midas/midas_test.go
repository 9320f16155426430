package midas_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/intake/midas"
	"github.com/simkern/simkern/host/table"
)

func read(t *testing.T, content string) (*table.Table, error) {
	path := filepath.Join(t.TempDir(), "m.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return table.Read(path)
}

const experiment = "TR:x:CellLine,TR:egf,TR:NOCYTO,DA:a,DA:ALL,DV:a,DV:b\r1,1,0,0,0,0,0\r1,1,0,5,9,0.5, NaN\r1,,1,5,9,0.1,0.2\r"

func TestSpread(t *testing.T) {
	const plain = "id [line3_a line4_a line4_b] TR:x:CellLine [1 1 1] TR:egf [1 0 0] readout [a a b] time [5 5 9] outcome [0.5 0.1 0.2]"
	for _, c := range []struct {
		content string
		known   []string
		want    string
	}{
		{experiment, nil, plain},
		{strings.NewReplacer(",", ";", ".", ",", "\r", "\r\n", "DV", "dv").Replace(experiment), nil, "readout [a a b] time [5 5 9]"},
		{experiment, []string{"TR:x:CellLine", "TR:egf", "TR:meki"}, "TR:egf [1 1 0 0] TR:meki [0 0 0 0] readout [a b a b]"},
		{experiment, []string{"TR:x:CellLine"}, `"TR:egf": the run's table had no such column`},
		{"TR:egf,DV:a\n1,1\n", nil, "needs its times"},
		{"TR:egf,DA:a,DV:a\n1,0,1\n", nil, "no value after time 0"},
		{"TR:egf,DA:a,DV:a\n1,,1\n", nil, "needs a time of 0 or more"},
		{"TR:egf,DA:a,DV:a\n-1,3,1\n", nil, "but this is -1"},
		{"TR:egf,DA:ALL,DV:a,DV:a\n1,3,1,2\n", nil, "two columns are named"},
		{"TR:egf,DA:a,DV:a\n" + strings.Repeat("1,3,1\n", 11), nil, "limit of 10"},
	} {
		spread, err := read(t, c.content)
		if err == nil {
			spread, err = midas.Spread(spread, c.known, c.known != nil, 10)
		}
		got := fmt.Sprint(err)
		for i := 0; err == nil && i < len(spread.Columns); i++ {
			got += fmt.Sprint(" ", spread.Columns[i].Name, " ", spread.Columns[i].Cells)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q: %s, want %s", c.content, got, c.want)
		}
	}
}

func TestTreatments(t *testing.T) {
	for header, want := range map[string]string{
		"TR:EGF":             "egf false",
		"TR:Meki":            "mek true",
		"TR:MEKI":            "mek true",
		"TR:RAFI":            "Rafi false",
		"TR:Gli":             "Gli false",
		"TR:Glii":            "Gli true",
		"TR:mek:Inhibitors":  "mek true",
		"TR:Rafi:Inhibitors": "Raf true",
		"TR:Rafi:Stimuli":    "Rafi false",
		"TR:Rafi":            "could stimulate Rafi or inhibit Raf",
		"TR:meki:Stimuli":    `unknown node "meki"`,
		"TR:erki":            `unknown node "erki"`,
		"TR:egf:Drugs":       "a treatment's kind is",
		"TR:liver:CellType":  "[] <nil>",
	} {
		read, err := read(t, header+",DA:ALL,DV:mek\n1,5,1\n")
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(midas.Treatments(read, []string{"egf", "mek", "Gli", "Raf", "Rafi"})); !strings.Contains(got, want) {
			t.Errorf("%s: %s, want %s", header, got, want)
		}
	}
}

func FuzzSpread(f *testing.F) {
	f.Add(experiment)
	f.Fuzz(func(t *testing.T, content string) {
		wide, err := read(t, content)
		if err != nil || !midas.Is(wide) {
			return
		}
		_, _ = midas.Treatments(wide, []string{"egf", "a"}) // it may refuse, but not panic
		if spread, err := midas.Spread(wide, nil, false, 1000); err == nil && spread.Len() > wide.Len()*len(wide.Columns) {
			t.Errorf("%d measurements", spread.Len())
		}
	})
}

package simkern

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/simkern/simkern/host/internal/atomicfile"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/table"
)

// CSV is the content of sweep.csv.
func (r *SweepResult) CSV() []byte {
	var file bytes.Buffer
	w := table.NewWriter(&file)
	w.Text("value", "seed", "score", "kernelAlone", "withoutKernel")
	w.EndRow()
	for _, point := range r.Points {
		w.Text(point.Value)
		w.Number(float64(point.Seed))
		for _, score := range point.Scores() {
			if score == nil {
				score = new(math.NaN())
			}
			w.Number(*score)
		}
		w.EndRow()
	}
	_ = w.Flush() // a buffer takes every write
	return file.Bytes()
}

func checkSweepFolder(folder string) error {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return badRequest("%s is a file, and --out takes a folder", folder)
	}
	return runfolder.Guard(filepath.Join(folder, "sweep.csv"))
}

// save moves aside any other sweep that the folder has.
func (r *SweepResult) save(folder string, observer Observer) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	stem := filepath.Join(folder, "sweep")
	files := map[string][]byte{".csv": r.CSV(), ".svg": r.Figure().SVG()}
	aside, moved := unusedStem(stem), false
	for _, extension := range []string{".csv", ".svg"} {
		if earlier, err := os.ReadFile(stem + extension); err == nil && !bytes.Equal(earlier, files[extension]) {
			if err := atomicfile.Rename(stem+extension, aside+extension); err != nil {
				return err
			}
			moved = true
		}
		if err := atomicfile.WriteBytes(stem+extension, files[extension]); err != nil {
			return err
		}
	}
	if moved {
		observer.Note("the earlier sweep is kept as " + aside + ".*")
	}
	r.Table, r.Plot = stem+".csv", stem+".svg"
	return nil
}

func unusedStem(stem string) string {
	exists := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	for number := 1; ; number++ {
		if aside := fmt.Sprint(stem, "-", number); !exists(aside+".csv") && !exists(aside+".svg") {
			return aside
		}
	}
}

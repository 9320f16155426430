// Package original reads and writes the folders of the original SimKern tool (Deist et al. 2019).
package original

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/external"
	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/solvers/text"
)

// Files in the working folder.
const (
	matrixFile   = "Sim0GenomesMatrix.csv"
	outcomesFile = "SimulationOutputs/Sim0Output.csv"
)

// Find returns the folder in which the original's SIM0 left its files: dir, or its GenomeFiles.
func Find(dir string) (working string, found bool) {
	for _, working := range []string{filepath.Join(dir, external.WorkingFolder), dir} {
		if _, err := os.Stat(filepath.Join(working, matrixFile)); err == nil || keyExtension(working) != "" {
			return working, true
		}
	}
	return "", false
}

func keyExtension(working string) string {
	keys, _ := fs.Glob(os.DirFS(working), external.KeyName(0)+".*") // the pattern is valid
	if len(keys) == 0 {
		return ""
	}
	return filepath.Ext(keys[0])
}

// samples are SIM0's results, as text.
type samples struct {
	names    []string
	rows     [][]string
	outcomes []string // nil if there are none
}

// WriteTable writes the samples in a working folder as a table with ids, names and outcomes.
// If features is as long as a row and the key files have other names, it names the columns.
func WriteTable(working string, features []string, out *table.Writer) error {
	s, err := readSamples(working)
	if err != nil {
		return err
	}
	if len(features) == len(s.names) && slices.ContainsFunc(features, func(name string) bool { return !slices.Contains(s.names, name) }) {
		s.names = features
	}
	out.Text("id")
	out.Text(s.names...)
	if s.outcomes != nil {
		out.Text("outcome")
	}
	out.EndRow()
	for row, cells := range s.rows {
		out.Text(strconv.Itoa(row + 1))
		out.Text(cells...)
		if s.outcomes != nil {
			out.Text(s.outcomes[row])
		}
		out.EndRow()
	}
	return out.Flush()
}

// readSamples prefers the key files, which are what templates load. The matrix tells how
// many there are, as an earlier and larger run may have left more.
func readSamples(working string) (*samples, error) {
	s := &samples{}
	matrix, err := table.ReadAs(filepath.Join(working, matrixFile), table.NoHeader)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if extension := keyExtension(working); extension != "" {
		for row := 0; matrix == nil || row < matrix.Len(); row++ {
			if err := s.addKey(filepath.Join(working, external.KeyName(row)+extension)); matrix == nil && errors.Is(err, fs.ErrNotExist) {
				break
			} else if err != nil {
				return nil, err
			}
		}
	} else {
		s.rows = make([][]string, matrix.Len())
		for i, column := range matrix.Columns {
			s.names = append(s.names, "coefficient"+strconv.Itoa(i+1))
			for row, cell := range column.Cells {
				s.rows[row] = append(s.rows[row], cell)
			}
		}
	}
	return s, s.addOutcomes(filepath.Join(working, outcomesFile))
}

func (s *samples) addKey(path string) error {
	content, err := text.ReadFile(path)
	if err != nil {
		return err
	}
	var names, values []string
	for number, line := range strings.Split(content, "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		name, value, _ := strings.Cut(strings.TrimSuffix(line, ";"), "=")
		if _, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err != nil {
			return fmt.Errorf("%s:%d: a key file has one `name=number;` on each line, not %.60q", path, number+1, line)
		}
		names, values = append(names, strings.TrimSpace(name)), append(values, strings.TrimSpace(value))
	}
	if s.rows == nil {
		s.names = names
	} else if !slices.Equal(s.names, names) {
		return fmt.Errorf("%s names other features than the first key file", path)
	}
	s.rows = append(s.rows, values)
	return nil
}

func (s *samples) addOutcomes(path string) error {
	read, err := table.ReadAs(path, table.NoHeader)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	outcomes, err := read.Vector()
	if err != nil {
		return err
	}
	if len(outcomes.Cells) != len(s.rows) {
		return fmt.Errorf("row counts differ: %s has %d outcomes, and there are %d samples", path, len(outcomes.Cells), len(s.rows))
	}
	s.outcomes = outcomes.Cells
	return nil
}

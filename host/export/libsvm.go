package export

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/internal/atomicfile"
	"github.com/simkern/simkern/host/runfolder"
)

// kernelLIBSVM writes a precomputed kernel for svm-train -t 4, which has no label for "unknown"
// and trains on every line. So samples without an outcome go to a second file, for svm-predict.
// Each line has its sample's number and all columns, which lets libsvm take any subset of them.
func kernelLIBSVM(folder *runfolder.Contents, matrix Matrix, path string) (note string, err error) {
	labels, err := libsvmLabels(folder)
	if err != nil {
		return "", err
	}
	write := func(path string, labelled bool) error {
		return atomicfile.Write(path, func(out io.Writer) error {
			return writeLines(matrix, out, func(line []byte, row int, values []float64) []byte {
				if (labels[row] != "") != labelled {
					return line
				}
				line = fmt.Appendf(line, "%s 0:%d", cmp.Or(labels[row], "0"), row+1)
				for column, value := range values {
					line = append(strconv.AppendInt(append(line, ' '), int64(column+1), 10), ':')
					line = strconv.AppendFloat(line, value, 'g', -1, 64)
				}
				return append(line, '\n')
			})
		})
	}
	switch {
	case !slices.Contains(labels, ""):
		return "", write(path, true)
	case slices.Max(labels) == "":
		return "no sample has an outcome, so every label is 0", write(path, false)
	}
	others := strings.TrimSuffix(path, filepath.Ext(path)) + ".unlabelled" + filepath.Ext(path)
	if err := write(others, false); err != nil {
		return "", err
	}
	return "the samples that have no outcome are in " + others + ", for svm-predict", write(path, true)
}

// libsvmLabels must be numbers, so classes of text count from 1. No outcome is "".
func libsvmLabels(folder *runfolder.Contents) ([]string, error) {
	data, _, err := folder.Outcomes()
	if err != nil {
		return nil, err
	}
	numbered := true
	for _, class := range data.Outcomes.Classes {
		_, err := strconv.ParseFloat(class.Label, 64)
		numbered = numbered && err == nil
	}
	labels := make([]string, len(data.Outcomes.Values))
	for row, outcome := range data.Outcomes.Values {
		switch {
		case math.IsNaN(outcome):
		case numbered:
			labels[row] = data.Outcomes.Format(outcome)
		default:
			labels[row] = strconv.Itoa(int(outcome) + 1)
		}
	}
	return labels, nil
}

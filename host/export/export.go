// Package export writes a run's kernel, responses and draws for other programs.
package export

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/internal/atomicfile"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/runfolder/blocks"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/parallel"
)

// ErrFormat means that a file's name does not end in a format that the export has.
var ErrFormat = errors.New("the name after --out must end in")

// Kernel writes the whole matrix, as its path's extension says. It may have a note for the user.
func Kernel(ctx context.Context, folder *runfolder.Contents, path string, observer study.Observer) (note string, err error) {
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".csv" && extension != ".npy" && extension != ".libsvm" {
		return "", fmt.Errorf("%w .csv, .npy or .libsvm", ErrFormat)
	}
	stored, err := folder.Kernel()
	matrix := Watch(ctx, stored, observer)
	switch {
	case err != nil:
		return "", err
	case extension == ".csv":
		return "", atomicfile.Write(path, func(out io.Writer) error { return CSV(matrix, "\n", out) })
	case extension == ".npy":
		return "", atomicfile.Write(path, func(out io.Writer) error { return kernelNumPy(matrix, out) })
	}
	return kernelLIBSVM(folder, matrix, path)
}

// CSV writes a bare matrix, each number in the shortest form that reads back exactly.
func CSV(matrix Matrix, lineEnd string, out io.Writer) error {
	return writeLines(matrix, out, func(line []byte, _ int, values []float64) []byte {
		for _, value := range values {
			line = append(strconv.AppendFloat(line, value, 'g', -1, 64), ',')
		}
		return append(line[:len(line)-1], lineEnd...)
	})
}

// writeLines formats a batch of rows at a time on all cores, as that is most of the work.
func writeLines(matrix Matrix, out io.Writer, format func(line []byte, row int, values []float64) []byte) error {
	const batchEntries = 1 << 20
	n := matrix.Size()
	height := min(n, max(1, batchEntries/n))
	batch, lines := make([]float64, height*n), make([][]byte, height)
	return matrix.EachRow(func(row int, values []float64) error {
		held := row%height + 1
		copy(batch[(held-1)*n:], values)
		if held < height && row < n-1 {
			return nil
		}
		err := parallel.For(context.Background(), parallel.Workers(0), held, func(_, i int) error {
			lines[i] = format(lines[i][:0], row+1-held+i, batch[i*n:][:n])
			return nil
		})
		for i := 0; err == nil && i < held; i++ {
			_, err = out.Write(lines[i])
		}
		return err
	})
}

func kernelNumPy(matrix Matrix, out io.Writer) error {
	if err := numPyHeader(out, matrix.Size(), matrix.Size()); err != nil {
		return err
	}
	return matrix.EachRow(func(_ int, values []float64) error {
		_, err := out.Write(blocks.Bytes(values))
		return err
	})
}

// numPyHeader starts a .npy file of float64. The libraries write only arrays that are in memory whole.
func numPyHeader(out io.Writer, shape ...int) error {
	const start, alignment = "\x93NUMPY\x01\x00", 64
	header := "{'descr': '<f8', 'fortran_order': False, 'shape': ("
	for _, length := range shape {
		header += strconv.Itoa(length) + ", "
	}
	header += "), }"
	header += strings.Repeat(" ", -(len(start)+2+len(header)+1)&(alignment-1)) + "\n"
	_, err := out.Write(append(binary.LittleEndian.AppendUint16([]byte(start), uint16(len(header))), header...))
	return err
}

// Responses writes a tidy .csv table, or a .npy array of shape (trials, samples, entities, times).
// In the array a class or number is one entity at one time, and a failed run is NaN. Classes of
// text are numbered there from 0 as they first occur, and their names are returned.
func Responses(ctx context.Context, folder *runfolder.Contents, path string, observer study.Observer) (classes []string, err error) {
	ending := strings.ToLower(filepath.Ext(path))
	if ending != ".csv" && ending != ".npy" {
		return nil, fmt.Errorf("%w .csv or .npy", ErrFormat)
	}
	survey, err := folder.Survey()
	if err != nil {
		return nil, err
	}
	runs, err := folder.Runs()
	if err != nil {
		return nil, err
	}
	trials := watchTrials(ctx, runs, survey.Trials, observer)
	if ending == ".csv" {
		return nil, atomicfile.Write(path, func(out io.Writer) error { return responsesCSV(runs.IDs, trials, out) })
	}
	numbering := classNumbers{numbers: map[string]float64{}}
	err = atomicfile.Write(path, func(out io.Writer) error {
		err := numPyHeader(out, len(survey.Trials), len(survey.Keys), max(len(survey.Shape.Entities), 1), max(len(survey.Shape.Times), 1))
		if err != nil {
			return err
		}
		return trials(func(_ int, responses *study.Responses) error {
			_, err := out.Write(blocks.Bytes(numbering.flatten(responses)))
			return err
		})
	})
	return numbering.names, err
}

type classNumbers struct {
	numbers map[string]float64
	names   []string
}

func (c *classNumbers) flatten(responses *study.Responses) []float64 {
	values := responses.Curves
	if len(values) == 0 {
		values = responses.Outcomes
		for run := range responses.Texts {
			name := responses.Outcome(run).String()
			if _, known := c.numbers[name]; !known && !responses.Failed(run) {
				c.numbers[name], c.names = float64(len(c.names)), append(c.names, name)
			}
			values[run] = c.numbers[name]
		}
	}
	width := len(values) / responses.Len()
	for run := range responses.Failures {
		for i := range width {
			values[run*width+i] = math.NaN()
		}
	}
	return values
}

package workbench

import (
	"encoding/csv"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/host/table"
)

// kept is something that was written to the folder, with the command that writes the same.
type kept struct {
	Command string `json:"command"`
	remarks
	// Table has the whole file, if it is one, and Head its first rows.
	Table string     `json:"table,omitempty"`
	Head  [][]string `json:"head,omitempty"`
}

type runQuestion struct {
	Settings settings
	Out      string
	Replace  bool
}

// run is `simkern run`.
func (c *call) run(q runQuestion) (kept, error) {
	if len(q.Settings.Drafts) > 0 {
		return kept{}, errors.New("save the edited files first, so that the run can be made again from them")
	}
	request, err := c.requestOf(q.Settings)
	if err != nil {
		return kept{}, err
	}
	if request.Out, err = c.folder.place(q.Out, q.Replace); err != nil {
		return kept{}, err
	}
	if err := c.folder.checkLinks(q.Out); err != nil {
		return kept{}, err
	}
	request.Overwrite = q.Replace
	options := append(q.Settings.options(), "--out", q.Out)
	if q.Replace {
		options = append(options, "--overwrite")
	}
	_, err = simkern.Run(c.ctx, simkern.RunRequest{SimulateRequest: request}, c.observer())
	return kept{Command: commandLine("run", q.Settings.Study, options...), remarks: c.remarks()}, err
}

type predictQuestion struct {
	Run string
	// Data has the new rows. With none, the run's rows that have no outcome are predicted.
	Data    data
	Out     string
	Replace bool
}

// predict is `simkern predict`.
func (c *call) predict(q predictQuestion) (answer kept, err error) {
	request := simkern.PredictRequest{Scripts: c.scripts(nil), Workers: c.request.Workers}
	if request.Dir, err = c.folder.path(q.Run); err != nil {
		return answer, err
	}
	if request.Data, err = c.dataOf(q.Data); err != nil {
		return answer, err
	}
	if slices.Contains(slices.Concat(q.Data.Tables, q.Data.Series), path.Clean(q.Out)) {
		return answer, fmt.Errorf("%s is the table to predict, so save the predictions under another name", q.Out)
	}
	_, err = c.folder.place(q.Out, q.Replace) // asked before the work, and not after it
	if err = errors.Join(err, c.folder.checkLinks(q.Run)); err != nil {
		return answer, err
	}
	predictions, err := simkern.Predict(c.ctx, request, c.observer())
	if err != nil {
		return answer, err
	}
	answer = kept{Command: commandLine("predict", q.Run, append(q.Data.options(), "--out", q.Out)...), remarks: c.remarks()}
	if answer.Table, err = tableText(predictions.Write); err != nil {
		return answer, err
	}
	answer.Head = firstRows(answer.Table)
	return answer, c.folder.write(q.Out, q.Replace, strings.NewReader(answer.Table))
}

func tableText(fill func(*table.Writer)) (string, error) {
	var out strings.Builder
	w := table.NewWriter(&out)
	fill(w)
	err := w.Flush()
	return out.String(), err
}

// firstRows shortens numbers to what is worth reading on a screen.
func firstRows(written string) (rows [][]string) {
	const mostRows = 100
	reader := csv.NewReader(strings.NewReader(written))
	for len(rows) <= mostRows {
		cells, err := reader.Read()
		if err != nil {
			break
		}
		for i := 1; i < len(cells); i++ {
			if value, err := strconv.ParseFloat(cells[i], 64); err == nil && strings.Contains(cells[i], ".") {
				cells[i] = strconv.FormatFloat(value, 'g', 4, 64)
			}
		}
		rows = append(rows, cells)
	}
	return rows
}

// reportPolicy gives a report an origin of its own and no scripts, since any file may have that name.
const reportPolicy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"

func (s *Server) serveReport(w http.ResponseWriter, r *http.Request) {
	file, err := s.folder.file(path.Join(r.URL.Query().Get("run"), runfolder.ReportFile))
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Security-Policy", reportPolicy)
	http.ServeFile(w, r, file)
}

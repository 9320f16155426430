package starter

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/internal/atomicfile"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/random"
)

// Example is a complete study of the gallery. Its files are in scripts/gallery, and its tables are simulated.
type Example struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Data, Series and Outcome are what `run` takes as --data, --series and --outcome, where the study needs them.
	Data    string `json:"data,omitempty"`
	Series  string `json:"series,omitempty"`
	Outcome string `json:"outcome,omitempty"`

	simulate func(*random.Stream) tables
}

// Gallery has an example of each kind of model and table.
var Gallery = []Example{
	{Name: "cultures", Summary: "a plain spreadsheet: bacteria under an antibiotic", Data: "cultures.csv", Outcome: "density", simulate: simulateCultures},
	{Name: "dosing", Summary: "dosing records: drug levels in patients", Data: "records.csv", simulate: simulateDosing},
	{Name: "weather", Summary: "a time series for each sample: leaves in spring", Data: "plots.csv", Series: "weather.csv", Outcome: "leaves", simulate: simulateWeather},
	{Name: "petab", Summary: "a PEtab problem: a pulse of kinase activity", simulate: simulatePulses},
	{Name: "signalling", Summary: "a signed graph and a MIDAS table: ligands and inhibitors", Data: "midas.csv", simulate: simulateSignalling},
	{Name: "mutations", Summary: "mutations on a logical model: response to a drug", Data: "lines.csv", Outcome: "response", simulate: simulateLines},
	{Name: "outbreak", Summary: "stochastic reactions: an infection in schools"},
	{Name: "plugin", Summary: "your own similarity: cells that pulse out of step"},
}

// FindExample looks a name up in the gallery.
func FindExample(name string) (Example, bool) {
	at := slices.IndexFunc(Gallery, func(e Example) bool { return e.Name == name })
	if at < 0 {
		return Example{}, false
	}
	return Gallery[at], true
}

// Write makes a new folder with the example's files, and returns the arguments that `simkern run` needs for it.
// The study is named after the folder, so that each has its own run folder.
func (e Example) Write(folder string) (arguments []string, err error) {
	if _, err := os.Lstat(folder); err == nil {
		return nil, fmt.Errorf("%s %w", folder, ErrTaken)
	}
	root, study := path.Join("gallery", e.Name), filepath.Join(folder, filepath.Base(folder)+".js")
	files, err := fs.ReadDir(scripts.FS, root)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(files, func(file fs.DirEntry) bool { return strings.EqualFold(file.Name(), filepath.Base(study)) }) {
		study = filepath.Join(folder, studyFile)
	}
	for _, file := range files {
		written := filepath.Join(folder, file.Name())
		if file.Name() == studyFile {
			written = study
		}
		if err := copyMissing(path.Join(root, file.Name()), written); err != nil {
			return nil, err
		}
	}
	if err := e.writeTables(folder); err != nil {
		return nil, err
	}
	return e.arguments(study), addTypes(folder)
}

const studyFile = "study.js"

func (e Example) writeTables(folder string) error {
	if e.simulate == nil {
		return nil
	}
	stream := random.Key(1).Name(e.Name).Stream()
	for name, content := range e.simulate(&stream) {
		if err := atomicfile.WriteBytes(filepath.Join(folder, name), []byte(content)); err != nil {
			return err
		}
	}
	return nil
}

func (e Example) arguments(study string) []string {
	arguments, folder := []string{study}, filepath.Dir(study)
	if e.Data != "" {
		arguments = append(arguments, "--data", filepath.Join(folder, e.Data))
	}
	if e.Series != "" {
		arguments = append(arguments, "--series", filepath.Join(folder, e.Series))
	}
	if e.Outcome != "" {
		arguments = append(arguments, "--outcome", e.Outcome)
	}
	return arguments
}

package cli_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

// comparisonFiles writes 24 samples in a new working folder, in the original tool's layout and in others.
func comparisonFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	var features, outcomes, kernel, named, labels []string
	for i := range 24 {
		var row []string
		for j := range 24 {
			row = append(row, fmt.Sprint(1-math.Abs(float64(i-j))/32))
		}
		features, outcomes = append(features, fmt.Sprintf("%d.5,%d", i, i%3)), append(outcomes, fmt.Sprint(i/12))
		named = append(named, fmt.Sprintf("%s;P%d;%d,5", []string{"liver", "lung", "skin"}[i%3], i, i))
		kernel, labels = append(kernel, strings.Join(row, ",")), append(labels, fmt.Sprintf("P%d,%s", i, []string{"grows", "responds"}[i/12]))
	}
	slices.Reverse(named)
	for name, lines := range map[string][]string{
		"x.csv": features, "y.csv": {strings.Join(outcomes, ",")}, "k.csv": kernel,
		"named.csv": append([]string{"\uFEFFsite;ID;dose"}, named...), "labels.csv": append([]string{"id,response"}, labels...),
		"short.csv": features[1:], "oblong.csv": kernel[1:], "lopsided.csv": append([]string{kernel[1], kernel[0]}, kernel[2:]...),
		"same.csv": slices.Repeat([]string{"1"}, 24), "few-x.csv": features[10:14], "few-y.csv": outcomes[10:14],
		"strangers.csv": append([]string{"site;ID;dose", "skin;Q1;1,5"}, named[1:]...),
	} {
		clitest.Write(t, ".", name, strings.Join(lines, "\r\n")+"\r\n")
	}
}

func comparisonScores(t *testing.T, line string) string {
	t.Helper()
	clitest.OK(t, strings.Fields("compare --repetitions 2 --fractions 0.5,1 --trees 10 "+line)...)
	return clitest.Read(t, "compare.csv")
}

func TestCompareTakesTheOriginalFiles(t *testing.T) {
	comparisonFiles(t)
	both := comparisonScores(t, "--features x.csv --outcomes y.csv --kernel k.csv --task classify --categorical 1 --plot bars.png --runs runs.jsonl")
	if !strings.HasPrefix(both, "algorithm,size,repetition,score\nnn,6,1,") || !strings.Contains(both, "\nsim-svm,12,1,1\n") {
		t.Errorf("compare.csv is\n%s", both)
	}
	if picture, _ := os.ReadFile("bars.png"); !strings.HasPrefix(string(picture), "\x89PNG") {
		t.Error("bars.png is not a picture")
	}
	runs, _ := os.ReadFile("runs.jsonl")
	var first struct{ Train, Validation, Test []int }
	if err := json.NewDecoder(strings.NewReader(string(runs))).Decode(&first); err != nil || len(first.Train) != 6 || len(first.Test) != 6 {
		t.Errorf("the first run is %+v, %v", first, err)
	}
	if named := comparisonScores(t, "--features named.csv --outcomes labels.csv --kernel k.csv"); named != both {
		t.Errorf("with headers, text and ids in another order:\n%s\nwant\n%s", named, both)
	}
	_, kernelOnly, _ := strings.Cut(comparisonScores(t, "--outcomes y.csv --kernel k.csv"), "\n")
	if featuresOnly := comparisonScores(t, "--outcomes y.csv --features x.csv --categorical 1"); !strings.HasPrefix(both, featuresOnly+kernelOnly) {
		t.Errorf("the features alone gave\n%s\nand the kernel alone\n%s", featuresOnly, kernelOnly)
	}
}

func TestRunComparesAtTheStudysShares(t *testing.T) {
	t.Chdir(t.TempDir())
	var result struct {
		Report  string
		Compare struct{ Results []struct{ Size int } }
	}
	if err := json.Unmarshal([]byte(clitest.OK(t, strings.Fields("run radiation --samples 24 --trials 3 --seed 5 --compare --json")...).Stdout), &result); err != nil {
		t.Fatal(err)
	}
	if got := result.Compare.Results; len(got) != 8*3 { // two of the five shares give too few rows
		t.Errorf("the sizes are %v", got)
	}
	if page, _ := os.ReadFile(result.Report); !strings.Contains(string(page), "figure-compare-boxes") {
		t.Errorf("%q lacks the comparison", result.Report)
	}
	clitest.OK(t, strings.Fields("compare radiation.run --algorithms nn --out alone.csv")...)
	all, _ := os.ReadFile("radiation.run/compare.csv")
	if alone, _ := os.ReadFile("alone.csv"); len(alone) < 100 || !strings.HasPrefix(string(all), string(alone)) {
		t.Errorf("compare gave\n%s\nand run --compare\n%s", alone, all)
	}
}

func TestCompareReportsCappedFits(t *testing.T) {
	comparisonFiles(t)
	result := clitest.OK(t, strings.Fields("compare --outcomes y.csv --kernel k.csv --algorithms sim-svm --max-iter 1 --repetitions 1 --fractions 1 --json --out deep/er")...)
	var summary struct{ Results []struct{ Fits, Capped int } }
	if err := json.Unmarshal([]byte(result.Stdout), &summary); err != nil || summary.Results[0].Fits != 25 ||
		!strings.Contains(result.Stderr, fmt.Sprint(summary.Results[0].Capped, " SVM fits stopped")) {
		t.Errorf("%+v, %v", result, err)
	}
	if _, err := os.Stat(filepath.Join("deep", "er", "compare.csv")); err != nil {
		t.Error(err)
	}
}

func TestCompareNamesBadInput(t *testing.T) {
	comparisonFiles(t)
	for line, want := range map[string]string{
		"--outcomes y.csv --kernel oblong.csv":                   "oblong.csv: the kernel is not square",
		"--outcomes y.csv --kernel lopsided.csv":                 "lopsided.csv: the kernel is not symmetric",
		"--outcomes y.csv --features short.csv":                  "short.csv has 23 rows, but y.csv has 24",
		"--outcomes same.csv --features x.csv":                   "only one class",
		"--outcomes few-y.csv --features few-x.csv":              "too few rows",
		"--outcomes y.csv --features x.csv --fractions 0.01":     "no training share gives two",
		"--outcomes labels.csv --features strangers.csv":         `no row with the id "P23"`,
		"--outcomes y.csv --features x.csv --categorical 2":      "no column 2",
		"--outcomes y.csv --features x.csv --algorithms sim-svm": "sim-svm needs a kernel",
		"--outcomes y.csv --features x.csv --out x.csv":          "not a file that compare wrote",
	} {
		clitest.Fails(t, 1, want, strings.Fields("compare "+line)...)
	}
	for line, want := range map[string]string{
		"--features x.csv":      "needs DIR, or --outcomes",
		"folder --kernel k.csv": "has its own data",
		"--outcomes y.csv --features x.csv --algorithms rbf-smv": "rbf-svm",
		"--outcomes y.csv --features x.csv --fractions 50":       "at most 1",
		"--outcomes y.csv --features x.csv --task cluster":       "classify or regress",
		"--outcomes y.csv --features x.csv --plot bars.jpg":      ".svg or .png",
	} {
		clitest.Fails(t, 2, want, strings.Fields("compare "+line)...)
	}
}

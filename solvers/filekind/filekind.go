// Package filekind knows files by their endings, so that one given in the wrong place is named as
// what it is, and not read as something else.
package filekind

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Kind is what a file holds, as a message says it.
type Kind string

// The kinds that some command reads.
const (
	Table    Kind = "a table"
	Study    Kind = "a study"
	SBML     Kind = "an SBML model"
	Logical  Kind = "a logical model"
	Flow     Kind = "a flow problem"
	Problem  Kind = "a PEtab problem"
	unusable Kind = ""
)

const (
	writeStudy = "write a study of it with `simkern new NAME --from FILE`"
	logicalUse = "try `simkern attractors FILE` or `simkern simulate FILE --stochastic`, or " + writeStudy
	saveAsCSV  = "save the table as CSV or .xlsx"
)

var known = []struct {
	endings   string
	kind      Kind
	what, use string
}{
	{".csv .tsv .xlsx", Table, "a table", "give it to a study, as in `simkern run STUDY --data FILE`; `simkern new NAME` writes one"},
	{".js .ts .mjs .mts", Study, "a script", "try `simkern run FILE`"},
	{".xml .sbml", SBML, "an XML file, such as an SBML model", "try `simkern simulate FILE`, or " + writeStudy},
	{".bnet", Logical, "a Boolean network", logicalUse},
	{".sif", Logical, "a signed graph", "try `simkern attractors FILE`, or `simkern run FILE --data MIDAS.csv`"},
	{".bnd", Logical, "a MaBoSS model", "try `simkern simulate FILE`, or " + writeStudy},
	{".ginml .zginml", Logical, "a GINsim model", logicalUse},
	{".min .dimacs", Flow, "a DIMACS flow problem", "try `simkern flow FILE`, or " + writeStudy},
	{".yaml .yml", Problem, "a YAML file, such as a PEtab problem", "try `simkern run FILE`"},
	{".cfg", unusable, "a file of settings, such as MaBoSS's", "name the .bnd file that it belongs to"},
	{".rda .rdata", unusable, "R's saved data", `in R, load() it and save the table with write.csv(x, "table.csv")`},
	{".rds", unusable, "R's saved data", `in R, save the table with write.csv(readRDS("FILE"), "table.csv")`},
	{".mat", unusable, "MATLAB's saved data", "in MATLAB, save the table with writetable"},
	{".sav .dta .sas7bdat .xpt .pzfx .prism", unusable, "a statistics program's own file", saveAsCSV},
	{".ods .numbers .xlsb", unusable, "a spreadsheet in a format that simkern does not read", saveAsCSV},
	{".parquet .feather .h5 .h5ad .pkl", unusable, "a binary data file", saveAsCSV},
	{".pdf .doc .docx", unusable, "a document", saveAsCSV},
	{".cps", unusable, "a COPASI model", "export it from COPASI as SBML"},
	{".cys", unusable, "a Cytoscape session", "export the network from Cytoscape as SIF"},
}

// Check refuses a file whose ending shows that it is neither of the kind wanted nor of one that
// is also read in its place. An ending that it does not know, such as .txt, passes.
func Check(path string, wanted Kind, also ...Kind) error {
	ending := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	for _, file := range known {
		if slices.Contains(strings.Fields(file.endings), ending) && file.kind != wanted && !slices.Contains(also, file.kind) {
			return fmt.Errorf("%s is %s, but %s is needed here; %s", path, file.what, wanted, strings.ReplaceAll(file.use, "FILE", path))
		}
	}
	return nil
}

package table

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
	"gonum.org/v1/gonum/mat"
)

func save(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// describe gives a table's typed columns, or the first error.
func describe(path string) string {
	table, err := Read(path)
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, column := range table.Columns {
		if column.Name == "id" {
			ids, err := column.IDs()
			if err != nil {
				return err.Error()
			}
			parts = append(parts, fmt.Sprint("id", ids))
			continue
		}
		values, err := column.Values()
		if err != nil {
			return err.Error()
		}
		parts = append(parts, strings.TrimSuffix(fmt.Sprint(strings.ToLower(column.Name), values.Values, values.Levels), " []"))
	}
	return strings.Join(parts, " ")
}

const (
	clean     = "id,dose,smoker,outcome\n007,1.5,yes,grows\n008,-1234.25,no,responds\n009,,no,grows\n"
	cleanRead = "id[007 008 009] dose[1.5 -1234.25 NaN] smoker[1 0 0] outcome[0 1 0] [grows responds]"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replace(",", "\t"))
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	fmt.Fprint(zipper, clean)
	_ = zipper.Close()
	for name, content := range map[string]string{
		"clean":          clean,
		"BOM and CRLF":   "\uFEFF" + replace("\n", "\r\n"),
		"CR":             replace("\n", "\r"),
		"UTF-16":         utf16,
		"gzip":           zipped.String(),
		"decimal commas": replace(",", ";", ".", ","),
		"thousands":      replace(",", ";", "1.5", "1,5", "1234.25", "1.234,25"),
		"quoted numbers": replace("-1234.25", ` "−1,234.25" `),
		"sep line":       "sep=|\n" + replace(",", "|"),
		"title":          "Trial of 2024\n\n" + clean,
		"padded title":   "Trial,,,\n,,,\n" + clean,
		"details":        "Exported,2024-01-01\nBy,lab 3\n" + clean,
		"groups":         ",Clinic,,Result\n" + clean,
		"notes":          clean + "\nSource: the clinic\n",
		"comments":       "#version 2.4\n## made by, a tool\n" + replace("008", "# a remark\n008"),
		"header again":   replace("009", "id,dose,smoker,outcome\n009"),
		"fence":          "```csv\n" + clean + "```\n",
		"empty rows":     replace("\n", "\n ,,\n\n"),
		"empty columns":  "," + replace("\n", ",\n,"),
		"spaces":         replace(",", " , "),
		"spellings":      replace("yes", "TRUE", "no,r", "N,r", "009,,no,grows", "009,n/a,0,Grows.", "dose", "DOSE"),
		"R's write.csv":  replace("id,", `"",`),
		"write.table":    replace("id,", "", ",", "\t"),
		"row numbers":    replace("id,", ",id,", "007", "0,007", "008", "1,008", "009", "2,009"),
	} {
		if got := describe(save(t, content)); got != cleanRead {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestLayoutsAndErrors(t *testing.T) {
	for content, want := range map[string]string{
		"1,2\r\n3,4\r\n":                             "column 1[1 3] column 2[2 4]",
		"1 2\n3   4\n":                               "column 1[1 3] column 2[2 4]",
		"a\nb\na\n":                                  "column 1[0 1 0] [a b]",
		"p1,0.5\np2,0.7\n":                           "column 2[0.5 0.7]",
		"id,10,20\np1,1,2\n":                         "id[p1] 10[1] 20[2]",
		"id,outcome\np1,2\np2,3\n\np3\n":             "id[p1 p2 p3] outcome[2 3 NaN]",
		"By,lab\nOn,Monday\n\nid,x\na,1\n":           "id[a] x[1]",
		"id,x\na,u\nb,v\n\nc,w\nd,u\n":               "id[a b c d]",
		"id,y\np1,\np2,\np3,low\np4,high\np5,mid\n":  "id[p1 p2 p3 p4 p5]",
		"id,x\na,1\n\nb,high\nc,2\nd,3\n":            `"high" is not a number`,
		"x,y\nmg,kg\n1,2\n3,4\n":                     ":2: the row has no numbers where",
		"id,x,y\n,-,-\na,1,2\nb,3,4\n":               "if it holds units",
		"about 2,0.7,0.5\n1,2,3\n4,5,6\n":            `:1: column 1: "about 2" is not`,
		"dose,0.5,1.5\n1,2,3\n":                      "dose[1] 0.5[2] 1.5[3]",
		"1,,2\n":                                     "column 2[NaN]",
		"sex\nF\nf\n":                                "sex[0 1] [F f]",
		"x\n26%\n50 %\n":                             "x[0.26 0.5]",
		"x;y\n1,234;0,5\n":                           "x[1.234] y[0.5]",
		"x,y\n\"1,234\",1\n\"2,000.5\",1\n":          "x[1234 2000.5]",
		"x,y\n5\" pot,\"a\nb\"\nbig,c\n":             "x[0 1] [5\" pot big]",
		"":                                           "is empty",
		"id,x\n":                                     "no rows of data",
		"x,y,x\n1,2,3\n":                             "x[1] y[2] x#2[3]",
		"g\nBB\nBb\nbb\n":                            "g[0 1 2] [BB Bb bb]",
		"ion,x\nNa,1\nNA,Na\nNull,2\nK,3\n":          "ion[1 NaN 2 0] [K Na Null] x[1 NaN 2 3]",
		"stage\nN\nF\nT\n":                           "stage[1 0 2] [F N T]",
		"x\n[Not Available]\n2\n":                    "x[NaN 2]",
		"x\n0\n5%\n":                                 "x[0 0.05]",
		"x\n56\n5%\n":                                `:2: column "x": "56" has no % sign`,
		"#ID,x\n1,5\n2,6\n":                          "#id[1 2] x[5 6]",
		"# made today\n#ID TIME AMT\n1 0 5\n1 2 .\n": "#id[1 1] time[0 2] amt[5 NaN]",
		"id,x\n#1,5\n#2,6\n":                         "id[#1 #2] x[5 6]",
		"#1,5\n#2,6\n3,7\n":                          "column 1",
		"#Patient\tSex\n#STRING\tSTRING\n#1\t1\nid\tsex\na\tm\nb\tf\n": "id[a b] sex[1 0] [f m]",
		"id,x,note\na,1,\"see chart\nb,2,\nc,3,5 10\"\n":               "id[a b c] x[1 2 3]",
		"id,x,note\na,1,\"first, then\nsecond\"\nb,2,\n":               "id[a b] x[1 2]",
		"id,x\n=\"007\",1\n":                 "id[007]",
		"x\n1\n\nabout 2\n3\n":               `:4: column "x": "about 2" is not a number`,
		"x\n1\ninf\n":                        `"inf" is not a number`,
		"x\n5\n7\nno\n":                      `"no" is not a number`,
		"x,y\n\"1,234\",2\n":                 `:2: column "x": "1,234" could be a fraction or thousands`,
		"x;y\n1.234;0,5\n":                   "could be a fraction or thousands",
		"x;y\n1.5;1\n2,5;1\n":                "has a decimal comma",
		"x\n1.5 mg\n2 mg\n":                  "move the unit",
		"x,y\n1,2\n1,5,2\n":                  ":3: the row has 3 cells",
		"1,2,3\n4,5\n":                       ":2: the row has 2 cells",
		"id,x\na,1\nb,2\nTotal,3\n":          ":4: the row \"Total\"",
		"id,x\na,1\na,2\n":                   `:3: column "id": the id "a" is already used`,
		"x,y\na,1\n#REF!,2\n":                "spreadsheet error #REF!",
		"x,y\n\"a,1\nb,2\n":                  ":2: a quote is opened",
		"x,y\n\"a\n\"b\",2\n":                ":2: a quote is opened",
		"x,y\ncaf\xe9,1\n":                   ":2: the text is not in the UTF-8 encoding",
		"x,y\n\"a\nb\",1\nc,2\nd,3\ne,bad\n": `:6: column "y"`,
	} {
		if got := describe(save(t, content)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

func TestOutcomesInARowOrColumn(t *testing.T) {
	for _, content := range []string{"10,2.0,2\r\n", "10\n2.0\n2\n", "class\n10\n2.0\n2.0\n"} {
		table, err := Read(save(t, content))
		if err != nil {
			t.Fatal(err)
		}
		vector, err := table.Vector()
		if err != nil {
			t.Fatal(err)
		}
		values, err := vector.Categories()
		if got := fmt.Sprint(values.Values, values.Levels, err); got != "[1 0 0] [2 10] <nil>" {
			t.Errorf("%q: got %s", content, got)
		}
	}
}

func TestColumnNames(t *testing.T) {
	table, err := Read(save(t, "TP53 Status,Cd4,CD4\n1,2,3\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"tp53_status": "TP53 Status", "CD4": "CD4", "cd4": "rename one", "TP35 status": `mean "TP53 Status"`} {
		column, err := table.Column(name)
		if err == nil && column.Name != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v", name, column, err)
		}
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(book.SetCellValue("Sheet1", "A1", "About this file"))
	_, err := book.NewSheet("Data")
	must(err)
	for i, row := range [][]any{{"Trial"}, {}, {"id", "dose", "smoker", "seen"}, {7, 1.23456789, true, 45293}, {"008", 1.234, false, 45294}} {
		must(book.SetSheetRow("Data", fmt.Sprint("B", i+1), &row))
	}
	for cells, style := range map[[2]string]*excelize.Style{{"B4", "B4"}: {CustomNumFmt: new("000")}, {"C4", "C5"}: {NumFmt: 2}, {"E4", "E5"}: {NumFmt: 14}} {
		id, err := book.NewStyle(style)
		must(err)
		must(book.SetCellStyle("Data", cells[0], cells[1], id))
	}
	path := filepath.Join(t.TempDir(), "data.xlsx")
	must(book.SaveAs(path))
	for name, want := range map[string]string{
		path:           "id[007 008] dose[1.23456789 1.234] smoker[1 0] seen[0 1] [2024-01-02 2024-01-03]",
		path + "#data": "id[007 008]",
		path + "#Date": `did you mean "Data"`,
	} {
		if got := describe(name); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", name, got)
		}
	}
	must(book.SetCellValue("Data", "B6", "009"))
	must(book.SetCellFormula("Data", "C6", "C4*2"))
	must(book.SaveAs(path))
	if got := describe(path); !strings.Contains(got, `#Data:6: column "dose": the formula has no stored result`) {
		t.Errorf("formula: got %s", got)
	}
}

func TestSheetsAsPeopleLayThemOut(t *testing.T) {
	book := excelize.NewFile()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	for i, row := range [][]any{
		{"id", "Clinical", nil, "arm"}, {nil, "first\ndose", "result"},
		{"a", 1, "grows", "treated", nil, "doses are in mg"}, {"b", 2, "?"}, {"c", 3, "shrinks", "control"}, {"d", 4, "grows"},
	} {
		must(book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	for _, span := range [][2]string{{"A1", "A2"}, {"B1", "C1"}, {"D1", "D2"}, {"D3", "D4"}, {"D5", "D6"}} {
		must(book.MergeCell("Sheet1", span[0], span[1]))
	}
	must(book.SetRowVisible("Sheet1", 5, false))
	path := filepath.Join(t.TempDir(), "data.xlsx")
	must(book.SaveAs(path))
	if got, want := describe(path), "id[a b c d] first dose[1 2 3 4] result[0 NaN 1 0] [grows shrinks] arm[1 1 0 0] [control treated]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	read, err := Read(path)
	must(err)
	if notes := strings.Join(read.Notes, "\n"); !strings.Contains(notes, "filtered out were read too (1)") || !strings.Contains(notes, "to the right of column 4") {
		t.Errorf("the notes are\n%s", notes)
	}
	must(book.SetSheetRow("Sheet1", "A7", &[]any{"Mean", 2.5}))
	must(book.SetSheetRow("Sheet1", "A8", &[]any{"SD", 1.3}))
	must(book.SaveAs(path))
	if got := describe(path); !strings.Contains(got, `:7: the row "Mean" seems to sum up`) {
		t.Errorf("with a mean and SD: got %s", got)
	}
}

func TestMatrix(t *testing.T) {
	var array bytes.Buffer
	if err := npy.Write(&array, mat.NewDense(4, 2, []float64{1, .5, .25, 1, 3, 4, 5, 6.5})); err != nil {
		t.Fatal(err)
	}
	const data = "4 2 [1 0.5 0.25 1 3 4 5 6.5]"
	for content, want := range map[string]string{
		array.String():                              data + " [] []",
		array.String()[:array.Len()-1]:              "cut short",
		"1,.5\r\n.25,1\r\n3,4\r\n\r\n5,6.5\r\n":     data + " [] []",
		"1;0,5\n0,25;1\n3;4\n5;6,5\n;\n":            data + " [] []",
		"id,a,b\n1,1,.5\n2,.25,1\n3,3,4\n4,5,6.5":   data + " [1 2 3 4] [a b]",
		",07,08\n07,1,.5\n08,.25,1\n9,3,4\n0,5,6.5": data + " [07 08 9 0] [07 08]",
		"1,2\n3,4\n5,6\n7,x\n":                      `:4: column 2: "x" is not a number`,
		"1,2\n3,4\n5,6\n7\n":                        ":4: the row has 1 cells",
		"1,2\n3,4\n5,6\n\nMade by our lab\n":        "3 2 [1 2 3 4 5 6]",
		numPy("<i2", "\xff\xff\x02\x00"):            "1 2 [-1 2]",
		numPy(">u2", "\xff\xff\x00\x02"):            "1 2 [65535 2]",
		numPy("<f2", "\x00\xbe\x55\x35"):            "1 2 [-1.5 0.333251953125]",
		numPy("|i1", "\xfe\x07"):                    "1 2 [-2 7]",
		"1,2\n3,\n5,6\n":                            ":2: column 2: the number is missing",
	} {
		if got := describeMatrix(save(t, content)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s", content, got)
		}
	}
}

func numPy(dtype, data string) string {
	header := "{'descr': '" + dtype + "', 'fortran_order': False, 'shape': (1, 2), }\n"
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + data
}

func describeMatrix(path string) string {
	m, err := readMatrix(path, 1)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(m.Rows, m.Cols, m.Data, m.RowIDs, m.ColumnIDs)
}

func TestRowsPastTheHeadAreStreamed(t *testing.T) {
	for tail, want := range map[string]string{
		";7;8,5\n;;\n;9;1":          "7 8.5 9 1]",
		";7;8\n\nMade by our lab\n": "7 8]",
		"a second set\n;7;8\n":      ":41: the row has 1 cells",
		";7;x\n":                    `:41: column 3: "x" is not a number`,
		";7;8;9\n":                  ":41: the row has 4 cells",
	} {
		if got := describeMatrix(save(t, strings.Repeat(";1;0,5\n", 40)+tail)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s", tail, got)
		}
	}
}

func TestStatedFormat(t *testing.T) {
	path := save(t, "7:8\n1:2\n\xe2ge:3\n40:5\n")
	read, err := Format{Encoding: "windows-1252", Separator: ':', HeaderLine: 3}.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(read.Names(), read.Columns[0].Cells); got != "[âge 3] [40]" {
		t.Errorf("got %s", got)
	}
}

func TestTurned(t *testing.T) {
	read, err := Format{}.ReadUnchecked(save(t, "gene,entrez,p1,p2\nsex,,male,female\nTP53,7157,1,x\n,9,3,4\nTP53,7157,5,6\n"))
	if err != nil {
		t.Fatal(err)
	}
	turned := read.Turned(read.Columns[1])
	_, err = turned.Columns[2].Numbers()
	if got := fmt.Sprint(turned.Names(), turned.Columns[0].Cells, turned.Columns[3].Cells); got != "[id sex TP53 TP53#2] [p1 p2] [5 6]" ||
		!strings.Contains(fmt.Sprint(err), `:3: column 4: "x" is not`) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestWorkbooksOfOtherPrograms(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "data.xlsx")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(book.AddChartSheet("Chart", &excelize.Chart{Type: excelize.Line, Series: []excelize.ChartSeries{{Values: "Sheet1!$A$2:$A$3"}}}))
	sheets := book.WorkBook.Sheets.Sheet
	sheets[0], sheets[1] = sheets[1], sheets[0]
	for i, row := range [][]any{{"price", "share", "none"}, {5, 0.07, 0}, {6, 0.5, 0}} {
		must(book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	for column, style := range map[string]*excelize.Style{"A": {CustomNumFmt: new(`#,##0.00\ _D_M`)}, "B": {NumFmt: 9}} {
		id, err := book.NewStyle(style)
		must(err)
		must(book.SetCellStyle("Sheet1", column+"2", column+"3", id))
	}
	must(book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}))
	must(book.SaveAs(path))
	moved := rewritten(t, path, "xl/styles.xml", "look.xml", `"styles.xml"`, `"../look.xml"`, "xl/sharedStrings.xml", "xl/words.xml")
	for _, name := range []string{path, moved} {
		if got := describe(name); got != "price[5 6] share[0.07 0.5] none[0 0]" {
			t.Errorf("got %s", got)
		}
	}
	if got := describe(rewritten(t, path, "<v>0.5</v>", "<f>A3/12</f><v>0</v>")); !strings.Contains(got, "the formula has no stored result") {
		t.Errorf("a placeholder gives %s", got)
	}
	if got := describe(rewritten(t, path, `r="B3" s=`, `r="B3" x=`)); !strings.Contains(got, "has no % sign") {
		t.Errorf("a cell not shown in percent gives %s", got)
	}
}

// rewritten copies a workbook, with replacements in its parts and their names.
func rewritten(t *testing.T, path string, pairs ...string) string {
	from, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer from.Close()
	var content bytes.Buffer
	to, replacer := zip.NewWriter(&content), strings.NewReplacer(pairs...)
	for _, part := range from.File {
		data, _ := fs.ReadFile(from, part.Name)
		out, _ := to.Create(replacer.Replace(part.Name))
		_, _ = replacer.WriteString(out, string(data))
	}
	_ = to.Close()
	return save(t, content.String())
}

func ExampleWriter() {
	w := NewWriter(os.Stdout)
	w.Text("007", "=1+1", "-/-", "-1", "a;b")
	w.Number(-0.5, 1e6)
	w.EndRow()
	_ = w.Flush()
	// Output: 007,'=1+1,'-/-,-1,"a;b",-0.5,1000000
}

func FuzzWrittenTextReadsBack(f *testing.F) {
	for _, seed := range []string{"=A1", "'=A1", "''-x", "'a", "a\"b,\nc", "+1", "a;b;c", "#x", "@"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if cell != trim(cell) || strings.ContainsRune(cell, '\uFFFD') {
			t.Skip()
		}
		var out strings.Builder
		w := NewWriter(&out)
		for _, row := range [][]string{{"id", "text"}, {"1", cell}, {"2", cell}} {
			w.Text(row...)
			w.EndRow()
		}
		_ = w.Flush()
		table, err := ReadAs(save(t, out.String()), WithHeader)
		if err != nil || len(table.Columns) != 2 || !slices.Equal(table.Columns[1].Cells, []string{cell, cell}) {
			t.Errorf("%q read back as %v, %v", out.String(), table, err)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{clean, "sep=;\n1,5;2", "T\n\n,a\nb,\"1\n\"", "\x93NUMPY\x01\x00\x04\x00{}  "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		path := save(t, content)
		describe(path)
		if m, err := readMatrix(path, 8); err == nil && len(m.Data) != m.Rows*m.Cols {
			t.Errorf("%d numbers in %d by %d", len(m.Data), m.Rows, m.Cols)
		}
	})
}

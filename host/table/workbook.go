package table

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/simkern/simkern/solvers/text"
)

// workbook reads stored values, not what a sheet shows, which is rounded.
type workbook struct {
	*excelize.File
	date1904 bool
	// uncalculated is set by libraries that store 0 for each formula, and ask the spreadsheet to work them out.
	uncalculated bool
	formats      map[int]numberFormat // by style

	// Of the sheet last read:
	plainBits  map[int]bool // columns in which 0 and 1 are numbers, not FALSE and TRUE
	inDays     map[int]bool
	hiddenRows int
}

// numberFormat is as much of a cell's format as changes its meaning.
type numberFormat struct {
	date, clock, percent bool
	digits               int // of a format such as 000, which shows the id 7 as 007
}

// readWorkbook reads the named sheet, or else the first visible one that holds a table.
func readWorkbook(path, sheet string, content io.Reader) (found *grid, err error) {
	defer func() { // excelize indexes by numbers that a damaged file supplies
		if cause := recover(); cause != nil {
			found, err = nil, fmt.Errorf("%s: the workbook is damaged: %v", path, cause)
		}
	}()
	file, err := excelize.OpenReader(content, excelize.Options{
		RawCellValue: true, UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes,
	})
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read as an .xlsx workbook: %w", path, err)
	}
	defer file.Close()
	findParts(file)
	properties, propertiesErr := file.GetWorkbookProps()
	calculation, calculationErr := file.GetCalcProps()
	if err := cmp.Or(propertiesErr, calculationErr); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	isSet := func(flag *bool) bool { return flag != nil && *flag }
	book := workbook{File: file, date1904: isSet(properties.Date1904), uncalculated: isSet(calculation.FullCalcOnLoad), formats: map[int]numberFormat{}}
	if found, err = book.choose(path, sheet); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return found, nil
}

// findParts follows the workbook's relationships to its styles and strings, which excelize
// looks for only where Excel puts them.
func findParts(file *excelize.File) {
	usualPlaces := map[string]string{"styles": "xl/styles.xml", "sharedStrings": "xl/sharedStrings.xml"}
	for key, content := range file.Pkg.Range {
		name, _ := key.(string)
		data, _ := content.([]byte)
		var list struct {
			Relationship []struct {
				Type   string `xml:",attr"`
				Target string `xml:",attr"`
			}
		}
		if !strings.HasSuffix(name, ".rels") || xml.Unmarshal(data, &list) != nil {
			continue
		}
		for _, link := range list.Relationship {
			target, absolute := strings.CutPrefix(link.Target, "/")
			if !absolute {
				target = path.Join(path.Dir(name), "..", target)
			}
			usual := usualPlaces[path.Base(link.Type)]
			if part, ok := file.Pkg.Load(target); ok && usual != "" && usual != target {
				file.Pkg.Store(usual, part)
				file.Styles, file.SharedStrings = nil, nil
			}
		}
	}
}

func (w *workbook) choose(path, wanted string) (*grid, error) {
	all := w.GetSheetList()
	if len(all) == 0 {
		return nil, fmt.Errorf("the file has no sheets; save it as .xlsx or CSV")
	}
	candidates := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		if wanted != "" {
			return !strings.EqualFold(name, wanted)
		}
		visible, err := w.GetSheetVisible(name)
		return err != nil || !visible
	})
	if wanted != "" && len(candidates) == 0 {
		return nil, text.Unknown("sheet", wanted, all)
	}
	best := &grid{path: path}
	for _, name := range candidates {
		records, err := w.records(name)
		if isChart := err != nil && strings.HasSuffix(err.Error(), "is not a worksheet"); isChart && wanted == "" {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		isTable := len(records) > 1 && usualFill(records) > 1
		if isTable || len(records) > len(best.records) {
			best.records, best.notes, best.inDays = records, nil, w.inDays
			if len(all) > 1 {
				best.path = path + "#" + name
			}
			if len(candidates) > 1 {
				others := slices.DeleteFunc(slices.Clone(candidates), func(other string) bool { return other == name })
				best.notes = []string{fmt.Sprintf("%s: read the sheet %q and not %.200s; to choose another, write %s#SHEET", path, name, strings.Join(others, ", "), path)}
			}
			if w.hiddenRows > 0 {
				best.notes = append(best.notes, fmt.Sprintf("%s: rows that are hidden or filtered out were read too (%d); delete them to leave them out", best.path, w.hiddenRows))
			}
		}
		if isTable {
			break
		}
	}
	return best, nil
}

func (w *workbook) records(sheet string) ([]record, error) {
	rows, err := w.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	w.plainBits, w.inDays, w.hiddenRows = map[int]bool{}, map[int]bool{}, 0
	var records []record
	width, gap := 0, false
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns()
		if err != nil {
			return nil, err
		}
		width = max(width, len(cells))
		if width*len(records) > maxCells {
			return nil, fmt.Errorf("a table may have at most %d cells", maxCells)
		}
		for i, stored := range cells {
			if cells[i], err = w.cell(sheet, i+1, line, stored); err != nil {
				return nil, err
			}
		}
		if filled(cells) > 0 {
			records = append(records, record{cells, line, gap})
			if rows.GetRowOpts().Hidden {
				w.hiddenRows++
			}
		}
		gap = filled(cells) == 0
	}
	if err := rows.Error(); err != nil {
		return nil, err
	}
	return records, w.fillMerged(sheet, records)
}

// fillMerged gives the value of a cell that is merged downwards to each row that it spans.
// The file stores it in the first alone.
func (w *workbook) fillMerged(sheet string, records []record) error {
	merged, err := w.GetMergeCells(sheet, true)
	if err != nil {
		return err
	}
	for _, span := range merged {
		column, top, topErr := excelize.CellNameToCoordinates(span.GetStartAxis())
		_, bottom, bottomErr := excelize.CellNameToCoordinates(span.GetEndAxis())
		if err := cmp.Or(topErr, bottomErr); err != nil {
			return err
		}
		first, found := slices.BinarySearchFunc(records, top, func(r record, line int) int { return r.line - line })
		if !found || cellAt(records[first].cells, column-1) == "" {
			continue
		}
		for i := first + 1; i < len(records) && records[i].line <= bottom; i++ {
			row := &records[i]
			row.cells = append(row.cells, make([]string, max(0, column-len(row.cells)))...)
			row.cells[column-1] = records[first].cells[column-1]
		}
	}
	return nil
}

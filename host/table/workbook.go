package table

import (
	"cmp"
	"fmt"
	"io"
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
	uncalculated   bool
	mayLackResults bool
	formats        map[string]numberFormat // by the mark that they show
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
	markEnds(file)
	properties, propertiesErr := file.GetWorkbookProps()
	calculation, calculationErr := file.GetCalcProps()
	formats, formatsErr := markFormats(file)
	if err := cmp.Or(propertiesErr, calculationErr, formatsErr); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	isSet := func(flag *bool) bool { return flag != nil && *flag }
	book := workbook{File: file, date1904: isSet(properties.Date1904), uncalculated: isSet(calculation.FullCalcOnLoad), formats: formats}
	book.mayLackResults = mayLackResults(file, book.uncalculated)
	if found, err = book.choose(path, sheet); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return found, nil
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
		sheet, err := w.read(name)
		if isChart := err != nil && strings.HasSuffix(err.Error(), "is not a worksheet"); isChart && wanted == "" {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		records := sheet.records
		isTable := len(records) > 1 && usualFill(records) > 1
		if isTable || len(records) > len(best.records) {
			best.records, best.notes, best.inDays = records, nil, sheet.inDays
			if len(all) > 1 {
				best.path = path + "#" + name
			}
			if len(candidates) > 1 {
				others := slices.DeleteFunc(slices.Clone(candidates), func(other string) bool { return other == name })
				best.notes = []string{fmt.Sprintf("%s: read the sheet %q and not %.200s; to choose another, write %s#SHEET", path, name, strings.Join(others, ", "), path)}
			}
			if sheet.hiddenRows > 0 {
				best.notes = append(best.notes, fmt.Sprintf("%s: rows that are hidden or filtered out were read too (%d); delete them to leave them out", best.path, sheet.hiddenRows))
			}
		}
		if isTable {
			break
		}
	}
	return best, nil
}

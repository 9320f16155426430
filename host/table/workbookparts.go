package table

import (
	"bytes"
	"encoding/xml"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A workbook is a package of XML parts. These functions adjust the parts in memory, before excelize reads them.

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

// rowsTag ends the two tags around a sheet's rows, with or without a namespace's prefix.
const rowsTag = "sheetData>"

// sheetParts returns the parts that hold rows, by name.
func sheetParts(file *excelize.File) map[string][]byte {
	parts := map[string][]byte{}
	for key, content := range file.Pkg.Range {
		name, _ := key.(string)
		if data, _ := content.([]byte); bytes.Contains(data, []byte(rowsTag)) {
			parts[name] = data
		}
	}
	return parts
}

// mayLackResults is false only if every formula is plainly followed by a value that can be trusted.
func mayLackResults(file *excelize.File, uncalculated bool) bool {
	for _, data := range sheetParts(file) {
		count := func(tags string) int { return bytes.Count(data, []byte(tags)) }
		if prefixed := count(":f>"); prefixed > 0 {
			return true
		}
		formulas := count("<f>") + count("<f ")
		if formulas > 0 && (uncalculated || formulas > count("</f><v>")+count("/><v>")-count("<v></v>")) {
			return true
		}
	}
	return false
}

// endMark fills a last row of our own, as a stream ends without a word where a sheet is damaged.
const endMark = "\uE000the end of the sheet"

func markEnds(file *excelize.File) {
	for name, data := range sheetParts(file) {
		file.Pkg.Store(name, append(data, `<row><c t="str"><v>`+endMark+`</v></c></row>`...))
	}
}

// hideRows empties the sheets until restore is called, so that the rest of one is quick to load.
func hideRows(file *excelize.File) (restore func()) {
	parts := sheetParts(file)
	for name, data := range parts {
		start := bytes.Index(data, []byte(rowsTag)) + len(rowsTag)
		end := bytes.LastIndexByte(data[:bytes.LastIndex(data, []byte(rowsTag))], '<')
		if start < end {
			file.Pkg.Store(name, slices.Concat(data[:start], data[end:]))
		}
	}
	return func() {
		for name, data := range parts {
			file.Pkg.Store(name, data)
		}
	}
}

package table

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
)

// plainRows takes the rows that need no judgement, and leaves the others to the table.
type plainRows struct {
	separator byte
	places    []int // for each cell of a row, its place among the bits, or -1
	spelt     bool  // one cell spells the whole row
	spellings []spelling
	byInitial [256]shortSpelling
	// afterOdd leaves one more row to the table, lest the odd one pass for a footnote.
	afterOdd bool

	bits   []byte // of the row being read
	packed []byte
	before map[int]int // the bytes packed before each line that was left
}

// spelling is a cell that the first rows have shown to mean a bit.
type spelling struct {
	cell string
	bit  byte
}

// shortSpelling is one that fits a word with its separator. Telling TRUE from FALSE by a
// branch would be guessed wrong half the time.
type shortSpelling struct {
	word, mask uint64
	length     int // 0 if there is none
	bit        byte
}

func (s spelling) short(separator byte) shortSpelling {
	var word [8]byte
	length := copy(word[:], s.cell+string(separator))
	return shortSpelling{binary.LittleEndian.Uint64(word[:]), 1<<(8*length) - 1, length, s.bit}
}

// newPlainRows learns the layout from the first rows. If they show none it takes no
// row, and the whole table will tell what is wrong.
func newPlainRows(head grid, width int, pick Picker) *plainRows {
	const mostSpellings = 8
	p := &plainRows{separator: head.separator, bits: make([]byte, width), before: map[int]int{}}
	if !head.partial {
		return p
	}
	t, err := head.table(DetectHeader)
	if err != nil {
		return p
	}
	columns, data, err := t.bits(width, pick)
	if err != nil {
		return p
	}
	p.places, p.spelt = slices.Repeat([]int{-1}, t.Columns[len(t.Columns)-1].position+1), len(columns) < width
	for i, column := range columns {
		if column == nil {
			continue
		}
		if p.places[column.position] >= 0 { // picked twice
			p.places = nil
			return p
		}
		p.places[column.position] = i
		for row, cell := range column.Cells {
			if s := (spelling{cell, data[row*width+i]}); len(p.spellings) < mostSpellings && !slices.Contains(p.spellings, s) {
				p.spellings = append(p.spellings, s)
			}
		}
	}
	for _, s := range p.spellings {
		if len(s.cell) < 8 && !p.spelt && strings.IndexByte(s.cell, p.separator) < 0 {
			p.byInitial[s.cell[0]] = s.short(p.separator)
		}
	}
	return p
}

func (p *plainRows) take(row []byte, line int) bool {
	plain, afterOdd := p.places != nil && p.read(row), p.afterOdd
	if p.afterOdd = !plain; !plain || afterOdd {
		p.before[line] = len(p.packed)
		return false
	}
	p.packed = pack(p.packed, p.bits)
	return true
}

func (p *plainRows) read(row []byte) bool {
	at, bits, separator, spelt := 0, p.bits, p.separator, p.spelt
	for _, place := range p.places {
		if at+1 < len(row) && row[at+1] == separator && row[at]|1 == '1' && place >= 0 && !spelt {
			bits[place], at = row[at]&1, at+2
			continue
		}
		if at+8 <= len(row) && place >= 0 {
			if s := &p.byInitial[row[at]]; s.length > 0 && binary.LittleEndian.Uint64(row[at:])&s.mask == s.word {
				bits[place], at = s.bit, at+s.length
				continue
			}
		}
		end := at
		for end < len(row) && row[end] != separator {
			end++
		}
		if at >= len(row) || !p.readCell(row[at:end], place) {
			return false
		}
		at = end + 1
	}
	return at == len(row)+1
}

func (p *plainRows) readCell(cell []byte, place int) bool {
	if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		cell = cell[1 : len(cell)-1]
	}
	switch cell = bytes.TrimSpace(cell); {
	case place < 0:
		return len(cell) > 0 && bytes.IndexByte(cell, '"') < 0 && !bytes.Contains(cell, []byte("\uFFFD"))
	case p.spelt:
		return readDigits(cell, p.bits)
	}
	for _, s := range p.spellings {
		if s.cell == string(cell) {
			p.bits[place] = s.bit
			return true
		}
	}
	return false
}

// mergedWith packs the plain rows and those of the table, in the order of their lines.
func (p *plainRows) mergedWith(data []byte, lines []int) []byte {
	width := len(p.bits)
	merged, done := make([]byte, 0, len(p.packed)+(width+7)/8*len(lines)), 0
	for row, line := range lines {
		merged = append(merged, p.packed[done:p.before[line]]...)
		merged, done = pack(merged, data[row*width:][:width]), p.before[line]
	}
	return append(merged, p.packed[done:]...)
}

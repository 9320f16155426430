package table

import (
	"encoding/binary"
	"fmt"
)

// Bits is a block of 0 and 1.
type Bits struct {
	// Packed has eight values in a byte, the first in the highest bit. Each row starts a new byte.
	Packed []byte
	Notes  []string // as in [Table]
}

// Picker returns the column of each of a row's bits, or nil for one that is always 0.
// It may instead return a single column whose cells spell whole rows, such as 0110.
// It is given some of a table's rows, and may be called more than once.
type Picker func(*Table) ([]*Column, error)

// ReadBits reads rows of width yes/no values from anything that [Read] takes. A row that
// is spelt as the first ones are is never cut into cells, which is most of Read's work.
func ReadBits(path string, width int, pick Picker) (Bits, error) {
	const headCells = 1 << 12
	return readBits(path, width, pick, max(headCells, 32*width))
}

func readBits(path string, width int, pick Picker, headCells int) (Bits, error) {
	source, err := open(path)
	if err != nil {
		return Bits{}, err
	}
	defer source.close()
	found, err := source.grid(headCells)
	if err != nil {
		return Bits{}, err
	}
	plain := newPlainRows(*found, width, pick)
	if found.partial && source.rows != nil {
		if err := source.rows.extend(found, maxCells, plain.take); err != nil {
			return Bits{}, err
		}
	}
	t, err := found.wholeTable(DetectHeader)
	if err != nil {
		return Bits{}, err
	}
	columns, data, err := t.bits(width, pick)
	if err != nil {
		return Bits{}, err
	}
	picked := map[*Column]bool{}
	for _, column := range columns {
		picked[column] = true
	}
	for _, column := range t.Columns {
		if !picked[column] {
			t.Notes = append(t.Notes, fmt.Sprintf("%s: left out the column %q", t.Path, column.Name))
		}
	}
	return Bits{plain.mergedWith(data, t.lines), t.Notes}, nil
}

func (t *Table) bits(width int, pick Picker) (columns []*Column, data []byte, err error) {
	if columns, err = pick(t); err != nil {
		return nil, nil, err
	}
	data = make([]byte, t.Len()*width)
	if len(columns) < width {
		for row, cell := range columns[0].Cells {
			if !readDigits(cell, data[row*width:][:width]) {
				return nil, nil, columns[0].Errorf(row, "%.60q is not %d digits of 0 or 1", cell, width)
			}
		}
		return columns, data, nil
	}
	for i, column := range columns {
		if column == nil {
			continue
		}
		values, err := column.Numbers()
		if err != nil {
			return nil, nil, err
		}
		for row, value := range values {
			if value != 0 && value != 1 {
				return nil, nil, column.Errorf(row, "the value must be 0 or 1, not %.60q", column.Cells[row])
			}
			data[row*width+i] = byte(value)
		}
	}
	return columns, data, nil
}

func readDigits[T string | []byte](cell T, bits []byte) bool {
	if len(cell) != len(bits) {
		return false
	}
	var all byte
	for i := range bits {
		bits[i] = cell[i] - '0'
		all |= bits[i]
	}
	return all <= 1
}

// pack appends a row of 0 and 1 to packed.
func pack(packed, bits []byte) []byte {
	const gather = 0x8040201008040201 // multiplies the low bits of eight bytes into the top one
	for len(bits) > 0 {
		var eight [8]byte
		bits = bits[copy(eight[:], bits):]
		packed = append(packed, byte(binary.LittleEndian.Uint64(eight[:])*gather>>56))
	}
	return packed
}

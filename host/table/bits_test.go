package table

import (
	"fmt"
	"strings"
	"testing"
)

func pickNamed(t *Table) ([]*Column, error) {
	if len(t.Columns) == 1 {
		return t.Columns, nil
	}
	c, err := t.Column("c")
	a, _ := t.Find("a")
	return []*Column{c, nil, a}, err
}

// describeBits gives the rows, or the error without the file's name.
func describeBits(path string, headCells int) string {
	bits, err := readBits(path, 3, pickNamed, headCells)
	if err != nil {
		return strings.TrimPrefix(err.Error(), path)
	}
	return fmt.Sprintf("%x", bits.Packed)
}

func TestBitsDoNotDependOnWhereTheFirstRowsEnd(t *testing.T) {
	const start = "id,a,c\np1,0,1\np2,1,0\np3,1,1\np4,0,0\n"
	for content, want := range map[string]string{
		start + "p5,1,0\np6,0,1":                                                               "8020a0002080",
		start + "\"p,5\",1,0\n\np6, yes ,1.0\np7,0,1\np8,1,0\n":                                "8020a00020a08020",
		start + "p5,1,0\n\nExported from the clinic's list\n":                                  "8020a00020",
		start + "p5,1,0\np6,2,1\np7,0,0\n":                                                     `:7: column "a": the value must be 0 or 1, not "2"`,
		start + "p5,1,0\np6,1\np7,0,0\n":                                                       `:7: column "c": the value must be 0 or 1, not ""`,
		start + "the second group starts\np7,0,0\np8,0,0\n":                                    `:6: column "c": the value must be 0 or 1, not ""`,
		start + "p5,1,0,1\n":                                                                   `:6: the row has 4 cells, but line 1 has 3; a cell that holds ',' needs quotes round it`,
		"C;A\r\nTRUE;FALSE\r\nFALSE;TRUE\r\n" + strings.Repeat("TRUE;FALSE\r\n", 4) + "no;no":  "80208080808000",
		"c,a\n" + strings.Repeat("TRUE,FALSE\nFALSE,TRUE\n", 3) + "TRUEST,FALSE\nFALSE,TRUE\n": `:8: column "c": "TRUEST" is not a number; correct it, or leave the cell empty`,
		strings.Repeat("100\n", 12) + "011\n":                                                  strings.Repeat("80", 12) + "60",
		"c,a\n" + strings.Repeat("TRUE,FALSE\nFALSE,TRUE\n", 3) + "TRUEST,FALSE\nFALSE,TRUE\n": `:8: column "c": "TRUEST" is not a number; correct it, or leave the cell empty`,
		strings.Repeat("100\n", 12) + "0110\n":                                                 `:13: column 1: "0110" is not 3 digits of 0 or 1`,
	} {
		for _, headCells := range []int{1, 9, 1000} {
			if got := describeBits(save(t, content), headCells); got != want {
				t.Errorf("%q after %d cells: got %s, want %s", content, headCells, got, want)
			}
		}
	}
}

func FuzzReadBits(f *testing.F) {
	f.Add("p5,1,0\n\"p6\",no,1\n\np7,0,0")
	f.Fuzz(func(t *testing.T, rest string) {
		path := save(t, "id,a,c\n"+strings.Repeat("p,0,1\nq,1,0\n", sampleRows)+rest)
		lean, leanErr := readBits(path, 3, pickNamed, 4*sampleRows)
		whole, wholeErr := readBits(path, 3, pickNamed, maxCells)
		if leanErr == nil && wholeErr == nil && string(lean.Packed) != string(whole.Packed) {
			t.Errorf("got %x, but the whole table has %x", lean.Packed, whole.Packed)
		}
	})
}

package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"github.com/simkern/simkern/solvers/text"
)

// rowScanner cuts delimited text into rows. It stands in for encoding/csv, which
// cannot take lone carriage returns or spaces round a quoted cell, and whose lenient
// mode lets an unclosed quote swallow the rest of the file.
type rowScanner struct {
	path      string
	separator byte
	scanner   *bufio.Scanner
	line      int // of the next row
	empty     int
}

// rawRow is a row that has not been cut into cells.
type rawRow struct {
	text string
	line int
}

var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([,;|\t ])"?[,;\t ]*(\r\n?|\n)`)

func newRowScanner(path string, encoded io.Reader) (*rowScanner, error) {
	const sampleBytes = 1 << 20
	decoded := text.NewReader(encoded)
	sample, err := io.ReadAll(io.LimitReader(decoded, sampleBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var separator byte
	line := 1
	if declared := separatorLine.FindSubmatch(sample); declared != nil {
		separator, line, sample = declared[1][0], 2, sample[len(declared[0]):]
	} else {
		separator = guessSeparator(sample)
	}
	rows := scanRows(path, io.MultiReader(bytes.NewReader(sample), decoded), separator)
	rows.line = line
	return rows, nil
}

func scanRows(path string, decoded io.Reader, separator byte) *rowScanner {
	rows := &rowScanner{path: path, separator: separator, scanner: bufio.NewScanner(decoded), line: 1}
	rows.scanner.Buffer(make([]byte, 1<<16), maxRowBytes)
	rows.scanner.Split(rows.splitRow)
	return rows
}

// guessSeparator picks the separator under which most rows have the same number of
// cells. The comma loses ties, since it may be the decimal mark.
func guessSeparator(sample []byte) byte {
	best, most := byte(','), 0
	for _, separator := range []byte("\t;,| ") {
		if bytes.IndexByte(sample, separator) < 0 || separator == ' ' && most > 0 {
			continue
		}
		rows, widths, seen := scanRows("", bytes.NewReader(sample), separator), map[int]int{}, 0
		for row, err := rows.next(); err == nil && seen < sampleRows; row, err = rows.next() {
			cells, err := rows.cut(row, nil)
			if err != nil || filled(cells) == 0 {
				continue
			}
			seen++
			// Spaces divide only numbers, as in NumPy's and MATLAB's text files.
			if len(cells) > 1 && (separator != ' ' || isNumber(cells[len(cells)-1]) && isNumber(cells[len(cells)-2])) {
				widths[len(cells)]++
			}
		}
		divided := 0
		for _, count := range widths {
			divided += count
		}
		for _, count := range widths {
			if score := count + divided; score > most && (separator == ',' || 2*divided >= seen || divided > 1 && separator != ' ') {
				best, most = separator, score
			}
		}
	}
	return best
}

// next returns the next row, or io.EOF.
func (r *rowScanner) next() (rawRow, error) {
	row, line, err := r.nextBytes()
	return rawRow{string(row), line}, err
}

// nextBytes is next without the copy. The row is good until the next call.
func (r *rowScanner) nextBytes() (row []byte, line int, err error) {
	if !r.scanner.Scan() {
		switch err := r.scanner.Err(); {
		case err == nil:
			return nil, 0, io.EOF
		case errors.Is(err, bufio.ErrTooLong):
			return nil, 0, fmt.Errorf("%s:%d: a row may be at most %d MB long", r.path, r.line, maxRowBytes>>20)
		default:
			return nil, 0, fmt.Errorf("%s:%d: %w", r.path, r.line, err)
		}
	}
	row, line = r.scanner.Bytes(), r.line
	r.line += 1 + bytes.Count(row, []byte("\n"))
	if len(row) == 0 {
		if r.empty++; r.empty > maxEmptyRows {
			return nil, 0, fmt.Errorf("%s:%d: too many empty rows", r.path, line)
		}
	}
	return row, line, nil
}

// splitRow is a bufio.SplitFunc that ends a row at the first line end outside quotes.
func (r *rowScanner) splitRow(data []byte, atEOF bool) (int, []byte, error) {
	for at := 0; ; {
		found := firstOf(data[at:], "\n\r\"")
		if found < 0 {
			if atEOF && len(data) > 0 {
				return len(data), data, nil
			}
			return 0, nil, nil
		}
		at += found
		switch {
		case data[at] == '\n':
			return at + 1, data[:at], nil
		case data[at] == '\r' && at+1 == len(data) && !atEOF:
			return 0, nil, nil
		case bytes.HasPrefix(data[at:], []byte("\r\n")):
			return at + 2, data[:at], nil
		case data[at] == '\r':
			return at + 1, data[:at], nil
		}
		if before := bytes.TrimRight(data[:at], " "); len(before) > 0 && before[len(before)-1] != r.separator {
			at++ // a quote within a cell, as in 5"
			continue
		}
		length := quotedLength(data[at:])
		if length < 0 && atEOF {
			return 0, nil, errors.New("a quote is opened and never closed")
		} else if length < 0 {
			return 0, nil, nil
		}
		at += length
	}
}

// firstOf is bytes.IndexAny, but many times quicker on long rows.
func firstOf(data []byte, wanted string) int {
	const window = 512 // so that a byte that is absent is not sought far beyond one that is near
	for start := 0; start < len(data); start += window {
		part, found := data[start:min(start+window, len(data))], -1
		for i := range len(wanted) {
			if at := bytes.IndexByte(part, wanted[i]); at >= 0 {
				part, found = part[:at], start+at
			}
		}
		if found >= 0 {
			return found
		}
	}
	return -1
}

// quotedLength measures the quoted text at the start of s, or gives -1 if it has no end.
func quotedLength[T string | []byte](s T) int {
	for i := 1; i < len(s); i++ {
		if s[i] == '"' {
			if i++; i == len(s) || s[i] != '"' {
				return i
			}
		}
	}
	return -1
}

// cut appends a row's cells to cells. It is safe to call from several goroutines.
func (r *rowScanner) cut(row rawRow, cells []string) ([]string, error) {
	rest := row.text
	if strings.Contains(rest, "\uFFFD") {
		return nil, fmt.Errorf("%s:%d: the text is not in the UTF-8 encoding; save the file as \"CSV UTF-8\" or .xlsx", r.path, row.line)
	}
	if len(rest) >= maxColumns && strings.Count(rest, string(r.separator)) >= maxColumns {
		return nil, fmt.Errorf("%s:%d: a row may have at most %d cells", r.path, row.line, maxColumns)
	}
	if r.separator == ' ' {
		return append(cells, strings.Fields(rest)...), nil
	}
	for more := true; more; {
		var cell string
		rest = strings.TrimLeft(rest, " ")
		quoted := 0
		if strings.HasPrefix(rest, `"`) {
			quoted = max(0, quotedLength(rest))
		}
		end := strings.IndexByte(rest[quoted:], r.separator)
		if more = end >= 0; more {
			cell, rest = rest[:quoted+end], rest[quoted+end+1:]
		} else {
			cell = rest
		}
		if quoted > 0 && trim(cell[quoted:]) == "" {
			cell = strings.ReplaceAll(cell[1:quoted-1], `""`, `"`)
		} else if strings.ContainsAny(cell[:quoted], "\r\n") {
			return nil, fmt.Errorf("%s:%d: a quote is opened and not closed on the same row", r.path, row.line)
		}
		cells = append(cells, unprotect(trim(cell)))
	}
	return cells, nil
}

// trim drops spaces, and the invisible marks that exports leave, from both ends.
func trim(cell string) string {
	if n := len(cell); n == 0 || cell[0] > ' ' && cell[0] < 0x7f && cell[n-1] > ' ' && cell[n-1] < 0x7f {
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' || r == '\u200B'
	})
}

func (r *rowScanner) grid(limit int) (*grid, error) {
	found := &grid{path: r.path, separator: r.separator}
	return found, r.extend(found, limit, func([]byte, int) bool { return false })
}

// extend adds the rows that take does not want, until found has more than limit cells.
func (r *rowScanner) extend(found *grid, limit int, take func(row []byte, line int) bool) error {
	width, size, gap := 0, 0, false
	for found.partial = false; ; {
		row, line, err := r.nextBytes()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if size += len(row); size > maxTableBytes {
			return fmt.Errorf("%s: a table may be at most %d GB long", r.path, maxTableBytes>>30)
		}
		if take(row, line) {
			gap = false
			continue
		}
		cells, err := r.cut(rawRow{string(row), line}, make([]string, 0, min(width, len(row)+1)))
		if err != nil {
			return err
		}
		if filled(cells) == 0 {
			gap = true
			continue
		}
		found.records = append(found.records, record{cells, line, gap})
		width, gap = max(width, len(cells)), false
		if width*len(found.records) > limit {
			found.partial = true
			return nil
		}
	}
}

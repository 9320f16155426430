// Package text holds what every reader of users' files shares: decoding, yes and no,
// and the wording of messages, such as the nearest spelling of a name that was not found.
package text

import (
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader decodes r as UTF-8, or as UTF-16 after that byte-order mark.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

// NewReaderOf is [NewReader] for a named encoding, such as windows-1252. A byte-order mark overrules the name.
func NewReaderOf(r io.Reader, encoding string) (io.Reader, error) {
	from, err := decoderOf(encoding)
	if err != nil {
		return nil, err
	}
	return transform.NewReader(r, from), nil
}

func decoderOf(encoding string) (transform.Transformer, error) {
	named, err := htmlindex.Get(encoding)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q; usual ones are utf-8, utf-16le, windows-1252, macintosh, shift_jis and gbk", encoding)
	}
	if named == unicode.UTF8 {
		return decoder(), nil
	}
	return unicode.BOMOverride(named.NewDecoder()), nil
}

// Decode is [NewReader] for bytes already in memory.
func Decode(data []byte) (string, error) { return DecodeAs(data, "utf-8") }

// DecodeAs is [NewReaderOf] for bytes already in memory.
func DecodeAs(data []byte, encoding string) (string, error) {
	from, err := decoderOf(encoding)
	if err != nil {
		return "", err
	}
	decoded, _, err := transform.Bytes(from, data)
	return string(decoded), err
}

// ReadFile returns the decoded text of a file.
func ReadFile(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return Decode(data)
}

func decoder() transform.Transformer {
	return unicode.BOMOverride(quickUTF8{unicode.UTF8.NewDecoder()})
}

// quickUTF8 copies valid text whole, where the decoder would go byte by byte.
type quickUTF8 struct{ transform.Transformer }

func (q quickUTF8) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if len(src) > len(dst) || !utf8.Valid(src) {
		return q.Transformer.Transform(dst, src, atEOF)
	}
	return copy(dst, src), len(src), nil
}

// YesNo reads the usual spellings of 1 and 0, given in lower case.
func YesNo(word string) (value float64, ok bool) {
	switch word {
	case "yes", "y", "true", "t", "1":
		return 1, true
	case "no", "n", "false", "f", "0":
		return 0, true
	}
	return 0, false
}

package sbml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// MaxFileSize limits a file, packed or unpacked, and all of a model's files together.
const MaxFileSize = 256 << 20

var errTooLarge = fmt.Errorf("the model is larger than the limit of %d MiB", MaxFileSize>>20)

func readLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	if len(data) > MaxFileSize {
		return nil, errTooLarge
	}
	return data, err
}

// plainText returns the UTF-8 text of a stored file.
func plainText(data []byte) (string, error) {
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		unpacker, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = readLimited(unpacker)
		}
		if err != nil {
			return "", fmt.Errorf("unpacking gzip: %w", err)
		}
	}
	switch {
	case len(data) > MaxFileSize:
		return "", errTooLarge
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return "", errors.New("this is a zip or COMBINE archive; unpack it and name the SBML file inside")
	}
	stored, err := encodingOf(data)
	if stored != nil {
		data, err = stored.NewDecoder().Bytes(data)
	}
	return string(bytes.TrimPrefix(data, []byte("\ufeff"))), err
}

// encodingOf returns nil for UTF-8. It trusts the bytes before the declaration,
// which editors leave as it was when they save in another encoding.
func encodingOf(data []byte) (encoding.Encoding, error) {
	switch string(data[:min(2, len(data))]) {
	case "\xff\xfe", "<\x00":
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), nil
	case "\xfe\xff", "\x00<":
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM), nil
	}
	if utf8.Valid(data) {
		return nil, nil
	}
	label := declaredEncoding(data)
	if label == "" || bytes.HasPrefix(bytes.ToLower([]byte(label)), []byte("utf")) {
		return charmap.Windows1252, nil
	}
	declared, err := htmlindex.Get(label)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q; save the file as UTF-8", label)
	}
	return declared, nil
}

func declaredEncoding(data []byte) string {
	declaration, _, _ := bytes.Cut(data[:min(200, len(data))], []byte("?>"))
	_, rest, _ := bytes.Cut(declaration, []byte("encoding"))
	for word := range bytes.FieldsFuncSeq(rest, func(r rune) bool { return bytes.ContainsRune([]byte("=\"' \t\r\n"), r) }) {
		return string(word)
	}
	return ""
}

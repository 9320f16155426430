// Package source finds the files inside folders, archives and compressed files.
package source

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
)

const (
	maxNesting  = 4 // a compressed tar file of zip files of compressed files
	maxInnerZip = 1 << 30
)

// Visit receives a file. Its name goes on through archives, as in
// models.zip/a/b.xml.
type Visit func(name string, content *bufio.Reader) error

// Walker visits files.
type Walker struct {
	Visit Visit
	// Unreadable, if set, hears of a file in a folder that cannot be opened or
	// unpacked, and the walk goes on unless it returns an error.
	Unreadable func(error) error
	// Advance, if set, hears of the bytes that have been read from the disk, which come to [Size].
	Advance func(bytes int)
}

// Size is the bytes that files and folders take, as far as they can be read.
func Size(paths ...string) (bytes int) {
	for _, path := range paths {
		_ = fs.WalkDir(os.DirFS(path), ".", func(inner string, _ fs.DirEntry, _ error) error {
			if info, err := os.Stat(filepath.Join(path, inner)); err == nil && info.Mode().IsRegular() {
				bytes += int(info.Size())
			}
			return nil
		})
	}
	return bytes
}

// Walk visits path, or all that lies within it, in a fixed order. Gzip, bzip2, tar
// and zip are known by their content. Hidden files and folders inside are left out.
func (w Walker) Walk(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return w.file(path)
	}
	return fs.WalkDir(os.DirFS(path), ".", func(inner string, entry fs.DirEntry, err error) error {
		name := filepath.Join(path, inner)
		switch {
		case err != nil:
			err = fmt.Errorf("%s: %w", path, err)
		case hidden(inner) && entry.IsDir():
			return fs.SkipDir
		case hidden(inner) || entry.IsDir():
			return nil
		default:
			err = w.regularFile(name)
		}
		if err != nil && w.Unreadable != nil {
			return w.Unreadable(err)
		}
		return err
	})
}

func hidden(path string) bool {
	base := filepath.Base(path)
	return base != "." && strings.HasPrefix(base, ".")
}

// regularFile follows a link to a file, but does not wait on a pipe or enter a loop of folders.
func (w Walker) regularFile(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: not a regular file", path)
	}
	return w.file(path)
}

func (w Walker) file(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if w.Advance == nil {
		return w.stream(path, file, 0)
	}
	visit, told := w.Visit, int64(0)
	tell := func(whence int) {
		if at, err := file.Seek(0, whence); err == nil {
			w.Advance(int(at - told))
			told = at
		}
	}
	defer tell(io.SeekEnd)
	w.Visit = func(name string, content *bufio.Reader) error {
		defer tell(io.SeekCurrent)
		return visit(name, content)
	}
	return w.stream(path, file, 0)
}

func (w Walker) stream(name string, raw io.Reader, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("%s: packed more than %d levels deep", name, maxNesting)
	}
	content := bufio.NewReader(raw)
	head, _ := content.Peek(262) // a shorter file is no tar file, and a fault shows again in the next read
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		unpacked, err := gzip.NewReader(content)
		if err != nil {
			return named(name, err)
		}
		return w.stream(name, unpacked, depth+1)
	case bytes.HasPrefix(head, []byte("BZh")):
		return w.stream(name, bzip2.NewReader(content), depth+1)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return w.zip(name, raw, content, depth)
	case len(head) == 262 && bytes.HasSuffix(head, []byte("ustar")):
		return w.tar(name, content, depth)
	}
	return w.Visit(name, content)
}

func (w Walker) tar(name string, content io.Reader, depth int) error {
	archive := tar.NewReader(content)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, content) // a compressed file's checksum comes last
			return named(name, err)
		}
		if err != nil {
			return named(name, err)
		}
		if header.Typeflag == tar.TypeReg && !hidden(header.Name) {
			if err := w.stream(name+"/"+header.Name, archive, depth+1); err != nil {
				return err
			}
		}
	}
}

func (w Walker) zip(name string, raw, content io.Reader, depth int) error {
	archive, err := openZip(raw, content)
	if err != nil {
		return named(name, err)
	}
	for _, member := range archive.File {
		if !member.Mode().IsRegular() || hidden(member.Name) {
			continue
		}
		unpacked, err := member.Open()
		if err != nil {
			return named(name, err)
		}
		if err := errors.Join(w.stream(name+"/"+member.Name, unpacked, depth+1), named(name, unpacked.Close())); err != nil {
			return err
		}
	}
	return nil
}

// openZip reads a zip file in place if it is on disk, and else from memory.
func openZip(raw, content io.Reader) (*zip.Reader, error) {
	if file, ok := raw.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return zip.NewReader(file, info.Size())
		}
	}
	data, err := ReadAll(content, maxInnerZip)
	if err != nil {
		return nil, err
	}
	return zip.NewReader(bytes.NewReader(data), int64(len(data)))
}

// ReadAll reads content to its end, unless it is longer than limit bytes.
func ReadAll(content io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(content, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("larger than the limit of %d MB", limit>>20)
	}
	return data, err
}

func named(name string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

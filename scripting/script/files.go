package script

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/simkern/simkern/scripts"
)

// builtIn starts the name of a file that is embedded in the binary.
const builtIn = "simkern:"

// generated ends the name of a script that the host wrote. Messages leave it off.
const generated = " (generated).js"

const maxFileBytes = 256 << 20

// Snapshot is a script with every file that it read. It runs again with no disk.
type Snapshot struct {
	Entry string            `json:"entry"`
	Files map[string][]byte `json:"files"`
}

// Files gives a script its imports and model files, and remembers them. Names have
// slashes, and are relative to the folder of the entry file.
type Files struct {
	entry  string
	folder string // "" if only the snapshot may be read
	reader Reader // nil for the disk
	mutex  sync.Mutex
	read   map[string][]byte
}

// A Reader stands between scripts and the disk. It is given a file's [Files.Path], and may
// refuse it or give other bytes.
type Reader func(path string) ([]byte, error)

// Through has the files read by a reader, unless that is nil.
func (f *Files) Through(reader Reader) *Files {
	f.reader = reader
	return f
}

// OnDisk starts from a user's file.
func OnDisk(entry string) *Files {
	return &Files{entry: filepath.Base(entry), folder: filepath.Dir(entry), read: map[string][]byte{}}
}

// BuiltIn starts from an embedded script, such as "plugins/cosine.js".
func BuiltIn(entry string) *Files {
	return &Files{entry: builtIn + entry, folder: ".", read: map[string][]byte{}}
}

// Generated starts from a script that the host wrote to stand for a user's file of another kind.
func Generated(standsFor, source string) *Files {
	entry := filepath.Base(standsFor) + generated
	return &Files{entry: entry, folder: filepath.Dir(standsFor), read: map[string][]byte{entry: []byte(source)}}
}

// Open reads only from the snapshot. A script that is built in is a part of the engine, so it is
// read as this version has it.
func (s Snapshot) Open() *Files {
	files := &Files{entry: s.Entry, read: map[string][]byte{}}
	maps.Copy(files.read, s.Files)
	maps.DeleteFunc(files.read, func(name string, _ []byte) bool {
		_, err := files.fetch(name)
		return err == nil
	})
	return files
}

// Snapshot returns all that has been read so far.
func (f *Files) Snapshot() Snapshot {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return Snapshot{f.entry, maps.Clone(f.read)}
}

// Count is the number of files that have been read.
func (f *Files) Count() int {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return len(f.read)
}

// OnDisk reports whether files beyond a snapshot can be read.
func (f *Files) OnDisk() bool { return f.folder != "" }

// Read returns a file's bytes. It gives the same bytes each time.
func (f *Files) Read(name string) ([]byte, error) {
	name = path.Clean(filepath.ToSlash(name))
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if data, ok := f.read[name]; ok {
		return data, nil
	}
	data, err := f.fetch(name)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.Path(name), err)
	}
	f.read[name] = data
	return data, nil
}

func (f *Files) fetch(name string) ([]byte, error) {
	if embedded, ok := strings.CutPrefix(name, builtIn); ok {
		return scripts.FS.ReadFile(embedded)
	}
	if f.folder == "" {
		return nil, fs.ErrNotExist
	}
	if f.reader != nil {
		return f.reader(f.Path(name))
	}
	return ReadFile(f.Path(name))
}

// ReadFile reads a file from the disk, if it is one that a script may have.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("it is over the limit of %d MB", maxFileBytes>>20)
	}
	return os.ReadFile(path)
}

// Within gives a model file's imports: those in its folder, which links may not leave.
func (f *Files) Within(folder string) fs.FS { return confined{f, folder} }

type confined struct {
	files  *Files
	folder string
}

func (c confined) Open(name string) (fs.File, error) {
	full := path.Join(c.folder, name)
	if _, known := c.files.Snapshot().Files[full]; !known && c.files.OnDisk() && c.files.reader == nil {
		inside, err := os.OpenInRoot(c.files.Path(c.folder), filepath.FromSlash(name))
		if err != nil {
			return nil, err
		}
		defer inside.Close()
	}
	data, err := c.files.Read(full)
	if err != nil {
		return nil, err
	}
	return fstest.MapFS{name: {Data: data}}.Open(name)
}

// Path is a name as the user would type it from the working folder.
func (f *Files) Path(name string) string {
	if strings.HasPrefix(name, builtIn) || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(f.folder, filepath.FromSlash(strings.TrimSuffix(name, generated)))
}

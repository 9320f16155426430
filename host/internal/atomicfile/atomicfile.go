// Package atomicfile writes files that are whole or absent, whatever stops the program
// or the machine. A file that is replaced keeps its permissions.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// PartialPattern matches the names of files that a killed process left half written.
const PartialPattern = ".simkern-*.partial"

// Kind says how a file is replaced.
type Kind int

const (
	// Named is a path that the user gave. A link there is followed, and a device or pipe is written to.
	Named Kind = iota
	// Owned is a file whose name we chose. A link there is replaced, as the folder may be
	// from someone else, and must not lead us to write outside it.
	Owned
	// Derived is an Owned file that is made again when a power cut has damaged it. It is not
	// synced, since a run writes thousands, and to wait for the disk would take longer than the work.
	Derived
)

// Write is [Kind.Write] for a [Named] file.
func Write(path string, fill func(io.Writer) error) error { return Named.Write(path, fill) }

// WriteBytes is [Kind.WriteBytes] for a [Named] file.
func WriteBytes(path string, data []byte) error { return Named.WriteBytes(path, data) }

// Write calls fill with a buffered writer, then renames the result to path.
func (k Kind) Write(path string, fill func(io.Writer) error) error {
	return k.Create(path, func(file *os.File) error {
		buffered := bufio.NewWriterSize(file, 1<<15)
		if err := fill(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
}

// WriteBytes is [Kind.Write] for bytes already in memory.
func (k Kind) WriteBytes(path string, data []byte) error {
	return k.Create(path, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

// Create is [Kind.Write] for callers that seek or read back.
func (k Kind) Create(path string, fill func(*os.File) error) error {
	if k != Named {
		return k.replace(path, path, fill)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fillDevice(path, fill)
	}
	target, err := followLinks(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	return k.replace(path, target, fill)
}

func fillDevice(path string, fill func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(fill(file), file.Close())
}

// followLinks differs from filepath.EvalSymlinks in that the last link's target need not exist.
func followLinks(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil // it is no link
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target // not Join, which would resolve ".." without regard to linked folders
		}
		path = target
	}
	return "", errors.New("its links go round in a circle")
}

// replace writes target, which messages call path.
func (k Kind) replace(path, target string, fill func(*os.File) error) error {
	partial, err := k.stage(path, target, fill)
	if err != nil {
		return err
	}
	if err := Rename(partial, target); err != nil {
		_ = os.Remove(partial) // the first error is the one to report
		return cannotWrite(path, err)
	}
	return nil
}

// Stage writes what is to replace path under a passing name, which it returns for [Rename].
// So several files can be written before any is replaced.
func (k Kind) Stage(path string, data []byte) (partial string, err error) {
	return k.stage(path, path, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

// PassingName is an unused name beside path, which matches [PartialPattern].
func PassingName(path string) string {
	folder, _ := filepath.Split(path)
	return folder + ".simkern-" + rand.Text() + ".partial"
}

func (k Kind) stage(path, target string, fill func(*os.File) error) (partial string, err error) {
	partial = PassingName(target)
	file, err := createLike(partial, target)
	if err != nil {
		return "", cannotWrite(path, err)
	}
	err = fill(file)
	if err == nil && k != Derived {
		err = sync(file)
	}
	closeErr := file.Close()
	if err == nil {
		err = closeErr
	}
	if err == nil {
		return partial, nil
	}
	_ = os.Remove(partial) // the first error is the one to report
	if cause, ok := errors.AsType[*fs.PathError](err); ok && cause.Path == partial {
		return "", cannotWrite(path, err)
	}
	return "", err
}

// createLike makes a file that, from its first byte, no one can read who cannot read the earlier one.
func createLike(path, earlier string) (*os.File, error) {
	const flags = os.O_RDWR | os.O_CREATE | os.O_EXCL
	info, err := os.Lstat(earlier)
	if err != nil || !info.Mode().IsRegular() {
		return os.OpenFile(path, flags, 0o666)
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err == nil {
		copyAccess(file, info)
	}
	return file, err
}

// sync puts the bytes on the disk before the rename can get there, where the file system is able to.
func sync(file *os.File) error {
	if err := file.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}

// cannotWrite leaves out the system call and the partial file, of which the user knows nothing.
func cannotWrite(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return &fs.PathError{Op: "cannot write", Path: path, Err: err}
}

package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/internal/atomicfile"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/models/petab"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/text"
)

// folder is all of the disk that the workbench reaches. The page knows its files by names
// with slashes, and each becomes a path only through [folder.path].
type folder struct {
	dir  string // absolute
	root *os.Root
}

func isBuiltIn(study string) bool { return slices.Contains(scripts.Names("studies"), study) }

func isStudyFile(name string) bool { return script.IsScript(name) || petab.IsProblem(name) }

// openTarget opens a folder, or that of a study. A built-in study has the working folder.
func openTarget(target string) (f *folder, study string, err error) {
	dir := cmp.Or(target, ".")
	info, err := os.Stat(dir)
	switch {
	case err == nil && info.IsDir():
	case isBuiltIn(target):
		dir, study = ".", target
	case errors.Is(err, fs.ErrNotExist) && filepath.Ext(target) == "":
		return nil, "", text.Unknown("folder or study", target, scripts.Names("studies"))
	case err != nil:
		return nil, "", err
	case !isStudyFile(target):
		return nil, "", fmt.Errorf("%s is not a study, whose name ends in .js or .ts; open its folder, and choose it under “Your own data”", target)
	default:
		dir, study = filepath.Dir(target), filepath.Base(target)
	}
	f = &folder{}
	if f.dir, err = filepath.Abs(dir); err != nil {
		return nil, "", err
	}
	f.root, err = os.OpenRoot(f.dir)
	return f, study, err
}

var errOutside = errors.New("it is outside the workbench's folder; copy it there, or open a folder that holds both")

// path refuses a name that leaves the folder, by itself or by a link. The file need not exist.
func (f *folder) path(name string) (string, error) {
	local := filepath.Clean(filepath.FromSlash(name)) // as Join will, or "link/.." would mean two things
	if _, err := f.root.Stat(local); !filepath.IsLocal(local) || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", &fs.PathError{Op: "cannot reach", Path: name, Err: refusal(err)}
	}
	return filepath.Join(f.dir, local), nil
}

func refusal(err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return fs.ErrPermission
	}
	return errOutside
}

// file is [folder.path] for an ordinary file that is there.
func (f *folder) file(name string) (string, error) {
	path, err := f.path(name)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("there is no file %s in the workbench's folder", name)
	}
	return path, nil
}

// name is the reverse of [folder.path]. What it gives for a path elsewhere, that refuses.
func (f *folder) name(path string) string {
	if name, err := filepath.Rel(f.dir, path); err == nil {
		return filepath.ToSlash(name)
	}
	return path
}

// shorten takes the folder out of the paths in a message.
func (f *folder) shorten(message string) string {
	return strings.ReplaceAll(message, f.dir+string(filepath.Separator), "")
}

// stamp changes when a file does. It is "" if there is no file.
func (f *folder) stamp(name string) string {
	info, err := f.root.Stat(filepath.FromSlash(name))
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), "-", info.Size())
}

// taken means that the user must be asked before a file is replaced.
type taken struct{ name string }

func (t taken) Error() string { return t.name + " is already there" }

// place is [folder.path] for something to be written, which must be new unless the user has agreed to replace it.
func (f *folder) place(name string, replace bool) (string, error) {
	path, err := f.path(name)
	if err != nil {
		return "", err
	}
	if strings.Contains("/"+f.name(path), "/.") {
		return "", fmt.Errorf("%q cannot be written: give a name that does not start with a dot", name)
	}
	if _, err := os.Lstat(path); err == nil && !replace {
		return "", taken{name}
	}
	return path, nil
}

func (f *folder) write(name string, replace bool, content io.Reader) error {
	path, err := f.place(name, replace)
	if err != nil {
		return err
	}
	if err := runfolder.Guard(path); err != nil {
		return err
	}
	return atomicfile.Write(path, func(out io.Writer) error {
		_, err := io.Copy(out, content)
		return err
	})
}

// checkLinks refuses a folder that has a link to elsewhere, for an operation that will work all through it.
func (f *folder) checkLinks(name string) error {
	err := fs.WalkDir(f.root.FS(), path.Clean(filepath.ToSlash(name)), func(inner string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSymlink {
			_, err = f.path(inner)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

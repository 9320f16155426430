package runfolder

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

// The names of what a run folder may hold.
const (
	SamplesFile    = "samples.csv"
	OutcomesFile   = "outcomes.csv"
	FailuresFile   = "failures.csv"
	ComparisonFile = "compare.csv"
	ReportFile     = "report.html"
	FiguresFolder  = "figures"

	learnerFile  = "learner.zip"
	manifestFile = "run.json"
	lockFile     = ".simkern.lock"
	storeFolder  = "store"
)

var ownNames = []string{SamplesFile, OutcomesFile, FailuresFile, ComparisonFile, ReportFile, FiguresFolder, learnerFile, storeFolder, manifestFile}

var errNoFolder = errors.New("is not a run folder; `simkern run` or `simkern sim1` makes one")

// Folder is an open run folder: its contents and, if it is locked, the ways to change them.
// It must be closed.
type Folder struct {
	Contents
	writable bool
	lock     *flock.Flock
}

// Open opens a run folder for reading. notify takes remarks for the user, and may be nil.
func Open(dir string, notify func(string)) (*Folder, error) {
	f := newFolder(dir, notify)
	if err := f.Reload(); err != nil {
		return nil, err
	}
	return f, nil
}

func newFolder(dir string, notify func(string)) *Folder {
	if notify == nil {
		notify = func(string) {}
	}
	return &Folder{Contents: Contents{directory: directory{dir}, Manifest: Manifest{Format: format}, notify: notify}}
}

// Lock opens a run folder for writing, which only one process may do at a time.
func Lock(dir string, notify func(string)) (*Folder, error) {
	f, err := Open(dir, notify)
	if err != nil {
		return nil, err
	}
	if err := f.takeLock(); err != nil {
		return nil, err
	}
	if err := f.Reload(); err != nil { // another process may have changed it meanwhile
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// LockOrPlan is [Lock], except that a folder that is not yet there waits for [Folder.Create].
// With overwrite, so does one whose manifest is damaged, once its files are moved aside.
func LockOrPlan(dir string, overwrite bool, notify func(string)) (*Folder, error) {
	f, err := Lock(dir, notify)
	switch {
	case errors.Is(err, errDamaged) && overwrite:
		f = newFolder(dir, notify)
		return f, f.moveDamagedAside()
	case errors.Is(err, errNoFolder):
		return newFolder(dir, notify), nil
	}
	return f, err
}

// Create makes a folder that was only planned. It may hold other files, if none has our names.
func (f *Folder) Create() error {
	if f.writable {
		return f.requireFree(SamplesFile, OutcomesFile, FailuresFile)
	}
	if err := f.requireFree(SamplesFile, OutcomesFile, FailuresFile, storeFolder); err != nil {
		// A manifest comes before those, so it tells whether another process has begun since we looked.
		if _, openErr := Open(f.Dir, nil); openErr == nil {
			return fmt.Errorf("%s is in use by another simkern process", f.Dir)
		}
		return err
	}
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return err
	}
	if err := f.takeLock(); err != nil {
		return err
	}
	if _, err := Open(f.Dir, nil); !errors.Is(err, errNoFolder) {
		return fmt.Errorf("another simkern process has just written to %s", f.Dir)
	}
	return f.SaveManifest()
}

func (f *Folder) takeLock() error {
	lock := flock.New(f.Path(lockFile), flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	switch {
	case errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK):
		f.notify(fmt.Sprintf("the file system of %s cannot lock files, so take care that only one simkern at a time writes to it", f.Dir))
	case err != nil:
		return fmt.Errorf("cannot lock %s for writing: %w", f.Dir, err)
	case !locked:
		return fmt.Errorf("%s is in use by another simkern process", f.Dir)
	default:
		f.lock = lock
	}
	f.writable = true
	return nil
}

// Close releases the lock, and the kernel of any dataset taken from the folder.
func (f *Folder) Close() (err error) {
	if f.kernel != nil {
		err = f.kernel.Close()
	}
	if f.lock != nil {
		err = errors.Join(err, f.lock.Unlock())
	}
	f.kernel, f.lock, f.writable = nil, nil, false
	return err
}

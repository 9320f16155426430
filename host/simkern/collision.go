package simkern

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// studyFile names the job's study for the manifest: a file by its path from the folder's parent,
// so that it stays true when both are moved.
func (j *job) studyFile() string {
	parent, errParent := filepath.Abs(filepath.Dir(filepath.Clean(j.Out)))
	study, errStudy := filepath.Abs(j.Study)
	relative, err := filepath.Rel(parent, study)
	if filepath.Ext(j.Study) == "" || errParent != nil || errStudy != nil || err != nil {
		return j.Study
	}
	return filepath.ToSlash(relative)
}

// refusal completes the reason why the folder's runs are in the way: whose they are, and where else to go.
func (j *job) refusal(conflict error) error {
	owner, name := j.folder.Manifest.StudyFile, strings.TrimSuffix(filepath.Clean(j.Out), ".run")
	if owner == "" || owner == j.studyFile() {
		return fmt.Errorf("%w; to keep them choose another --out, such as --out %s, or replace them with --overwrite", conflict, freeFolder(name))
	}
	if filepath.Ext(owner) != "" {
		owner = filepath.Join(filepath.Dir(name), owner)
	}
	if home := filepath.Base(filepath.Dir(j.Study)); home != "." && home != ".." {
		name = filepath.Join(filepath.Dir(name), home)
	}
	return fmt.Errorf("%s is the run folder of %s, and holds runs of another simulation; choose another --out for %s, such as --out %s, or replace them with --overwrite",
		j.Out, owner, j.Study, freeFolder(name))
}

// freeFolder is NAME.run, or the first of NAME-2.run, NAME-3.run and so on that is not there.
func freeFolder(name string) string {
	folder := name + ".run"
	for count := 2; ; count++ {
		if _, err := os.Lstat(folder); err != nil {
			return folder
		}
		folder = fmt.Sprintf("%s-%d.run", name, count)
	}
}

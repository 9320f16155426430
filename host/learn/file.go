package learn

import (
	"archive/zip"
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// FileName is a saved learner's name in a run folder. It is a zip archive, which
// checksums its two parts.
const FileName = "learner.zip"

const (
	// format rises whenever the stored model's fields, or their meaning, change.
	// Every earlier format stays readable, as the files in testdata check.
	format = 1

	recordPart = "assessment.json"
	modelPart  = "model.gob"
)

// Record is the part of a saved learner that is quick to read.
type Record struct {
	Format      int    `json:"format"`
	Fingerprint string `json:"fingerprint"` // of what was learned from
	Assessment
}

// Save writes a model with its assessment, and the caller's fingerprint of the dataset.
func Save(out io.Writer, model *Model, assessment *Assessment, fingerprint string) error {
	archive := zip.NewWriter(out)
	part, err := archive.Create(recordPart)
	if err == nil {
		err = json.NewEncoder(part).Encode(Record{format, fingerprint, *assessment})
	}
	if err == nil {
		part, err = archive.CreateHeader(&zip.FileHeader{Name: modelPart, Method: zip.Store})
	}
	if err == nil {
		err = gob.NewEncoder(part).Encode(model.saved)
	}
	return errors.Join(err, archive.Close())
}

// ErrDamaged is matched by the error for a saved learner that cannot be decoded.
var ErrDamaged = errors.New("the saved learner is damaged")

func damaged(path string, cause error) error {
	return fmt.Errorf("%s: %w (%w); delete it and learn again", path, ErrDamaged, cause)
}

// LoadRecord reads a saved learner's assessment. If there is no file, the error matches [fs.ErrNotExist].
func LoadRecord(path string) (*Record, error) {
	data, err := readPart(path, recordPart)
	if err != nil {
		return nil, err
	}
	var record Record
	err = json.Unmarshal(data, &record)
	if record.Format > format { // before err, as a newer format may have changed a field's type
		return nil, fmt.Errorf("%s has format %d, and this simkern reads up to %d: use a newer simkern", path, record.Format, format)
	}
	if err != nil {
		return nil, damaged(path, err)
	}
	return &record, nil
}

// LoadModel reads a saved learner's model.
func LoadModel(path string) (*Model, error) {
	if _, err := LoadRecord(path); err != nil {
		return nil, err
	}
	data, err := readPart(path, modelPart)
	if err != nil {
		return nil, err
	}
	var model Model
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&model.saved); err != nil {
		return nil, damaged(path, err)
	}
	if model.saved.Placer == nil || model.saved.Ensemble == nil {
		return nil, damaged(path, errors.New("it holds no model"))
	}
	for _, m := range model.saved.Ensemble.Members {
		if m.Forest != nil {
			if err := m.Forest.Check(); err != nil {
				return nil, damaged(path, err)
			}
		}
	}
	return &model, nil
}

func readPart(path, name string) ([]byte, error) {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil, err
	} else if err != nil {
		return nil, damaged(path, err)
	}
	defer archive.Close()
	data, err := fs.ReadFile(archive, name)
	if err != nil {
		return nil, damaged(path, fmt.Errorf("cannot read %s", name))
	}
	return data, nil
}

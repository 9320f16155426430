package starter

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/intake/midas"
	"github.com/simkern/simkern/models/logic"
)

// forTable writes the study that a model file and its table stand for.
func forTable(ctx context.Context, path, studyFolder string, data intake.Data) ([]byte, error) {
	if filepath.Ext(path) == "" {
		return nil, errors.New("--data goes with a model file in --from")
	}
	k, err := kindOf(path)
	if err != nil {
		return nil, err
	}
	isMIDAS := func(file string) bool {
		t, err := data.Format.ReadUnchecked(file)
		return err != nil || midas.Is(t) // NetworkStudy reports the error
	}
	if k.constructor != booleanKind.constructor || !logic.IsGraph(path) && !slices.ContainsFunc(data.Paths(), isMIDAS) {
		return forModel(ctx, path, studyFolder, true)
	}
	written, err := pathFrom(studyFolder, path)
	if err != nil {
		return nil, err
	}
	source, err := intake.NetworkStudy(path, written, data)
	return []byte(source), err
}

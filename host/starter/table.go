package starter

import (
	"fmt"

	"github.com/simkern/simkern/host/intake"
)

// forNetwork writes the study that a logical model and its table stand for.
func forNetwork(path, studyFolder string, data intake.Data) ([]byte, error) {
	if k, err := kindOf(path); err != nil || k.constructor != booleanKind.constructor {
		return nil, fmt.Errorf("--data goes with a signed graph or another logical model in --from, and %q is none", path)
	}
	written, err := pathFrom(studyFolder, path)
	if err != nil {
		return nil, err
	}
	source, err := intake.NetworkStudy(path, written, data)
	return []byte(source), err
}

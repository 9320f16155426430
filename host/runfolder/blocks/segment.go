package blocks

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
)

const segmentSuffix = ".responses"

// segmentHeader describes a file of responses. The data are every block's row keys, and
// then each block's outcomes, curves and remarks.
type segmentHeader struct {
	Shape    models.Shape `json:"shape"`
	Blocks   []*block     `json:"blocks"`
	Checksum uint32       `json:"checksum"` // of the keys
}

// block is some samples' responses in one trial.
type block struct {
	Trial    int                    `json:"trial"`
	Runs     int                    `json:"runs"`
	Failures map[int]models.Failure `json:"failures,omitempty"`
	Texts    []string               `json:"texts,omitempty"`
	Checksum uint32                 `json:"checksum"`

	keys []uint64
	// A block is in memory until it is written, and may stay there.
	held *study.Responses
	path string
	at   int64
}

func (b *block) allFailed() bool { return len(b.Failures) == b.Runs }

func dataOf(responses *study.Responses) [][]byte {
	if len(responses.Failures) == responses.Len() {
		return nil
	}
	return [][]byte{Bytes(responses.Outcomes), Bytes(responses.Curves), Bytes(responses.Remarks)}
}

// place says where in a file each block's data lie, and returns the size of all the data.
func (h *segmentHeader) place(path string, dataAt int64) int64 {
	at := dataAt
	for _, b := range h.Blocks {
		at += 8 * int64(b.Runs)
	}
	for _, b := range h.Blocks {
		b.path, b.at = path, at
		if !b.allFailed() {
			at += int64(b.Runs) * int64(study.RunBytes(h.Shape)-8)
		}
	}
	return at - dataAt
}

func writeSegment(folder string, shape models.Shape, blocks []*block) error {
	header := segmentHeader{Shape: shape, Blocks: blocks}
	var keys, data [][]byte
	for _, b := range blocks {
		keys, data = append(keys, Bytes(b.keys)), append(data, dataOf(b.held)...)
	}
	header.Checksum = checksum(0, keys...)
	path := filepath.Join(folder, rand.Text()+segmentSuffix)
	dataAt, err := writeFile(path, header, append(keys, data...)...)
	if err == nil {
		header.place(path, dataAt)
	}
	return err
}

func readSegment(file *os.File) (header segmentHeader, err error) {
	at, size, err := readHeader(file, &header)
	if err != nil {
		return header, err
	}
	for _, b := range header.Blocks {
		if b == nil || b.Runs < 1 || int64(b.Runs) > size || b.Texts != nil && len(b.Texts) != b.Runs {
			return header, errDamaged
		}
	}
	if header.place(file.Name(), at) != size {
		return header, errDamaged
	}
	sum := uint32(0)
	for _, b := range header.Blocks {
		b.keys = make([]uint64, b.Runs)
		if _, err := file.ReadAt(Bytes(b.keys), at); err != nil {
			return header, err
		}
		sum, at = checksum(sum, Bytes(b.keys)), at+8*int64(b.Runs)
	}
	if sum != header.Checksum {
		return header, errDamaged
	}
	return header, nil
}

func (b *block) read(shape models.Shape) (*study.Responses, error) {
	if b.held != nil {
		return b.held, nil
	}
	responses := study.NewResponses(b.Runs)
	responses.Failures, responses.Texts = b.Failures, b.Texts
	if b.allFailed() {
		return responses, nil
	}
	if err := responses.Reshape(shape); err != nil {
		return nil, err
	}
	return responses, withFile(b.path, func(file *os.File) error {
		at := b.at
		for _, part := range dataOf(responses) {
			if _, err := file.ReadAt(part, at); err != nil {
				return err
			}
			at += int64(len(part))
		}
		if checksum(0, dataOf(responses)...) != b.Checksum {
			return errDamaged
		}
		return nil
	})
}

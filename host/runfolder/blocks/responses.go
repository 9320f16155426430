package blocks

import (
	"os"
	"sync"
	"time"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
)

// Responses is a [study.Store] in a folder.
type Responses struct {
	folder string
	mutex  sync.Mutex
	shape  models.Shape
	trials map[int][]*block

	unwritten                    []*block
	unwrittenBytes, writtenBytes int
	opened, written              time.Time
}

const (
	segmentBytes = 16 << 20
	// heldBytes of runs stay in memory once written, as they are about to be read.
	heldBytes = 64 << 20
)

// OpenResponses reads the index of the files in folder and others. New runs go to folder.
func OpenResponses(folder string, others ...string) (*Responses, error) {
	r := &Responses{folder: folder, trials: map[int][]*block{}, opened: time.Now(), written: time.Now()}
	for _, source := range append(others, folder) {
		err := eachFile(source, segmentSuffix, func(file *os.File) error {
			header, err := readSegment(file)
			if err != nil {
				return err
			}
			return r.index(header.Shape, header.Blocks...)
		})
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Responses) index(shape models.Shape, blocks ...*block) error {
	if r.shape.Empty() {
		r.shape = shape
	} else if err := r.shape.Admit(shape); err != nil {
		return err
	}
	for _, b := range blocks {
		r.trials[b.Trial] = append(r.trials[b.Trial], b)
	}
	return nil
}

// Shape is that of the responses, or empty if no run has succeeded.
func (r *Responses) Shape() models.Shape { return r.shape }

// Add stores some rows' responses. They reach the disk soon, and at the latest on Flush.
func (r *Responses) Add(trial int, keys []uint64, responses *study.Responses) error {
	b := &block{Trial: trial, Runs: len(keys), Failures: responses.Failures, Texts: responses.Texts, keys: keys, held: responses}
	b.Checksum = checksum(0, dataOf(responses)...) // now, while they are in the cache
	r.mutex.Lock()
	err := r.index(responses.Shape, b)
	if err == nil {
		r.unwritten, r.unwrittenBytes = append(r.unwritten, b), r.unwrittenBytes+b.Runs*study.RunBytes(r.shape)
	}
	// A kill costs a fiftieth of the work so far, and a long run does not make countless files.
	due := r.unwrittenBytes > segmentBytes || time.Since(r.written) > min(max(time.Since(r.opened)/50, time.Second/4), time.Minute)
	r.mutex.Unlock()
	if err == nil && due {
		return r.Flush()
	}
	return err
}

// Flush writes the runs that are only in memory.
func (r *Responses) Flush() error {
	r.mutex.Lock()
	r.writtenBytes += r.unwrittenBytes
	blocks, shape, small := r.unwritten, r.shape, r.writtenBytes < heldBytes
	r.unwritten, r.unwrittenBytes, r.written = nil, 0, time.Now()
	r.mutex.Unlock()
	if len(blocks) == 0 {
		return nil
	}
	err := writeSegment(r.folder, shape, blocks)
	if err == nil && !small {
		for _, b := range blocks {
			b.held = nil
		}
	}
	return err
}

// Blocks implements [study.Store].
func (r *Responses) Blocks(trial int) []study.Block {
	blocks := make([]study.Block, len(r.trials[trial]))
	for i, b := range r.trials[trial] {
		blocks[i] = study.Block{Keys: b.keys, Failures: b.Failures, Read: func() (*study.Responses, error) { return b.read(r.shape) }}
	}
	return blocks
}

package store

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/stage"
)

// Responses are the stored runs of one simulation. A run is found by its trial and its
// row's key, so it serves any table that has that row, in any place.
//
// Add is safe for concurrent use, and so is Read, but not both at once.
type Responses struct {
	folder string
	mutex  sync.Mutex
	shape  scripting.Shape
	trials map[int][]*block

	unwritten                    []*block
	unwrittenBytes, writtenBytes int
	opened, written              time.Time
}

const segmentBytes = 16 << 20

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

func (r *Responses) index(shape scripting.Shape, blocks ...*block) error {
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

// Folder is where new runs go.
func (r *Responses) Folder() string { return r.folder }

// Shape is that of the responses, or empty if no run has succeeded.
func (r *Responses) Shape() scripting.Shape { return r.shape }

// Add stores some rows' responses. They reach the disk soon, and at the latest on Flush.
func (r *Responses) Add(trial int, keys []uint64, responses *stage.Responses) error {
	b := &block{Trial: trial, Runs: len(keys), Failures: responses.Failures, Texts: responses.Texts, keys: keys, held: responses}
	r.mutex.Lock()
	err := r.index(responses.Shape, b)
	if err == nil {
		r.unwritten, r.unwrittenBytes = append(r.unwritten, b), r.unwrittenBytes+b.Runs*RunBytes(r.shape)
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
	blocks, shape, small := r.unwritten, r.shape, r.writtenBytes < segmentBytes
	r.unwritten, r.unwrittenBytes, r.written = nil, 0, time.Now()
	r.mutex.Unlock()
	if len(blocks) == 0 {
		return nil
	}
	err := writeSegment(r.folder, shape, blocks)
	if err == nil && !small { // a small study's runs are about to be read, and can stay
		for _, b := range blocks {
			b.held = nil
		}
	}
	return err
}

// Rows finds a table's rows by their keys.
type Rows struct {
	Keys  []uint64
	first map[uint64]int
	// distinct lists the first row of each key, and twins the other rows with theirs.
	distinct []int
	twins    [][2]int
}

// IndexRows indexes a table's keys.
func IndexRows(keys []uint64) *Rows {
	rows := &Rows{Keys: keys, first: make(map[uint64]int, len(keys))}
	for row, key := range keys {
		if first, seen := rows.first[key]; seen {
			rows.twins = append(rows.twins, [2]int{row, first})
		} else {
			rows.first[key], rows.distinct = row, append(rows.distinct, row)
		}
	}
	return rows
}

// Missing lists the rows that a trial still needs, one for each key. With retry, a
// failed run counts as missing. The caller must not change the list.
func (r *Responses) Missing(trial int, rows *Rows, retry bool) []int {
	if len(r.trials[trial]) == 0 {
		return rows.distinct
	}
	stored := make([]bool, len(rows.Keys))
	for _, b := range r.trials[trial] {
		for run, key := range b.keys {
			if row, ok := rows.first[key]; ok {
				_, failed := b.Failures[run]
				stored[row] = stored[row] || !failed || !retry
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(rows.distinct), func(row int) bool { return stored[row] })
}

// ErrIncomplete means that a run which should be stored is not.
var ErrIncomplete = errors.New("some stored runs are missing; repeat the command that made the folder")

// Read returns a trial's response for each row. The caller must not change those that it added.
func (r *Responses) Read(trial int, rows *Rows) (*stage.Responses, error) {
	if blocks := r.trials[trial]; len(blocks) == 1 && !blocks[0].allFailed() && slices.Equal(blocks[0].keys, rows.Keys) {
		return blocks[0].read(r.shape)
	}
	all := stage.NewResponses(len(rows.Keys))
	if err := all.Reshape(r.shape); err != nil {
		return nil, err
	}
	found, left := make([]bool, len(rows.Keys)), len(rows.distinct)
	for _, b := range r.trials[trial] {
		var part *stage.Responses
		for run, key := range b.keys {
			row, ok := rows.first[key]
			if !ok || found[row] && !all.Failed(row) { // a later success replaces a failure
				continue
			}
			if part == nil {
				var err error
				if part, err = b.read(r.shape); err != nil {
					return nil, err
				}
			}
			if !found[row] {
				found[row], left = true, left-1
			}
			delete(all.Failures, row)
			all.CopyRun(row, part, run)
		}
	}
	if left > 0 {
		return nil, fmt.Errorf("trial %d: %w", trial, ErrIncomplete)
	}
	for _, twin := range rows.twins {
		all.CopyRun(twin[0], all, twin[1])
	}
	return all, nil
}

// AllFailed reports whether no stored run has a response.
func (r *Responses) AllFailed() bool {
	for _, blocks := range r.trials {
		if slices.ContainsFunc(blocks, func(b *block) bool { return !b.allFailed() }) {
			return false
		}
	}
	return true
}

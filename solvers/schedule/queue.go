package schedule

import (
	"iter"
	"math"
	"slices"
)

// Queue holds what is to come in the order of time, and else of arrival. It is quickest
// if things arrive in about that order. The zero value is empty.
type Queue[Item any] struct {
	entries []queued[Item]
	taken   int
}

type queued[Item any] struct {
	time float64
	item Item
}

// Add puts an item in its place.
func (q *Queue[Item]) Add(time float64, item Item) {
	if 2*q.taken >= len(q.entries) {
		q.entries, q.taken = q.entries[:copy(q.entries, q.entries[q.taken:])], 0
	}
	at := len(q.entries)
	for at > q.taken && q.entries[at-1].time > time {
		at--
	}
	q.entries = slices.Insert(q.entries, at, queued[Item]{time, item})
}

// Next is the time of the first item, or +Inf.
func (q *Queue[Item]) Next() float64 {
	if q.taken == len(q.entries) {
		return math.Inf(1)
	}
	return q.entries[q.taken].time
}

// Take removes the first item, which there must be.
func (q *Queue[Item]) Take() Item {
	q.taken++
	return q.entries[q.taken-1].item
}

// Clear empties the queue, and keeps its memory.
func (q *Queue[Item]) Clear() { q.entries, q.taken = q.entries[:0], 0 }

// All lists the items in order.
func (q *Queue[Item]) All() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for _, entry := range q.entries[q.taken:] {
			if !yield(entry.item) {
				return
			}
		}
	}
}

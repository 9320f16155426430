// Package flat holds containers made of a few slices without pointers. They cost
// the garbage collector nothing, and are used straight from a memory-mapped file.
package flat

import "slices"

// Strings is a list of strings in one block of text.
type Strings struct {
	text []byte
	ends []uint32
}

// Len returns the number of strings.
func (s *Strings) Len() int { return len(s.ends) }

// Size returns their total length, which the caller must keep under 4 GiB.
func (s *Strings) Size() int { return len(s.text) }

// Bytes returns string i without copying it.
func (s *Strings) Bytes(i int) []byte {
	if i == 0 {
		return s.text[:s.ends[0]]
	}
	return s.text[s.ends[i-1]:s.ends[i]]
}

// At returns a copy of string i.
func (s *Strings) At(i int) string { return string(s.Bytes(i)) }

// Append adds a string.
func (s *Strings) Append(text string) {
	s.text = append(Grow(s.text, len(text)), text...)
	s.ends = append(Grow(s.ends, 1), uint32(len(s.text)))
}

// Columns writes or reads the list.
func (s *Strings) Columns(c *Codec) {
	Column(c, &s.text)
	Column(c, &s.ends)
	c.Require(reaches(s.ends, len(s.text)))
}

// Grow makes room for n more items by doubling. Plain append grows a long slice
// by a quarter, and so copies it four times as often.
func Grow[T any](items []T, n int) []T {
	if cap(items)-len(items) >= n {
		return items
	}
	return slices.Grow(items, len(items)+n)
}

// Set numbers distinct strings in the order of their arrival.
type Set struct {
	Strings
	slots []uint32 // open addressing; a string's number plus one, or zero if free
}

// Find returns the number of key.
func (s *Set) Find(key string) (int, bool) {
	if len(s.slots) == 0 {
		return 0, false
	}
	found := s.slots[s.slot(key)]
	return int(found) - 1, found != 0
}

// Add returns the number of key, which it adds if it is new.
func (s *Set) Add(key string) int {
	if 3*s.Len() >= 2*len(s.slots) {
		s.rehash()
	}
	slot := s.slot(key)
	if s.slots[slot] == 0 {
		s.Append(key)
		s.slots[slot] = uint32(s.Len())
	}
	return int(s.slots[slot]) - 1
}

// AddBytes is [Set.Add] for callers behind an interface, for whom making a string allocates.
func (s *Set) AddBytes(key []byte) int { return s.Add(string(key)) }

func (s *Set) slot(key string) int {
	mask := len(s.slots) - 1
	slot := hash(key) & mask
	for s.slots[slot] != 0 && string(s.Bytes(int(s.slots[slot])-1)) != key {
		slot = (slot + 1) & mask
	}
	return slot
}

func (s *Set) rehash() {
	s.slots = make([]uint32, max(16, 2*len(s.slots)))
	mask := len(s.slots) - 1
	for i := range s.Len() {
		slot := hash(s.Bytes(i)) & mask
		for s.slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		s.slots[slot] = uint32(i + 1)
	}
}

// hash is FNV-1a with its high bits folded in. It is part of the file format.
func hash[Text string | []byte](key Text) int {
	h := uint64(14695981039346656037)
	for i := range len(key) {
		h = (h ^ uint64(key[i])) * 1099511628211
	}
	return int((h ^ h>>32) * 0x9e3779b97f4a7c15 >> 33)
}

// Clone returns a copy that can be added to.
func (s *Set) Clone() Set {
	return Set{Strings{slices.Clone(s.text), slices.Clone(s.ends)}, slices.Clone(s.slots)}
}

// Columns writes or reads the set.
func (s *Set) Columns(c *Codec) {
	s.Strings.Columns(c)
	Column(c, &s.slots)
	// Without a free slot, a search for an absent key would never end.
	c.Require(len(s.slots)&(len(s.slots)-1) == 0 && (len(s.slots) == 0 || slices.Contains(s.slots, 0)))
}

// Overlay extends the numbering of a set that must not change.
type Overlay struct {
	Base  *Set
	extra Set
}

// Len returns the number of strings in both layers.
func (o *Overlay) Len() int { return o.Base.Len() + o.extra.Len() }

// Add returns the number of key, which it adds to the upper layer if it is new.
func (o *Overlay) Add(key string) int {
	if i, ok := o.Base.Find(key); ok {
		return i
	}
	return o.Base.Len() + o.extra.Add(key)
}

// AddBytes is as [Set.AddBytes].
func (o *Overlay) AddBytes(key []byte) int { return o.Add(string(key)) }

// Bytes returns string i without copying it.
func (o *Overlay) Bytes(i int) []byte {
	if i < o.Base.Len() {
		return o.Base.Bytes(i)
	}
	return o.extra.Bytes(i - o.Base.Len())
}

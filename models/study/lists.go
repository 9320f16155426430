package study

import "github.com/simkern/simkern/solvers/text"

// A study may have tens of thousands of columns, inputs or fields, so no list of them is searched once for each.

// among returns a test of whether an item is in a list.
func among[Item comparable](list []Item) func(Item) bool {
	places := text.Places(list)
	return func(item Item) bool {
		_, found := places[item]
		return found
	}
}

// placesIn gives the position of each item in a list that has them all.
func placesIn[Item comparable](list, items []Item) []int {
	places, found := text.Places(list), make([]int, len(items))
	for i, item := range items {
		found[i] = places[item]
	}
	return found
}

// listing holds distinct items, in the order in which they came.
type listing[Item comparable] struct {
	items  []Item
	places map[Item]int
}

// place finds an item, which is added if need be.
func (l *listing[Item]) place(item Item) int {
	if at, known := l.places[item]; known {
		return at
	}
	if l.places == nil {
		l.places = map[Item]int{}
	}
	l.places[item], l.items = len(l.items), append(l.items, item)
	return len(l.items) - 1
}

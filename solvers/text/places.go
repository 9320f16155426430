package text

// Places gives the first position of each name or other key, for lists too long to search once for each of their items.
func Places[Name comparable](names []Name) map[Name]int {
	places := make(map[Name]int, len(names))
	for at := len(names) - 1; at >= 0; at-- {
		places[names[at]] = at
	}
	return places
}

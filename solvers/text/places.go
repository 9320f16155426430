package text

// Places gives the first position of each name, for lists too long to search once for each of their names.
func Places(names []string) map[string]int {
	places := make(map[string]int, len(names))
	for at := len(names) - 1; at >= 0; at-- {
		places[names[at]] = at
	}
	return places
}

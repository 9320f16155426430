//go:build !linux

package arrays

// PreferHugePages does nothing on this system.
func PreferHugePages[Item byte | int64 | float64]([]Item) {}

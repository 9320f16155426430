package heap

import "syscall"

// askForHugePages has memory come 2 MB at a time. Most systems do that only if asked, and Go
// does not ask. Once the slice is collected, its addresses are the first that the program gets.
func askForHugePages() {
	_ = syscall.Madvise(make([]byte, 192<<20), syscall.MADV_HUGEPAGE) // small pages serve too
}

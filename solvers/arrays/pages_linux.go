package arrays

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// PreferHugePages spares a large array most of its page faults, which can cost as much as filling it.
// Most systems give memory 2 MB at a time only if asked, and Go does not ask.
func PreferHugePages[Item byte | int64 | float64](values []Item) {
	const hugePage = 2 << 20
	size := len(values) * int(unsafe.Sizeof(Item(0)))
	if size < hugePage {
		return
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size)
	toPage := -uintptr(unsafe.Pointer(&values[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(bytes[toPage:], unix.MADV_HUGEPAGE) // it is only advice
}

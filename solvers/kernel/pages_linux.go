package kernel

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a large array most of its page faults, which can cost as much as filling it.
func preferHugePages[Number int64 | float64](values []Number) {
	const hugePage = 2 << 20
	if 8*len(values) < hugePage {
		return
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 8*len(values))
	toPage := -uintptr(unsafe.Pointer(&values[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(bytes[toPage:], unix.MADV_HUGEPAGE) // it is only advice
}

package kernel

import (
	"os"
	"syscall"
	"unsafe"
)

// preferHugePages spares fresh sums a fault for every 4 KB, which costs as much as adding a trial.
func preferHugePages(values []int64) {
	const hugePage = 2 << 20
	if bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values)); len(bytes) >= hugePage {
		toBoundary := -uintptr(unsafe.Pointer(&bytes[0])) % uintptr(os.Getpagesize())
		_ = syscall.Madvise(bytes[toBoundary:], syscall.MADV_HUGEPAGE) // it is only advice
	}
}

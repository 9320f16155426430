//go:build unix

package lanes

import (
	"golang.org/x/sys/unix"

	"github.com/simkern/simkern/solvers/arrays"
)

// mapCode returns a copy of code in pages that are never both writable and executable.
func mapCode(code []byte) ([]byte, error) {
	pages, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	arrays.PreferHugePages(pages)
	copy(pages, code)
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		unmapCode(pages)
		return nil, err
	}
	invalidateInstructions(pages)
	return pages, nil
}

func unmapCode(pages []byte) {
	_ = unix.Munmap(pages) // it fails only for pages that were never mapped
}

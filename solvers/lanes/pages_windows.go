package lanes

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// mapCode returns a copy of code in pages that are never both writable and executable.
func mapCode(code []byte) ([]byte, error) {
	size := uintptr(len(code))
	start, err := windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	pages := unsafe.Slice((*byte)(unsafe.Add(nil, start)), size)
	copy(pages, code)
	var before uint32
	if err := windows.VirtualProtect(start, size, windows.PAGE_EXECUTE_READ, &before); err != nil {
		unmapCode(pages)
		return nil, err
	}
	flush := windows.NewLazySystemDLL("kernel32.dll").NewProc("FlushInstructionCache")
	if flushed, _, err := flush.Call(uintptr(windows.CurrentProcess()), start, size); flushed == 0 {
		unmapCode(pages)
		return nil, err
	}
	return pages, nil
}

func unmapCode(pages []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(&pages[0])), 0, windows.MEM_RELEASE) // it fails only for pages that were never mapped
}

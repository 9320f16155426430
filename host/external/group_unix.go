//go:build unix

package external

import (
	"os/exec"
	"syscall"
)

// ownGroup keeps Ctrl-C from the program, where it would look like a failed run, and lets
// killGroup reach the program's children.
func ownGroup(process *exec.Cmd) { process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killGroup(process *exec.Cmd) {
	_ = syscall.Kill(-process.Process.Pid, syscall.SIGKILL) // it may have ended already
}

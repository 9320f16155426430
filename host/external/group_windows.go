package external

import (
	"os/exec"
	"syscall"
)

func ownGroup(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(process *exec.Cmd) {
	_ = process.Process.Kill() // it may have ended already
}

package workbench_test

import (
	"bufio"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/simkern/simkern/host/cli/clitest"
)

func TestADoubleClickOpensTheWorkbench(t *testing.T) {
	// The desktop's opener is a script that passes its address on through a pipe.
	home := t.TempDir()
	must(t, syscall.Mkfifo(filepath.Join(home, "opened"), 0o600))
	must(t, os.Chmod(clitest.Write(t, home, "xdg-open", "#!/bin/sh\necho \"$1\" > \"$HOME/opened\"\n"), 0o700))
	desktop := []string{"HOME=" + home, "PATH=" + home, "XDG_CURRENT_DESKTOP=any"}

	piped := clitest.Process(t)
	piped.Env = append(piped.Env, desktop...)
	if help, err := piped.Output(); err != nil || !strings.Contains(string(help), "Start here") {
		t.Fatalf("a program that reads the output gets %v and %s", err, help)
	}

	clicked := clitest.Process(t)
	clicked.Env = append(clicked.Env, desktop...)
	opened, err := os.OpenFile(filepath.Join(home, "opened"), os.O_RDWR, 0)
	must(t, err)
	defer opened.Close()
	must(t, opened.SetReadDeadline(time.Now().Add(time.Minute)))
	must(t, clicked.Start())
	ticket, err := bufio.NewReader(opened).ReadString('\n')
	must(t, err)
	page, err := http.Get(strings.TrimSpace(ticket))
	must(t, err)
	must(t, page.Body.Close())
	quit, err := http.Post(page.Request.URL.String()+"quit", "", nil)
	must(t, err)
	must(t, quit.Body.Close())
	must(t, clicked.Wait())
	if _, err := os.Stat(filepath.Join(home, "simkern-studies")); err != nil || page.StatusCode != http.StatusOK {
		t.Errorf("the page gives %s, and the folder %v", page.Status, err)
	}
}

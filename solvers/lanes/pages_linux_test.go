package lanes

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/simkern/simkern/solvers/graph"
)

// The refusal cannot be undone, so the test runs itself again in another process.
func TestRefusedPagesFallBackToTheInterpreter(t *testing.T) {
	const marker = "SIMKERN_TEST_REFUSE_PAGES"
	if unix.Prctl(unix.PR_GET_MDWE, 0, 0, 0, 0) != nil || len(presentTargets()) == 0 {
		t.Skip("this system cannot be told to refuse executable memory")
	}
	if os.Getenv(marker) == "" {
		again := exec.Command(os.Args[0], "-test.run="+t.Name())
		again.Env = append(os.Environ(), marker+"=1", backendVariable+"=")
		if output, err := again.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return
	}
	if err := unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	if name, reason := Backend(); name != "go" || !strings.Contains(reason, "refuses executable memory") {
		t.Errorf("the back end is %s: %s", name, reason)
	}
	b, banks, want := newRandomProgram(1, Vector)
	p, err := b.compile(Options{Uniform: []int{uniformBank}}, presentTargets()[0])
	if err != nil {
		t.Fatal(err)
	}
	p.NewMachine().Run(banks...)
	compareBanks(t, "after a refusal", banks, want)
}

func TestPagesAreReleased(t *testing.T) {
	const programs = 200
	mappedPages := func() (pages uint64) {
		maps, err := os.ReadFile("/proc/self/maps")
		if err != nil {
			t.Skip(err)
		}
		for line := range strings.Lines(string(maps)) {
			var from, to uint64
			if _, err := fmt.Sscanf(line, "%x-%x r-xp", &from, &to); err == nil {
				pages += (to - from) / uint64(os.Getpagesize())
			}
		}
		return pages
	}
	before := mappedPages()
	for range programs {
		if _, err := Compile(graph.New(), Spec{Stores: []Store{{0, 0, graph.One}}}); err != nil {
			t.Fatal(err)
		}
	}
	for try := 0; mappedPages() > before+programs/10; try++ {
		if try == 1000 {
			t.Fatalf("%d executable pages are left over", mappedPages()-before)
		}
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
}

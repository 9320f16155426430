package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/solvers/progress"
)

// messages lets several goroutines write to standard error, and keeps progress out of their way.
type messages struct {
	mutex sync.Mutex
	out   io.Writer
	// drawn is the width of the line of progress that a terminal shows.
	drawn int
	// logged is how long the present step had lasted when a log last got a line about it.
	logged time.Duration
}

func (m *messages) Write(line []byte) (int, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.erase()
	return m.out.Write(line)
}

func (m *messages) isTerminal() bool {
	file, ok := m.out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (m *messages) erase() {
	if m.drawn > 0 {
		fmt.Fprint(m.out, "\r", strings.Repeat(" ", m.drawn), "\r")
	}
	m.drawn = 0
}

// draw rewrites one line of a terminal.
func (m *messages) draw(status progress.Status) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if status.Finished {
		m.erase()
		return
	}
	line := status.String()
	fmt.Fprintf(m.out, "\r%-*s", m.drawn, line)
	m.drawn = max(m.drawn, len(line))
}

// log writes a line about a long step, ever more rarely.
func (m *messages) log(status progress.Status) {
	const firstWait, longestWait = 10 * time.Second, 10 * time.Minute
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if status.Finished {
		m.logged = 0
	} else if status.Elapsed >= m.logged+min(max(m.logged, firstWait), longestWait) {
		fmt.Fprintln(m.out, status)
		m.logged = status.Elapsed
	}
}

// observe sends remarks to standard error, each once, with the progress of long steps.
func observe(command *cobra.Command) simkern.Observer {
	out := command.ErrOrStderr()
	var said sync.Map
	observer := simkern.Observer{Notify: func(message string) {
		if _, repeated := said.LoadOrStore(message, true); !repeated {
			fmt.Fprintln(out, "note:", message)
		}
	}}
	if stderr, ok := out.(*messages); ok {
		show := stderr.log
		if stderr.isTerminal() {
			show = stderr.draw
		}
		observer.Progress = progress.Watch(time.Second/4, show)
	}
	return observer
}

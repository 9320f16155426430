package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/simkern/simkern/boolnet"
)

// watchSearch says how a long search is going, ever more rarely, until stop is called.
// It writes lines and not a bar, as a SAT search cannot know how much is left.
func watchSearch(network *boolnet.Network, messages io.Writer, advice string) (watched *boolnet.Network, stop func()) {
	const firstWait, longestWait = 2 * time.Second, time.Minute
	var mutex sync.Mutex
	var latest boolnet.Progress
	var printer sync.WaitGroup
	start, stopped := time.Now(), make(chan struct{})
	printer.Go(func() {
		for wait := firstWait; ; wait, advice = min(2*wait, longestWait), "" {
			select {
			case <-stopped:
				return
			case <-time.After(wait):
			}
			mutex.Lock()
			done := describeSearch(latest)
			mutex.Unlock()
			fmt.Fprintf(messages, "Still searching after %v%s.%s\n", time.Since(start).Round(time.Second), done, advice)
		}
	})
	watched = network.Watched(func(progress boolnet.Progress) {
		mutex.Lock()
		defer mutex.Unlock()
		latest = progress
	})
	return watched, func() {
		close(stopped)
		printer.Wait()
	}
}

func describeSearch(progress boolnet.Progress) string {
	switch {
	case progress.Share > 0:
		return fmt.Sprintf(", %d%% done", int(100*progress.Share))
	case progress.Attractors > 0:
		return fmt.Sprintf(", with %d found so far", progress.Attractors)
	}
	return ""
}

// quickerWays follows the first sign that a search is a long one.
func (s attractorSearch) quickerWays() string {
	switch {
	case s.method == "sat" && s.maxLength == 0:
		return " Proving that there are no more may take hours; --max-length N with --method sat, or --random N, is far quicker."
	case s.method == "exhaustive" || s.method == "" && s.from == "" && s.random == 0:
		return " If you need no basins, --method sat may be far quicker."
	}
	return ""
}

package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/solvers/progress"
)

const (
	mostRequestBytes = 16 << 20
	mostRemarks      = 50
	progressEvery    = 200 * time.Millisecond
)

// call is one request of the page. Its answer is a line of JSON for each [event], and it is
// cancelled when the page stops listening.
type call struct {
	*Server
	ctx    context.Context
	events chan event

	mutex          sync.Mutex
	notes, printed []string
	watched        map[string]watchedFile
}

// event has one of its fields. An answer or a problem is the last.
type event struct {
	Progress *status  `json:"progress,omitempty"`
	Outline  *outline `json:"outline,omitempty"`
	Answer   any      `json:"answer,omitempty"`
	Problem  *problem `json:"problem,omitempty"`
}

type status struct {
	Words string  `json:"words"`
	Share float64 `json:"share"`
}

// problem is an error, with its place if that is in a script.
type problem struct {
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	// Taken is set if the call would succeed once the user agrees to replace a file.
	Taken bool `json:"taken,omitempty"`
	// Gone is set if the result that was asked for is no longer kept.
	Gone bool `json:"gone,omitempty"`
}

// answer serves a method of a call. The work has its own goroutine, so that a script which
// cannot be stopped does not hold the answer up.
func answer[Question, Answer any](s *Server, work func(*call, Question) (Answer, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var question Question
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, mostRequestBytes)).Decode(&question); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		c := &call{Server: s, ctx: r.Context(), events: make(chan event), watched: map[string]watchedFile{}}
		go func() {
			defer func() {
				if cause := recover(); cause != nil {
					c.fail(fmt.Errorf("internal error, please report it with the study and its files: %v", cause))
				}
			}()
			if result, err := work(c, question); err != nil {
				c.fail(err)
			} else {
				c.send(event{Answer: result})
			}
		}()
		c.relay(w)
	}
}

func (c *call) relay(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	for {
		select {
		case <-c.ctx.Done():
			return
		case next := <-c.events:
			c.folder.writeEvent(w, next)
			if next.Answer != nil || next.Problem != nil {
				return
			}
			_ = http.NewResponseController(w).Flush() // if the page has gone, the context says so
		}
	}
}

func (f *folder) writeEvent(w http.ResponseWriter, e event) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false) // it would double the size of a figure
	if err := encoder.Encode(e); err != nil {
		_ = encoder.Encode(event{Problem: f.problemOf(err)})
	}
}

func (c *call) send(e event) {
	select {
	case c.events <- e:
	case <-c.ctx.Done():
	}
}

func (c *call) fail(err error) { c.send(event{Problem: c.folder.problemOf(err)}) }

var located = regexp.MustCompile(`^([^:\n]+):(\d+)\b`)

func (f *folder) problemOf(err error) *problem {
	if err == nil {
		return nil
	}
	p := &problem{Message: f.shorten(err.Error()), Gone: errors.Is(err, errGone)}
	_, p.Taken = errors.AsType[taken](err)
	if place := located.FindStringSubmatch(p.Message); place != nil {
		p.File = strings.ReplaceAll(place[1], `\`, "/")
		p.Line, _ = strconv.Atoi(place[2]) // 0 if it is absurdly long
	}
	return p
}

func (c *call) observer() simkern.Observer {
	return simkern.Observer{
		Notify: func(message string) { c.remark(&c.notes, message) },
		Progress: progress.Watch(progressEvery, func(now progress.Status) {
			c.send(event{Progress: &status{now.String(), now.Share()}})
		}),
	}
}

// Write takes what scripts print.
func (c *call) Write(line []byte) (int, error) {
	c.remark(&c.printed, strings.TrimSpace(string(line)))
	return len(line), nil
}

func (c *call) remark(list *[]string, words string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if words = c.folder.shorten(words); len(*list) < mostRemarks && !slices.Contains(*list, words) {
		*list = append(*list, words)
	}
}

// remarks are an operation's notes, and what its scripts printed.
type remarks struct {
	Notes   []string `json:"notes,omitempty"`
	Printed []string `json:"printed,omitempty"`
}

func (c *call) remarks() remarks {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return remarks{slices.Clone(c.notes), slices.Clone(c.printed)}
}

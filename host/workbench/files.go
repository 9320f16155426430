package workbench

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/text"
)

const (
	mostEditedBytes   = 200 << 10
	mostUploadedBytes = 2 << 30
)

// watchedFile is one that a result rests on, so the page watches it for changes.
type watchedFile struct {
	Name  string `json:"name"`
	Stamp string `json:"stamp"`
	// Text is what the disk has, if the page can edit it.
	Text     *string `json:"text,omitempty"`
	ReadOnly bool    `json:"readOnly,omitempty"`
}

func (c *call) watch(file watchedFile) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.watched[file.Name] = file
}

func (c *call) watchedFiles() []watchedFile {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.SortedFunc(maps.Values(c.watched), func(a, b watchedFile) int { return strings.Compare(a.Name, b.Name) })
}

// read reads one of a study's files, and watches it even if it is missing, as it may yet be written.
func (c *call) read(name string) ([]byte, error) {
	path, err := c.folder.path(name)
	if err != nil {
		return nil, err
	}
	file := watchedFile{Name: name, Stamp: c.folder.stamp(name)}
	content, err := script.ReadFile(path)
	if err == nil && len(content) <= mostEditedBytes && !strings.Contains(name, "node_modules/") {
		if decoded, err := text.Decode(content); err == nil && !strings.Contains(decoded, "\x00") {
			file.Text = new(strings.ReplaceAll(decoded, "\r\n", "\n"))
		}
	}
	c.watch(file)
	return content, err
}

func (c *call) stamps(names []string) (map[string]string, error) {
	stamps := map[string]string{}
	for _, name := range names {
		stamps[name] = c.folder.stamp(name)
	}
	return stamps, nil
}

type saveQuestion struct {
	Name, Text string
	// Stamp is the file's when the edit began. If it has changed since, the user must agree to replace it.
	Stamp   string
	Replace bool
}

func (c *call) save(q saveQuestion) (watchedFile, error) {
	content := q.Text
	if earlier, _ := c.read(q.Name); bytes.Contains(earlier, []byte("\r\n")) { // a new file has none
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	unchanged := q.Stamp != "" && q.Stamp == c.folder.stamp(q.Name)
	err := c.folder.write(q.Name, q.Replace || unchanged, strings.NewReader(content))
	return watchedFile{Name: q.Name, Stamp: c.folder.stamp(q.Name), Text: &q.Text}, err
}

// upload copies a file that the user brought into the folder. Its body is the file, and not JSON.
func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	name, body := r.URL.Query().Get("name"), http.MaxBytesReader(w, r.Body, mostUploadedBytes)
	err := s.folder.write(name, r.URL.Query().Has("replace"), body)
	if _, isTaken := errors.AsType[taken](err); isTaken && s.folder.holds(name, body) {
		err = nil
	}
	_, _ = io.Copy(io.Discard, body) // a browser reads no answer until it has sent all
	if err != nil {
		s.folder.writeEvent(w, event{Problem: s.folder.problemOf(err)})
		return
	}
	s.folder.writeEvent(w, event{Answer: name})
}

// holds reports whether a file has just this content, as it has if the user picked it from the folder itself.
func (f *folder) holds(name string, content io.Reader) bool {
	file, err := f.root.Open(filepath.FromSlash(name))
	if err != nil {
		return false
	}
	defer file.Close()
	return digest(file) == digest(content)
}

func digest(content io.Reader) string {
	sum := sha256.New()
	if _, err := io.Copy(sum, content); err != nil {
		return rand.Text() // which equals no other
	}
	return string(sum.Sum(nil))
}

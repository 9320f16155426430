// Package workbench serves the page of `simkern open`, in which a study is changed and seen at once.
//
// The page holds what the user has chosen, and sends it whole with each call. The server turns
// that into a request of package simkern, and draws the result with the figures of package
// report. All that it remembers is the last few results.
package workbench

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
)

// usualAddress is tried first, since a browser keeps unsaved edits by the page's port.
const usualAddress = "127.0.0.1:7465"

// Request asks for a workbench.
type Request struct {
	// Target is a folder, a study's file, or a built-in study; the working folder by default.
	Target string
	// Tables are paths in the folder, with which the study is opened. Outcome is one of their columns.
	Tables  []string
	Outcome string
	// Listen is a port, or a loopback address with its port.
	Listen string
	// ScriptTimeout is the longest that one call of a script may take.
	ScriptTimeout time.Duration
	Workers       int
}

// Server is a workbench that has its port.
type Server struct {
	request  Request
	folder   *folder
	first    *opened // nil if the command named no study
	listener net.Listener
	token    string
	ticket   atomic.Pointer[string]
	results  results
	quit     context.CancelFunc
}

// Listen opens the folder and takes the port.
func Listen(request Request) (s *Server, err error) {
	s = &Server{request: request, token: strings.ToLower(rand.Text())}
	var study string
	if s.folder, study, err = openTarget(request.Target); err != nil {
		return nil, err
	}
	if s.first, err = s.firstOf(study); err == nil {
		s.listener, err = listenOnLoopback(request.Listen)
	}
	if err != nil {
		return nil, errors.Join(err, s.folder.root.Close())
	}
	return s, nil
}

func (s *Server) firstOf(study string) (*opened, error) {
	if study == "" && s.request.Tables != nil || s.request.Outcome != "" && s.request.Tables == nil {
		return nil, errors.New("--data goes with a study, and --outcome with --data")
	} else if study == "" {
		return nil, nil
	}
	first := &opened{Study: study, Data: data{Outcome: s.request.Outcome}}
	for _, table := range s.request.Tables {
		path, err := filepath.Abs(table)
		if err == nil {
			_, err = s.folder.path(s.folder.name(path))
		}
		if err != nil {
			return nil, err
		}
		first.Data.Tables = append(first.Data.Tables, s.folder.name(path))
	}
	return first, nil
}

// ErrNotLoopback refuses an address that other machines could reach.
var ErrNotLoopback = errors.New("the workbench runs scripts, so it listens only on this machine: give a port, or 127.0.0.1:PORT. From another machine, forward the port with ssh -L")

func listenOnLoopback(address string) (net.Listener, error) {
	if address == "" {
		if listener, err := net.Listen("tcp", usualAddress); err == nil {
			return listener, nil
		}
		address = "0"
	}
	if strings.Trim(address, "0123456789") == "" {
		address = "localhost:" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil || !isLoopback(host) {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, ErrNotLoopback)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1" // whatever the name resolves to
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

// Folder is the only one that the workbench reaches.
func (s *Server) Folder() string { return s.folder.dir }

// Address is the page's, with its token.
func (s *Server) Address() string { return s.addressOf(s.token) + "/" }

// Ticket returns an address that leads to the page once. It is what a browser is started
// with, as other users of a machine can read a program's arguments.
func (s *Server) Ticket() string {
	ticket := rand.Text()
	s.ticket.Store(&ticket)
	return s.addressOf(ticket)
}

func (s *Server) addressOf(secret string) string {
	return "http://" + s.listener.Addr().String() + "/" + secret
}

// Serve answers until the context ends, or the page asks it to stop.
func (s *Server) Serve(ctx context.Context) error {
	defer s.folder.root.Close()
	ctx, s.quit = context.WithCancel(ctx)
	defer s.quit()
	server := &http.Server{
		Handler:           s.guard(s.routes()),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = server.Shutdown(grace) // a browser's spare connections outlast it, and are cut below
	return server.Close()
}

func (s *Server) routes() http.Handler {
	routes := http.NewServeMux()
	addPage(routes)
	routes.HandleFunc("GET /report", s.serveReport)
	routes.HandleFunc("POST /upload", s.upload)
	routes.HandleFunc("POST /quit", func(http.ResponseWriter, *http.Request) { s.quit() })
	for name, handler := range map[string]http.HandlerFunc{
		"home":    answer(s, (*call).home),
		"stamps":  answer(s, (*call).stamps),
		"save":    answer(s, (*call).save),
		"lesson":  answer(s, (*call).lesson),
		"example": answer(s, (*call).example),
		"model":   answer(s, (*call).model),
		"new":     answer(s, (*call).newStudy),
		"plugin":  answer(s, (*call).newPlugin),
		"explore": answer(s, (*call).explore),
		"draw":    answer(s, (*call).draw),
		"learn":   answer(s, (*call).learn),
		"columns": answer(s, (*call).columns),
		"correct": answer(s, (*call).correct),
		"sweep":   answer(s, (*call).sweep),
		"run":     answer(s, (*call).run),
		"predict": answer(s, (*call).predict),
	} {
		routes.Handle("POST /"+name, handler)
	}
	return routes
}

// Package serve offers an index of models over HTTP: the REST calls of semanticSBML,
// search and alignment as JSON, and one page for people. It never writes a file, and
// reads none but the index.
package serve

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/simkern/simkern/models/semantic"
)

// Limits of a request.
const (
	maxUpload    = 64 << 20
	maxTermBytes = 2 << 20
	maxHeader    = 64 << 10
	maxHits      = 1000
	maxAtOnce    = 4 // others wait, within their time limit
	timeLimit    = 30 * time.Second
	transferTime = time.Minute
)

type server struct {
	index      *semantic.Index
	slots      *semaphore.Weighted
	namespaces func() (imported, linked []string)
}

// Serve answers requests until ctx ends. When it returns, none is still using the index.
func Serve(ctx context.Context, listener net.Listener, index *semantic.Index) error {
	s := &server{index, semaphore.NewWeighted(maxAtOnce), sync.OnceValues(index.Store.Namespaces)}
	address, _ := netip.ParseAddrPort(listener.Addr().String()) // anything else is not loopback
	web := &http.Server{
		Handler:           guard(s.routes(), address.Addr().IsLoopback()),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		MaxHeaderBytes:    maxHeader,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       timeLimit,
		WriteTimeout:      timeLimit + transferTime,
		IdleTimeout:       transferTime,
	}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })() // Serve reports what matters
	err := web.Serve(listener)
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	return errors.Join(err, s.slots.Acquire(context.Background(), maxAtOnce))
}

func (s *server) routes() http.Handler {
	const original = "GET /semanticSBML/annotate/"
	mux := http.NewServeMux()
	mux.HandleFunc(original+"search.json", asJSON(s.searchNames))
	mux.HandleFunc(original+"name", s.name)
	mux.HandleFunc(original+"imported_resources.json", asJSON(s.importedResources))
	mux.HandleFunc(original+"linked_resources.json", asJSON(s.linkedResources))
	for _, method := range []string{"GET ", "POST "} {
		mux.HandleFunc(method+"/api/search", asJSON(s.search))
		mux.HandleFunc(method+"/api/align", asJSON(s.align))
		mux.HandleFunc(method+"/{$}", s.page)
	}
	queued := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.slots.Acquire(r.Context(), 1); err != nil {
			http.Error(w, "the server is busy", http.StatusServiceUnavailable)
			return
		}
		defer s.slots.Release(1)
		mux.ServeHTTP(w, r)
	})
	return http.TimeoutHandler(queued, timeLimit, fmt.Sprintf("no answer within the limit of %v", timeLimit))
}

// guard keeps other sites' pages from using the server through a visitor's browser,
// and bounds what a request may bring.
func guard(next http.Handler, loopback bool) http.Handler {
	next = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(next, maxUpload))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		if loopback && !isLocal(r.Host) { // a site can point its own name at 127.0.0.1
			http.Error(w, "this server answers only as localhost", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func isLocal(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

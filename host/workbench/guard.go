package workbench

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard lets in only the page itself. The token is the first part of every path. A cookie
// would not do, as browsers send it to every port of the machine.
func (s *Server) guard(next http.Handler) http.Handler {
	next = http.StripPrefix("/"+s.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pagePolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		secret, _, within := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		origin := r.Header.Get("Origin")
		switch {
		case !isLoopback((&url.URL{Host: r.Host}).Hostname()): // a site can point its own name at 127.0.0.1
			http.Error(w, "The workbench answers only to the address that simkern printed.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "The workbench answers only to its own page.", http.StatusForbidden)
		case same(secret, s.token) && within:
			next.ServeHTTP(w, r)
		case same(secret, s.token) || s.takeTicket(secret):
			http.Redirect(w, r, "/"+s.token+"/", http.StatusSeeOther)
		default:
			http.Error(w, "Open the whole address that simkern printed. It is another each time the workbench starts.", http.StatusForbidden)
		}
	})
}

func (s *Server) takeTicket(secret string) bool {
	ticket := s.ticket.Load()
	return ticket != nil && same(secret, *ticket) && s.ticket.CompareAndSwap(ticket, nil)
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

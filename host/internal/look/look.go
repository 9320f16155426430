// Package look has the stylesheet that all of simkern's pages share.
package look

import _ "embed"

// CSS sets the colours, the type and the plain elements. Its classes are bar and brand for a
// page's header, and card, muted, primary, quiet, chip, note, error and scroll.
//
//go:embed look.css
var CSS string

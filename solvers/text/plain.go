package text

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

var plainSigns = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u2212", "-")

// Plain undoes what other systems, and copying from a paper, do to a model's text: it gives
// one kind of line end, ordinary spaces and minus signs, and one spelling of each accent.
func Plain(content string) string { return norm.NFC.String(plainSigns.Replace(content)) }

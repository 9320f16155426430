package text

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression when it is first used, so that a command pays only for those it needs.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

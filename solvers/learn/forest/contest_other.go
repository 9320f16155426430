//go:build !amd64

package forest

func (c *contest) run() int { return c.runPlain() }

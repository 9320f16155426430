package forest

import "golang.org/x/sys/cpu"

//go:noescape
func contestAVX(c *contest) (best int32)

func (c *contest) run() int {
	if !cpu.X86.HasAVX2 {
		return c.runPlain()
	}
	return tryOf(contestAVX(c))
}

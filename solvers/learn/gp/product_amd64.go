package gp

import "golang.org/x/sys/cpu"

var (
	hasAVX    = cpu.X86.HasAVX && cpu.X86.HasFMA
	hasAVX512 = hasAVX && cpu.X86.HasAVX512F
)

//go:noescape
func rowAVX(p *product)

// tilesAVX takes as many columns as it can with AVX-512, if wide is set.
//
//go:noescape
func tilesAVX(p *product, wide bool)

func (p *product) run() {
	switch {
	case !hasAVX:
		p.runPlain()
	case p.rows == 1:
		rowAVX(p)
	default:
		tilesAVX(p, hasAVX512)
	}
}

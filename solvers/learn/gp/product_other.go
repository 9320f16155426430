//go:build !amd64

package gp

func (p *product) run() { p.runPlain() }

package flowering

import (
	"math"
	"slices"

	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// Revision rises with each change to the model's results, so that a run folder never mixes two.
const Revision = 1

// New returns the model. Where the input mutated is not 0, the input mutant chooses one
// of 19 mutations. With mutants "published" or "", a mutated gene only starts at another
// level, as in the authors' data. With "held", it stays there, as they intended.
func New(mutants string) (*equations.Model, error) {
	if known := []string{"published", "held"}; mutants != "" && !slices.Contains(known, mutants) {
		return nil, text.Unknown("kind of mutants", mutants, known)
	}
	p := plant{equations.NewWriter(firstDay, lastDay), mutants == "held"}
	p.Setting("mutated", 0)
	p.Setting("mutant", 1)
	for _, c := range constants {
		p.Constant(c.name, c.nominal)
	}
	var entities []string
	for _, gene := range genes {
		p.State(gene.name, p.initial(gene.name, gene.initial))
		entities = append(entities, gene.name)
	}
	p.repressors()
	p.regulation()
	return p.Model(entities)
}

type plant struct {
	*equations.Writer
	held bool
}

func (p plant) is(mutant float64) graph.Node {
	return p.And(p.Get("mutated"), p.Eq(p.Get("mutant"), p.Const(mutant)))
}

// initial is NaN for a mutant that does not exist, so that its run fails.
func (p plant) initial(gene string, normal float64) graph.Node {
	mutant := p.Get("mutant")
	exists := p.And(p.Eq(mutant, p.Floor(mutant)), p.And(p.Ge(mutant, graph.Zero), p.Le(mutant, p.Const(lastMutant))))
	level := p.Select(p.Or(p.Not(p.Get("mutated")), exists), p.Const(normal), p.Const(math.NaN()))
	for _, m := range mutations {
		if m.gene == gene {
			level = p.Select(p.is(m.mutant), p.Const(float64(m.factor*normal)+m.level), level)
		}
	}
	return level
}

func (p plant) repressors() {
	today := p.Get("t")
	sent := p.Sub(today, p.Const(leafDelay))
	level := p.follow(svp, today, graph.Zero)
	for _, m := range svpMutations {
		level = p.Select(p.is(m.mutant), p.Const(m.share*svp.before), level)
	}
	p.Term("SVP", level)
	p.Term("SVPleaf", p.follow(svpLeaf, sent, graph.Zero))

	noFLC := p.is(flcMutant)
	p.Term("FLC", p.Select(noFLC, graph.Zero, p.follow(flc, today, graph.Zero)))
	level = p.follow(flcLeaf, sent, noFLC)
	if p.held {
		level = p.Select(noFLC, graph.Zero, level)
	}
	p.Term("FLCleaf", level)
}

// follow gives a repressor's level on a day. If silenced holds, its measured part is 0.
func (p plant) follow(c course, day, silenced graph.Node) graph.Node {
	last := len(c.coefficients) - 1
	level := p.Const(c.coefficients[last])
	for _, coefficient := range slices.Backward(c.coefficients[:last]) {
		level = p.FMA(level, day, p.Const(coefficient))
	}
	level = p.Select(p.Gt(day, p.Const(lastMeasured)), p.Const(c.after), p.Select(silenced, graph.Zero, level))
	return p.Select(p.Lt(day, p.Const(firstDay)), p.Const(c.before), level)
}

func (p plant) regulation() {
	activation := func(link string, level graph.Node) graph.Node { return p.Saturation(level, p.Get("K_"+link)) }
	induction := func(link string, level graph.Node) graph.Node {
		return p.Mul(p.Get("b_"+link), activation(link, level))
	}
	repression := func(link, by string) graph.Node { return p.Saturation(p.Get("K_"+link), p.Get(by)) }
	agl, soc, lfy, ap1, fd := p.Get("AGL24"), p.Get("SOC1"), p.Get("LFY"), p.Get("AP1"), p.Get("FD")
	ft := p.Greater(p.Get("FT"), graph.Zero)

	p.express("AGL24", "d_agl", induction("agl_soc", soc))
	p.express("SOC1", "d_soc", p.Mul(
		p.Sum(induction("soc_agl", agl), induction("soc_soc", soc), p.Mul(induction("soc_ft", ft), activation("soc_fd", fd))),
		p.Mul(repression("soc_svp", "SVP"), repression("soc_flc", "FLC"))))
	p.express("LFY", "d_lfy", p.Sum(induction("lfy_agl", agl), induction("lfy_soc", soc), induction("lfy_ap1", ap1)))
	p.express("AP1", "d_ap1", p.Sum(induction("ap1_lfy", p.Pow(lfy, p.Const(3))), induction("ap1_ft", ft), induction("ap1_fd", fd)))
	p.express("FT", "d_ft", p.Mul(p.Get("b_ft"), p.Mul(repression("ft_svp", "SVPleaf"), repression("ft_flc", "FLCleaf"))))
	p.express("FD", "d_fd", induction("fd_lfy", lfy))
}

func (p plant) express(gene, decay string, production graph.Node) {
	frozen := graph.Zero
	for _, m := range mutations {
		if m.gene == gene && p.held {
			frozen = p.Or(frozen, p.is(m.mutant))
		}
	}
	p.Rate(gene, p.Select(frozen, graph.Zero, p.Sub(production, p.Product(decay, gene))))
}

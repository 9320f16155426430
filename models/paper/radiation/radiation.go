package radiation

import (
	"slices"
	"strings"

	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// Revision rises with each change to the model's results, so that a run folder never mixes two.
const Revision = 1

// New returns a variant of the model: "published" or "", which produced the authors'
// data, or "supplement", the later one that their supplement prints.
func New(variant string) (*equations.Model, error) {
	if known := []string{"published", "supplement"}; variant != "" && !slices.Contains(known, variant) {
		return nil, text.Unknown("variant", variant, known)
	}
	c := cell{supplement: variant == "supplement"}
	end := 1440.0
	if c.supplement {
		end = 1800
	}
	c.Writer = equations.NewWriter(0, end)
	c.inputs()
	firstCdk2 := c.states()
	c.repair()
	c.p53Circuit()
	c.p53Targets()
	c.apoptosis()
	c.cellCycle(firstCdk2)
	c.arf()
	return c.Model(entities[:])
}

type cell struct {
	*equations.Writer
	supplement bool
}

func (c cell) inputs() {
	for _, constant := range constants {
		c.Constant(constant.name, constant.nominal)
	}
	for _, target := range targets {
		name := strings.ToLower(target.state)
		c.Constant(name+"_make", target.make)
		c.Constant(name+"_K", target.half)
		c.Constant(name+"_decay", target.decay)
		if c.supplement && target.mutable {
			c.Setting("mut_"+name, 1)
		}
	}
	if c.supplement {
		c.Constant("arrest_mid", 2.5)
		c.Constant("arf_mdm2", 1)
		c.Setting("mut_p53", 1)
	} else {
		c.Constant("arrest_mid", 0.8)
	}
	for _, trait := range traits {
		c.Setting(trait.name, trait.nominal)
	}
}

// states returns the initial level of Cdk2.
func (c cell) states() (firstCdk2 graph.Node) {
	initial := map[string]graph.Node{
		"Rad": graph.One, "Cdk2": c.Const(3), "Cycling": graph.One, "Arf": c.Select(c.Get("arf_ok"), graph.Zero, c.Const(0.1)),
	}
	if c.supplement {
		initial = map[string]graph.Node{"Rad": graph.One, "Cdk2": c.Div(c.Get("cdk2_make"), c.Get("cdk2_decay"))}
	}
	for _, name := range entities {
		if c.supplement && (name == "Arrest" || name == "Cycling") {
			continue
		}
		input := c.State(name, initial[name])
		if name == "Cdk2" {
			firstCdk2 = input
		}
	}
	return firstCdk2
}

// net returns a gain less the losses.
func (c cell) net(gain graph.Node, losses ...graph.Node) graph.Node {
	for _, loss := range losses {
		gain = c.Sub(gain, loss)
	}
	return gain
}

func (c cell) repair() {
	bind := c.Product("cap_bind", "Broken", "Caps")
	ready, fix := c.Product("ready_rate", "Capped"), c.Product("fix_rate", "Ready")
	c.Rate("Rad", c.Neg(c.Product("rad_decay", "Rad")))
	c.Rate("Broken", c.net(c.Product("break_rate", "Rad"), bind))
	c.Rate("Caps", c.net(c.Lesser(c.Product("cap_make", "Broken"), c.Get("cap_max")), bind, c.Product("cap_decay", "Caps")))
	c.Rate("Capped", c.net(bind, ready))
	c.Rate("Ready", c.net(ready, fix))
	c.Rate("Fixed", fix)
}

// tetramer is the active form of p53.
func (c cell) tetramer() graph.Node {
	q := c.Pow(c.Get("P53P"), c.Const(4))
	if c.supplement {
		return c.Mul(c.Get("mut_p53"), q)
	}
	return q
}

// p53Circuit is in scaled units: u for p53, v for ATM, m for Mdm2 and w for Wip1. As in
// the authors' code, the decays are not scaled in time with the other rates.
func (c cell) p53Circuit() {
	u, v := c.Get("atm_p53_K"), c.Get("atm_rate")
	m := c.Div(c.Get("mdm2_tx"), c.Get("atm_p53_rate"))
	w := c.Div(c.Scale(10, c.Get("wip1_tx")), c.Get("atm_p53_rate"))
	timed := func(rate string) graph.Node { return c.Div(c.Get(rate), c.Get("time_scale")) }
	catalysis := func(rate string, units graph.Node, enzyme string, substrate, half graph.Node) graph.Node {
		return c.Mul(c.Mul(c.Mul(timed(rate), units), c.Get(enzyme)), c.Saturation(substrate, half))
	}
	p53, atm := c.Get("P53"), c.Get("Atm")
	on := catalysis("atm_p53_rate", c.Div(v, u), "Atm", p53, graph.One)
	off := catalysis("wip1_p53_rate", c.Div(w, u), "Wip1", c.Get("P53P"), c.Div(c.Get("wip1_p53_K"), u))
	degraded := catalysis("mdm2_p53_rate", c.Div(m, u), "Mdm2", p53, c.Div(c.Get("mdm2_p53_K"), u))
	activated := c.Sub(on, off)
	c.Rate("P53", c.net(c.Div(timed("p53_make"), u), c.Product("p53_decay", "P53"), degraded, activated))
	c.Rate("P53P", activated)

	express := func(protein string, units, loss graph.Node) {
		gene, rna := strings.ToLower(protein), c.Get(protein+"R")
		induced := c.Saturation(c.tetramer(), c.Pow(c.Div(c.Get(gene+"_tx_K"), u), c.Const(4)))
		transcribed := c.Add(c.Div(timed(gene+"_basal"), units), c.Mul(c.Div(timed(gene+"_tx"), units), induced))
		c.Rate(protein+"R", c.net(transcribed, c.Mul(c.Add(c.Get(gene+"_rna_decay"), timed(gene+"_tl")), rna)))
		c.Rate(protein, c.net(c.Mul(timed(gene+"_tl"), rna), loss))
	}
	express("Mdm2", m, c.Sum(c.Get("Mdm2"), c.sequestered()))
	express("Wip1", w, c.Product("wip1_decay", "Wip1"))

	half := c.Div(c.Get("wip1_atm_K"), c.Mul(v, v))
	idle := c.Sub(c.Div(c.Get("atm_total"), v), atm)
	sensed := c.Mul(c.Mul(c.Scale(2, v), c.Get("Broken")), c.Saturation(idle, c.Scale(2, half)))
	c.Rate("Atm", c.net(sensed, catalysis("wip1_atm_rate", c.Scale(2, c.Div(w, v)), "Wip1", c.Mul(atm, atm), half)))
}

// sequestered is the rate at which ARF binds Mdm2.
func (c cell) sequestered() graph.Node {
	if !c.supplement {
		return graph.Zero
	}
	return c.Product("arf_ok", "arf_mdm2", "Arf", "Mdm2")
}

func (c cell) p53Targets() {
	for _, target := range targets {
		name := strings.ToLower(target.state)
		made := c.Mul(c.Get(name+"_make"), c.Saturation(c.tetramer(), c.Get(name+"_K")))
		rate := c.net(made, c.Product(name+"_decay", target.state))
		if c.supplement && target.mutable {
			rate = c.Mul(c.Get("mut_"+name), rate)
		}
		c.Rate(target.state, rate)
	}
}

// odds returns the odds against a logistic switch being on: it is 1 / (1 + odds).
func (c cell) odds(slope, level graph.Node, mid string) graph.Node {
	return c.Exp(c.Mul(slope, c.Sub(c.Get(mid), level)))
}

func (c cell) apoptosis() {
	closed := graph.One
	for _, protein := range []string{"Bax", "Bcl2", "BclXl"} {
		name := strings.ToLower(protein)
		slope := c.Get(name + "_slope")
		if protein != "Bax" {
			slope = c.Neg(slope)
		}
		closed = c.Mul(closed, c.Add(graph.One, c.odds(slope, c.Get(protein), name+"_mid")))
	}
	released := c.Div(c.Product("bax_gain", "bcl2_gain", "bclxl_gain"), closed)
	formed := c.Mul(c.Product("apsome_make", "Apaf1"), c.Pow(c.Get("CytC"), c.Const(7)))
	c.Rate("CytC", c.net(released, c.Product("cytc_decay", "CytC"), formed))
	c.Rate("Apsome", c.net(formed, c.Product("apsome_decay", "Apsome")))
	c.Rate("Apop", c.net(c.Add(c.Product("apop_fasl", "FasL"), c.Product("apop_apsome", "Apsome")), c.Product("apop_decay", "Apop")))
}

func (c cell) cellCycle(firstCdk2 graph.Node) {
	inhibited := c.Mul(c.Get("cdk2_inhib"), c.Saturation(c.Get("P21"), c.Get("cdk2_inhib_K")))
	change := c.net(c.Get("cdk2_make"), inhibited, c.Product("cdk2_decay", "Cdk2"))
	c.Rate("Cdk2", change)
	arrestSwitch := func(level graph.Node) graph.Node {
		return c.Div(graph.One, c.Add(graph.One, c.odds(c.Get("arrest_slope"), level, "arrest_mid")))
	}
	if c.supplement {
		fall := c.Sub(graph.One, c.Div(c.Get("Cdk2"), firstCdk2))
		low := c.Mul(c.Get("rb_ok"), c.Min(c.Max(fall, graph.Zero), graph.One))
		brake := arrestSwitch(c.Add(c.Get("Siah"), c.Get("Reprimo")))
		c.Term("Arrest", c.Add(low, c.Mul(c.Sub(graph.One, low), brake)))
		c.Term("Cycling", c.Sub(graph.One, c.Product("cycling_gain", "Arrest")))
		return
	}
	s := arrestSwitch(c.Get("Cdk2"))
	release := c.Mul(c.Product("rb_ok", "arrest_slope"), c.Mul(c.Mul(s, c.Sub(graph.One, s)), change))
	c.Rate("Arrest", c.Neg(release))
	c.Rate("Cycling", c.Mul(c.Get("cycling_gain"), release))
}

func (c cell) arf() {
	c.Rate("E2F", c.net(c.Product("rb_ok", "myc"), c.Product("e2f_decay", "E2F")))
	made := c.Mul(c.Product("arf_ok", "arf_make"), c.Saturation(c.Get("E2F"), c.Get("arf_K")))
	c.Rate("Arf", c.net(made, c.Product("arf_ok", "arf_decay", "Arf"), c.sequestered()))
}

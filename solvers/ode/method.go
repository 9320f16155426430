package ode

import "github.com/simkern/simkern/solvers/graph"

// tableau is a method whose stages k are increments of y. Stage i solves
//
//	(M/(h γ) − J) k_i = f(t + c_i h, y + Σ a_ij k_j) + h d_i ∂f/∂t + M Σ C_ij k_j / h
//
// where M is 1 for a differential state and 0 for an algebraic one. An explicit
// method has no γ, and k_i = h f.
type tableau struct {
	gamma    float64
	c, d     []float64
	a, C     [][]float64
	b        []float64 // the step is Σ b_i k_i
	estimate []float64 // of its error
	// dense gives the weight of each stage at the share x of the step, as the
	// coefficients of x, x², x³ and x⁴.
	dense [][4]float64
	// quartic, if not nil, gauges the error of the dense output by its x⁴ term. A stiff
	// or algebraic state is right at the end of a step of any length, so the estimate
	// alone does not bound its error within the step.
	quartic []float64
	// carry has the weights of S² to S⁵ in exp(z), to third order, where S = 1/(1 − γz). At a lower order the
	// drift would lose an oscillation's phase, and with S itself it would outlast a state that falls fast.
	carry []float64
}

// rodas5P is from G. Steinebach, BIT Numerical Mathematics 63, 27 (2023).
func rodas5P() tableau {
	b := []float64{-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256, 0.030198172008377946, 1, 1, 1}
	h := [3][]float64{
		{25.948786856663858, -2.5579724845846235, 10.433815404888879, -2.3679251022685204, 0.524948541321073, 1.1241088310450404, 0.4272876194431874, -0.17202221070155493},
		{-9.91568850695171, -0.9689944594115154, 3.0438037242978453, -24.495224566215796, 20.176138334709044, 15.98066361424651, -6.789040303419874, -6.710236069923372},
		{11.419903575922262, 2.8879645146136994, 72.92137995996029, 80.12511834622643, -52.072871366152654, -59.78993625266729, -0.15582684282751913, 4.883087185713722},
	}
	dense := make([][4]float64, len(b))
	for i := range dense {
		dense[i] = [4]float64{b[i] + h[0][i], h[1][i] - h[0][i], h[2][i] - h[1][i], -h[2][i]}
	}
	// The last two stages are themselves as small as the error.
	quartic := make([]float64, len(b)-2)
	for i := range quartic {
		quartic[i] = h[2][i] / 100
	}
	return tableau{
		gamma: 0.21193756319429014,
		c:     []float64{0, 0.6358126895828704, 0.4095798393397535, 0.9769306725060716, 0.4288403609558664, 1, 1, 1},
		d:     []float64{0.21193756319429014, -0.42387512638858027, -0.3384627126235924, 1.8046452872882734, 2.325825639765069, 0, 0, 0},
		a: [][]float64{
			nil,
			{3},
			{2.849394379747939, 0.45842242204463923},
			{-6.954028509809101, 2.489845061869568, -10.358996098473584},
			{2.8029986275628964, 0.5072464736228206, -0.3988312541770524, -0.04721187230404641},
			b[:5], b[:6], b[:7],
		},
		C: [][]float64{
			nil,
			{-14.155112264123755},
			{-17.97296035885952, -2.859693295451294},
			{147.12150275711716, -1.41221402718213, 71.68940251302358},
			{165.43517024871676, -0.4592823456491126, 42.90938336958603, -5.961986721573306},
			{24.854864614690072, -3.0009227002832186, 47.4931110020768, 5.5814197821558125, -0.6610691825249471},
			{30.91273214028599, -3.1208243349937974, 77.79954646070892, 34.28646028294783, -19.097331116725623, -28.087943162872662},
			{37.80277123390563, -3.2571969029072276, 112.26918849496327, 66.9347231244047, -40.06618937091002, -54.66780262877968, -9.48861652309627},
		},
		b: b, estimate: []float64{7: 1}, dense: dense, quartic: quartic,
		carry: []float64{0.9663164588610371, -5.359291860681212, 8.101263590071392, -2.7082881882512178},
	}
}

// tsit5 is from Ch. Tsitouras, Computers and Mathematics with Applications 62, 770 (2011).
func tsit5() tableau {
	b := []float64{0.09646076681806523, 0.01, 0.4798896504144996, 1.379008574103742, -3.290069515436081, 2.324710524099774}
	return tableau{
		c: []float64{0, 0.161, 0.327, 0.9, 0.9800255409045097, 1, 1},
		a: [][]float64{
			nil,
			{0.161},
			{-0.008480655492356989, 0.335480655492357},
			{2.8971530571054935, -6.359448489975075, 4.3622954328695815},
			{5.325864828439257, -11.748883564062828, 7.4955393428898365, -0.09249506636175525},
			{5.86145544294642, -12.92096931784711, 8.159367898576159, -0.071584973281401, -0.028269050394068383},
			b,
		},
		b: b,
		estimate: []float64{-0.00178001105222577714, -0.0008164344596567469, 0.007880878010261995,
			-0.1447110071732629, 0.5823571654525552, -0.45808210592918697, 0.015151515151515152},
		dense: [][4]float64{
			{1, -2.763706197274826, 2.9132554618219126, -1.0530884977290216},
			{0, 0.13169999999999998, -0.2234, 0.1017},
			{0, 3.9302962368947516, -5.941033872131505, 2.490627285651253},
			{0, -12.411077166933676, 30.33818863028232, -16.548102889244902},
			{0, 37.50931341651104, -88.1789048947664, 47.37952196281928},
			{0, -27.896526289197286, 65.09189467479366, -34.87065786149661},
			{0, 1.5, -4, 2.5},
		},
	}
}

func (m tableau) explicit() bool { return m.gamma == 0 }

// combine returns start + Σ weights[j]·k[j][state]. The newest stage comes last, as
// it is the one that the sum waits for.
func combine(g *graph.Graph, start graph.Node, weights []float64, k [][]graph.Node, state int) graph.Node {
	sum := start
	for j, weight := range weights {
		switch {
		case weight == 0:
		case weight == 1 || sum == graph.Zero:
			sum = g.Sum(sum, g.Scale(weight, k[j][state]))
		default:
			sum = g.FMA(g.Const(weight), k[j][state], sum)
		}
	}
	return sum
}

package ode

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// problem is a system whose solution is known exactly.
type problem struct {
	end        float64
	statements []string // as for a sketch
	events     [][]string
	quantity   string
	exact      func(t float64) float64
	// amplitude, if not nil, is the size of a quantity that swings through zero.
	amplitude func(t float64) float64
	// crossing, if not empty, first passes zero at the time crossesAt.
	crossing  string
	crossesAt float64
}

type dice struct{ *rand.Rand }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }
func (d dice) decades(low, high float64) float64 { return math.Pow(10, d.between(low, high)) }
func (d dice) oneOf(choices ...string) string    { return choices[d.IntN(len(choices))] }

// where turns names and values into a sketch's parameters.
func where(values map[string]float64, statements ...string) []string {
	for _, name := range strings.Fields("a b c k r s w x0 T") {
		if value, given := values[name]; given {
			statements = append([]string{fmt.Sprintf("%s = %.17g", name, value)}, statements...)
		}
	}
	return statements
}

var families = []struct {
	name string
	draw func(dice) problem
}{
	{"growth", growth}, {"saturating growth", saturatingGrowth}, {"compartments", compartments}, {"relapse", relapse},
	{"rebound", rebound}, {"small readings", smallReadings}, {"small thresholds", smallThresholds}, {"troughs", troughs},
	{"pulse", singlePulse}, {"pulse train", pulseTrain}, {"spiral", spiral}, {"equality", equality}, {"excursion", excursion},
	{"slow passage", slowPassage},
}

func growth(d dice) problem {
	end, x0 := d.decades(-2, 4), d.decades(-20, 20)
	r := d.decades(0, 2.7) / end
	values := map[string]float64{"r": r, "x0": x0}
	if d.IntN(2) == 0 {
		return problem{end: end, statements: where(values, "x = x0 : r*x"), quantity: "x", exact: func(t float64) float64 { return x0 * math.Exp(r*t) }}
	}
	return problem{end: end, statements: where(values, "x = 0 : r*x0 + r*x"), quantity: "x", exact: func(t float64) float64 { return x0 * math.Expm1(r*t) }}
}

// slowPassage falls to within e⁻¹⁸ of a rest, and leaves it again as it turns unstable, with or without an oscillation.
func slowPassage(d dice) problem {
	end, rest, depth := d.decades(-1, 3), d.decades(-6, 6), d.between(4, 18)
	a, w := 4*depth/end, float64(d.IntN(2))*d.decades(1, 3)/end
	statements := where(map[string]float64{"a": a, "w": w, "c": rest, "T": end}, "age = 0 : 2/T", "lagging = 0 : 1e5*(age - lagging)/T",
		"x = 1.5*c : a*(age - 1)*(x - c) - w*(y - c)", "y = c : a*(age - 1)*(y - c) + w*(x - c)")
	return problem{end: end, statements: statements, quantity: "x", exact: func(t float64) float64 {
		return rest * (1 + 0.5*math.Exp(a*t*(t/end-1))*math.Cos(w*t))
	}}
}

func saturatingGrowth(d dice) problem {
	end, k, s := d.decades(-1, 3), d.decades(-6, 12), d.decades(-60, -1)
	r := -math.Log(s) * d.between(0.7, 3) / end
	values := map[string]float64{"r": r, "k": k, "s": s}
	if d.IntN(2) == 0 {
		return problem{end: end, statements: where(values, "x = s*k : r*x*(1 - x/k)"), quantity: "x",
			exact: func(t float64) float64 { return k / (1 + (1/s-1)*math.Exp(-r*t)) }}
	}
	return problem{end: end, statements: where(values, "x = 0 : r*(s*k + x)*(1 - x/k)"), quantity: "x", exact: func(t float64) float64 {
		grown := s * math.Expm1((1+s)*r*t)
		return k * grown / (1 + s + grown)
	}}
}

// matrix has no negative entry off its diagonal, so its exponential is a sum of positive
// terms, and is right in every entry however small.
type matrix [][]float64

func newMatrix(n int) matrix {
	m := make(matrix, n)
	for i := range m {
		m[i] = make([]float64, n)
	}
	return m
}

func (m matrix) times(other matrix, factor float64) matrix {
	product := newMatrix(len(m))
	for i := range m {
		for j := range m {
			for k := range m {
				product[i][j] += factor * m[i][k] * other[k][j]
			}
		}
	}
	return product
}

// flow returns exp(t·(m + shift))·y.
func (m matrix) flow(t, shift float64, y []float64) []float64 {
	fastest := 0.0
	for i := range m {
		fastest = max(fastest, math.Abs(m[i][i]+shift))
	}
	_, halvings := math.Frexp(1 + 64*fastest*t)
	h := math.Ldexp(t, -halvings)
	positive, term, sum := newMatrix(len(m)), newMatrix(len(m)), newMatrix(len(m))
	for i := range m {
		copy(positive[i], m[i])
		positive[i][i] += shift + fastest
		term[i][i] = math.Exp(-fastest * h)
	}
	for order := 1; order < 40; order++ {
		for i := range m {
			for j := range m {
				sum[i][j] += term[i][j]
			}
		}
		term = term.times(positive, h/float64(order))
	}
	for range halvings {
		sum = sum.times(sum, 1)
	}
	moved := make([]float64, len(y))
	for i := range m {
		for j := range m {
			moved[i] += sum[i][j] * y[j]
		}
	}
	return moved
}

func (m matrix) statements(y []float64, extra string) (statements []string) {
	for i, row := range m {
		rate := fmt.Sprintf("(%.17g%s)*y%d", row[i], extra, i)
		for j, entry := range row {
			if j != i && entry != 0 {
				rate += fmt.Sprintf(" + %.17g*y%d", entry, j)
			}
		}
		statements = append(statements, fmt.Sprintf("y%d = %.17g : %s", i, y[i], rate))
	}
	return statements
}

// compartments is a chain with side flows, which may be stiff. All but its head start empty.
func compartments(d dice) problem {
	n, end := 2+d.IntN(7), d.decades(0, 2)
	m, y := newMatrix(n), make([]float64, n)
	move := func(from, to int) {
		rate := d.decades(-1.5, 3.5) / end
		m[from][from] -= rate
		if from != to {
			m[to][from] += rate
		}
	}
	for i := range n {
		move(i, min(i+1, n-1))
	}
	for range d.IntN(n) {
		move(d.IntN(n), d.IntN(n))
	}
	y[0] = d.decades(-9, 9)
	read := d.IntN(n)
	return problem{end: end, statements: m.statements(y, ""), quantity: fmt.Sprint("y", read),
		exact: func(t float64) float64 { return m.flow(t, 0, y)[read] }}
}

// relapse has stages of a life cycle, which grow only together, and are killed for a while.
func relapse(d dice) problem {
	n, end := 2+d.IntN(3), d.decades(1, 3)
	m, y := newMatrix(n), make([]float64, n)
	r := d.decades(1, 2.3) / end
	for i := range n {
		leaving := r * d.decades(-1, 1.5)
		m[i][i], m[(i+1)%n][i] = -leaving, leaving+r
	}
	y[0] = d.decades(0, 10)
	stop := end * d.between(0.05, 0.5)
	kill := r + d.decades(1, 2.2)/stop
	statements := where(map[string]float64{"k": kill, "T": stop}, m.statements(y, " - when(t < T, k, 0)")...)
	return problem{end: end, statements: statements, quantity: "y1",
		exact: func(t float64) float64 { return m.flow(max(t-stop, 0), 0, m.flow(min(t, stop), -kill, y))[1] }}
}

// rebound is a population under a drug that wears off smoothly.
func rebound(d dice) problem {
	end, x0 := d.decades(0, 3), d.decades(-3, 12)
	c, r := d.between(3, 30)/end, d.decades(1, 2.3)/end
	k := c * d.decades(1, 2.3)
	values := map[string]float64{"c": c, "r": r, "k": k, "x0": x0}
	return problem{end: end, statements: where(values, "drug = 1 : -c*drug", "x = x0 : r*x - k*drug*x"), quantity: "x",
		exact: func(t float64) float64 { return x0 * math.Exp(r*t+k/c*math.Expm1(-c*t)) }}
}

func smallReadings(d dice) problem {
	end, x0 := d.decades(-1, 3), d.decades(-6, 9)
	a, b := d.decades(1, 2.4)/end, d.decades(1, 2.4)/end
	p := problem{end: end, statements: where(map[string]float64{"a": a, "b": b, "x0": x0}, "x = x0 : -a*x", "y = x0 : -b*y")}
	p.quantity = d.oneOf("log(x/x0) - 1", "x/y", "x/(x + y)", "pow(x, 0.1)", "z")
	switch p.quantity {
	case "x/y":
		p.exact = func(t float64) float64 { return math.Exp((b - a) * t) }
	case "x/(x + y)":
		p.exact = func(t float64) float64 { return 1 / (1 + math.Exp((a-b)*t)) }
	case "pow(x, 0.1)":
		p.exact = func(t float64) float64 { return math.Pow(x0, 0.1) * math.Exp(-0.1*a*t) }
	case "z":
		p.statements = append(p.statements, "z = 0 : log(x/x0)")
		p.exact = func(t float64) float64 { return -a * t * t / 2 }
	default:
		p.exact = func(t float64) float64 { return -a*t - 1 }
	}
	return p
}

// smallThresholds feel a state only when it has fallen to c.
func smallThresholds(d dice) problem {
	end, x0, depth := d.decades(-1, 3), d.decades(-6, 9), d.decades(1, 2.3)
	reached := end * d.between(0.1, 0.9)
	a := depth / reached
	values := map[string]float64{"a": a, "x0": x0, "c": x0 * math.Exp(-depth)}
	p := problem{end: end, quantity: "z", exact: func(t float64) float64 { return min(t, reached) }}
	rate := "when(x > c, 1, 0)"
	switch d.IntN(3) {
	case 0:
		rate = "x/(c + x)"
		p.exact = func(t float64) float64 { return (math.Log1p(math.Exp(depth)) - math.Log1p(math.Exp(depth-a*t))) / a }
	case 1:
		rate, p.crossing, p.crossesAt = "1", "c - x", reached
		p.exact = func(t float64) float64 { return t }
	}
	p.statements = where(values, "x = x0 : -a*x", "z = 0 : "+rate)
	return p
}

// troughs reads a drug that all but vanishes between doses.
func troughs(d dice) problem {
	end := d.decades(0, 3)
	every := end / d.between(2, 12)
	k := d.decades(0.5, 2) / every
	statements := where(map[string]float64{"k": k, "T": every}, "x = 1 : -k*x", "n = 1 : 0")
	return problem{end: end, statements: statements, events: [][]string{{"t >= n*T", "x = x + 1", "n = n + 1"}}, quantity: "x", exact: func(t float64) (sum float64) {
		for given := 0.0; given <= t; given += every {
			sum += math.Exp(-k * (t - given))
		}
		return sum
	}}
}

func softplus(u float64) float64 { return max(u, 0) + math.Log1p(math.Exp(-math.Abs(u))) }

// pulseShapes are functions of u, with their integrals from far below.
var pulseShapes = []struct {
	formula  string
	integral func(u float64) float64
}{
	{"exp(-u*u)", func(u float64) float64 { return math.Sqrt(math.Pi) / 2 * math.Erfc(-u) }},
	{"1/(1 + u*u)", func(u float64) float64 { return math.Atan2(1, -u) }},
	{"pow(1 + u*u, -1.5)", func(u float64) float64 { return 2 * math.Pow(math.Sin(math.Atan2(1, -u)/2), 2) }},
	{"1/(cosh(u)*cosh(u))", func(u float64) float64 { return 2 / (1 + math.Exp(-2*u)) }},
	{"1/(exp(u) + exp(-u))", func(u float64) float64 { return math.Atan(math.Exp(u)) }},
	{"exp(-abs(u))", func(u float64) float64 { return math.Exp(min(u, 0)) - math.Expm1(-max(u, 0)) }},
	{"1/(1 + exp(-u))/(1 + exp(u - 5))", func(u float64) float64 { return (softplus(u) - softplus(u-5)) / -math.Expm1(-5) }},
	{"max(0, 1 - u*u)", func(u float64) float64 { u = min(max(u, -1), 1); return (1 + u) * (1 + u) * (2 - u) / 3 }},
}

// clocked writes a formula of the word clock with time, or with a state that keeps it.
func (d dice) clocked(formula string) string {
	return strings.ReplaceAll(formula, "clock", d.oneOf("t", "age"))
}

func singlePulse(d dice) problem {
	end := d.decades(0, 4)
	c, w := end*d.between(0.05, 0.95), end*d.decades(-7, -1.5)
	shape := pulseShapes[d.IntN(len(pulseShapes))]
	x0 := float64(d.IntN(2)) * w
	rate := d.clocked(strings.ReplaceAll(shape.formula, "u", "((clock - c)/w)"))
	return problem{end: end, statements: where(map[string]float64{"c": c, "w": w, "x0": x0}, "age = 0 : 1", "x = x0 : "+rate), quantity: "x",
		exact: func(t float64) float64 { return x0 + w*(shape.integral((t-c)/w)-shape.integral(-c/w)) }}
}

// pulseTrain is read at whole periods only, where each formula has a closed form.
func pulseTrain(d dice) problem {
	period, k := d.decades(-1, 2), d.decades(1.5, 5)
	power := math.Round(k / 10)
	var formula string
	var mean float64
	switch d.IntN(4) {
	case 0:
		formula, mean = "exp(-k*k*pow((clock % T)/T - 0.4, 2))", math.Sqrt(math.Pi)/k
	case 1:
		top, _ := math.Lgamma(power + 0.5)
		bottom, _ := math.Lgamma(power + 1)
		formula, mean = fmt.Sprintf("pow(sin(a*clock/2), %g)", 2*power), math.Exp(top-bottom)/math.Sqrt(math.Pi)
	default: // the asymptotic series of exp(-k) I₀(k)
		formula, mean = d.oneOf("exp(k*(cos(a*clock - 2) - 1))", "exp(k*(p - 1))"), (1+1/(8*k)+9/(128*k*k))/math.Sqrt(2*math.Pi*k)
	}
	statements := []string{"age = 0 : 1", "x = T : " + d.clocked(formula)}
	if formula == "exp(k*(p - 1))" {
		statements = append(statements, "p = 0 : a*q", "q = 1 : -a*p")
	}
	values := map[string]float64{"T": period, "k": k, "a": 2 * math.Pi / period}
	return problem{end: period * intervals * float64(1+d.IntN(3)), statements: where(values, statements...), quantity: "x - T",
		exact: func(t float64) float64 { return mean * t }}
}

// responses to a level u are flat but where it is near 0.7 or 1, or above 1. k is their steepness.
var responses = []struct {
	formula string
	at      func(u, k float64) float64
}{
	{"max(0, u - 1)", func(u, _ float64) float64 { return max(0, u-1) }},
	{"1 - min(1, 1/(0.5 + 0.5*u))", func(u, _ float64) float64 { return 1 - min(1, 1/(0.5+0.5*u)) }},
	{"sqrt(max(u - 1, 0))", func(u, _ float64) float64 { return math.Sqrt(max(u-1, 0)) }},
	{"pow(u, k)/(1 + pow(u, k))", func(u, k float64) float64 { return 1 / (1 + math.Pow(u, -k)) }},
	{"1/(1 + pow(1/u, k))", func(u, k float64) float64 { return 1 / (1 + math.Pow(u, -k)) }},
	{"1/(1 + pow(0.7/u, k))/(1 + pow(u/0.72, k))", band},
	{"pow(u, k)/(pow(0.7, k) + pow(u, k))*(pow(0.72, k)/(pow(0.72, k) + pow(u, k)))", band},
	{"max(0, min(u - 0.7, 0.71 - u))", func(u, _ float64) float64 { return max(0, min(u-0.7, 0.71-u)) }},
	{"max(0, 0.005 - abs(u - 0.7))", func(u, _ float64) float64 { return max(0, 0.005-math.Abs(u-0.7)) }},
	{"exp(-k*abs(u - 0.7))", func(u, k float64) float64 { return math.Exp(-k * math.Abs(u-0.7)) }},
	{"1/(1 + k*k*(u - 0.7)*(u - 0.7))", func(u, k float64) float64 { return 1 / (1 + k*k*(u-0.7)*(u-0.7)) }},
	{"tanh(k*(u - 0.7)) - tanh(k*(u - 0.72))", func(u, k float64) float64 { return math.Tanh(k*(u-0.7)) - math.Tanh(k*(u-0.72)) }},
	{"1/(1 + exp(k - k*u))", func(u, k float64) float64 { return 1 / (1 + math.Exp(k-k*u)) }},
	{"1 + tanh(k*(u - 1))", func(u, k float64) float64 { return 2 / (1 + math.Exp(2*(k-k*u))) }},
}

func band(u, k float64) float64 { return 1 / (1 + math.Pow(0.7/u, k)) / (1 + math.Pow(u/0.72, k)) }

// excursion sums the response to a state that passes a threshold briefly: a drug's level, or an oscillation.
func excursion(d dice) problem {
	const points = 200_000
	end, k, response := d.decades(-1, 3), d.decades(0.5, 3), responses[d.IntN(len(responses))]
	a := d.decades(0.3, 1.3) / end
	states, level := []string{"gut = 4 : -2*a*gut", "p = 0 : a*gut - a*p"}, func(t float64) float64 { return 4 * (math.Exp(-a*t) - math.Exp(-2*a*t)) }
	if d.IntN(2) == 0 {
		states, level = []string{"q = 0 : a*(0.6 - p)", "p = 0.2 : a*q"}, func(t float64) float64 { return 0.6 - 0.4*math.Cos(a*t) }
		a *= 2
	}
	c := 1 - d.decades(-2.7, -1) // both peak at 1
	sums := make([]float64, points+1)
	for i := range points {
		sums[i+1] = sums[i] + response.at(level((float64(i)+0.5)*end/points)/c, k)*end/points
	}
	x0 := sums[points] * d.decades(-1, 0)
	statements := append(states, "x = x0 : "+strings.ReplaceAll(response.formula, "u", "(p/c)"))
	return problem{end: end, statements: where(map[string]float64{"a": a, "c": c, "k": k, "x0": x0}, statements...), quantity: "x",
		exact: func(t float64) float64 { return x0 + sums[int(math.Round(t/end*points))] }}
}

// spiral is an oscillation that is damped, and then driven.
func spiral(d dice) problem {
	end := d.decades(0, 2)
	w, a, turn := d.decades(1, 2)/end, d.decades(0.5, 2)/end, end*d.between(0.3, 0.7)
	amplitude := func(t float64) float64 { return math.Exp(a * (math.Abs(t-turn) - turn)) }
	statements := where(map[string]float64{"w": w, "a": a, "T": turn}, "x = 0 : sign(t - T)*a*x + w*y", "y = 1 : sign(t - T)*a*y - w*x")
	return problem{end: end, statements: statements, quantity: "x", amplitude: amplitude,
		exact: func(t float64) float64 { return amplitude(t) * math.Sin(w*t) }}
}

// equality gives a dose when a state meets a value.
func equality(d dice) problem {
	end := d.decades(-1, 3)
	at, r := end*d.between(0.1, 0.9), d.between(-3, 3)/end
	statements := where(map[string]float64{"r": r, "c": math.Exp(r * at), "T": at}, "y = 1 : r*y", "age = 0 : 1", "x = 1 : r*x")
	return problem{end: end, statements: statements, events: [][]string{{d.oneOf("y == c", "age == T", "age*age == T*T"), "x = 3*x"}}, quantity: "x", exact: func(t float64) float64 {
		if t < at {
			return math.Exp(r * t)
		}
		return 3 * math.Exp(r*t)
	}}
}

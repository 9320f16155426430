package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

func init() { suites["learn"] = learnSuite }

func learnSuite(b *bench) {
	timed := func(job string, ceiling float64, args ...string) usage {
		used := b.simkern(append(args, "--workers", "2")...)
		b.atMost(fmt.Sprintf("%s, two cores (%s of CPU)", job, seconds(used.cpu)), used.wall.Seconds(), ceiling, "s")
		return used
	}
	timed("run radiation, with verdict and report", 2, "run", "radiation", "--out", b.path("timed"))
	for _, size := range []struct {
		rows    int
		ceiling float64
	}{{100, 1}, {300, 1}, {10_000, 15}} {
		out := b.path(fmt.Sprint("rows", size.rows))
		b.simkern("sim1", "radiation", "--samples", fmt.Sprint(size.rows), "--out", out)
		used := timed(fmt.Sprintf("learn, %d rows", size.rows), size.ceiling, "learn", out)
		b.atMost("its memory", used.megabytes, 2000, "MB")
	}
	study := b.write("decay.js", `import { ode } from "simkern";
export default {
  model: ode({ states: { x: "a" }, params: { a: 1, k: 0.5, c: 1 }, rates: { x: "-c * k * x" }, time: [0, 3] }),
  sim1: { set: { c: "$lognormal(0, 0.3)$" }, observe: ["x"] },
};`)
	wide := b.write("wide.csv", decayTable(200, 20_000, func(a, k float64) string { return fmt.Sprintf("%.4f", a*math.Exp(-2*k)) }))
	timed("run, 200 rows of 20,000 columns", 5, "run", study, "--data", wide, "--out", b.path("wide"))
	classes := b.write("classes.csv", decayTable(1000, 8, func(a, k float64) string { return fmt.Sprintf("class%d%d", int(10*a), int(10*k)) }))
	timed("run, 1,000 rows in 100 classes", 5, "run", study, "--data", classes, "--out", b.path("classes"))
}

// decayTable has the model's two inputs, some columns of noise, and an outcome.
func decayTable(rows, idle int, outcome func(a, k float64) string) string {
	var table strings.Builder
	random := rand.New(rand.NewPCG(freshSeed, 0))
	table.WriteString("a,k")
	for j := range idle {
		fmt.Fprint(&table, ",g", j)
	}
	table.WriteString(",outcome\n")
	for range rows {
		a, k := random.Float64(), random.Float64()
		fmt.Fprintf(&table, "%.4f,%.4f", a, k)
		for range idle {
			fmt.Fprintf(&table, ",%.3f", random.NormFloat64())
		}
		fmt.Fprintf(&table, ",%s\n", outcome(a, k))
	}
	return table.String()
}

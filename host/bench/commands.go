package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

func init() { suites["commands"] = benchCommands }

// timedCommand is a command line whose work should grow as the size to some power.
type timedCommand struct {
	line  string
	power int
}

// The sizes are 1,000 and 10,000 samples, genes, nodes or steps, on a study and seed that
// nothing was tuned on. N is the size, and @ the scratch folder.
var timedCommands = []timedCommand{
	{"new @/study --from @/chain.xml", 1},
	{"check flowering --samples N", 1},
	{"sim0 flowering --samples N --seed 77 --option mutants=held --out @/run", 1},
	{"sim1 flowering --seed 77 --option mutants=held --out @/run", 2},
	{"sim1 flowering --seed 77 --option mutants=held --data @/run --similarity correlation --shard 1/2 --out @/part1", 2},
	{"sim1 flowering --seed 77 --option mutants=held --data @/run --similarity correlation --shard 2/2 --out @/part2", 2},
	{"merge @/part1 @/part2 --out @/merged", 2},
	{"learn @/run", 1},
	{"predict @/run --data @/new/samples.csv", 1},
	{"suggest @/unlabelled --count 20", 1},
	{"report @/run", 1},
	{"compare @/run --fractions SHARE --repetitions 1", 1},
	{"export @/run kernel --out @/kernel.npy", 2},
	{"export @/run kernel --out @/kernel.csv", 2},
	{"export @/run responses --out @/responses.npy", 1},
	{"export @/run simkern --out @/layout", 2},
	{"run network --samples N --seed 77 --out @/network", 2},
	{"simulate @/chain.xml --end 50 --steps 100", 1},
	{"attractors @/ring.bnet --method fixed", 1},
	{"flow @/grid.min", 2},
}

// benchCommands runs each command at a usual size and at ten times that. It is met if time
// and memory grow at most half as much again as the work.
func benchCommands(b *bench) {
	small, large := b.timeCommands(1000), b.timeCommands(10_000)
	for i, timed := range timedCommands {
		allowed := []float64{1: 15, 2: 150}[timed.power]
		growth, memory := large[i].cpu.Seconds()/small[i].cpu.Seconds(), large[i].megabytes/small[i].megabytes
		name := strings.NewReplacer("@/", "", " --seed 77", "", " --option mutants=held", "").Replace(strings.Split(timed.line, " --out @/part")[0])
		b.row("`"+name+"`", fmt.Sprintf("%s, %.0f MB; tenfold: %s, %.0f MB", seconds(small[i].cpu), small[i].megabytes, seconds(large[i].cpu), large[i].megabytes),
			"", fmt.Sprintf("%.3g×", growth), fmt.Sprintf("≤ %g×", allowed), max(growth, memory) <= allowed)
	}
}

func (b *bench) timeCommands(size int) (costs []usage) {
	folder := "size" + strconv.Itoa(size)
	b.must(os.Mkdir(b.path(folder), 0o700))
	defer os.RemoveAll(b.path(folder))
	b.write(folder+"/chain.xml", reactionChain(size/10))
	b.write(folder+"/ring.bnet", geneRing(size))
	b.write(folder+"/grid.min", flowLadder(size))
	run := func(line string) usage {
		words := strings.Fields(line)
		for i, word := range words {
			words[i] = strings.Replace(word, "@", b.path(folder), 1)
			if number, ok := map[string]string{"N": strconv.Itoa(size), "SHARE": fmt.Sprint(100 / float64(size))}[word]; ok {
				words[i] = number
			}
		}
		return b.simkern(words...)
	}
	run("sim0 flowering --samples 100 --seed 78 --out @/new")
	run("sim0 flowering --samples N --seed 79 --out @/drawn")
	run("sim1 flowering --data @/drawn/samples.csv --out @/unlabelled")
	for _, timed := range timedCommands {
		costs = append(costs, run(timed.line))
	}
	return costs
}

// reactionChain passes one unit of substance down a line of species.
func reactionChain(length int) string {
	var species, reactions strings.Builder
	for i := range length {
		fmt.Fprintf(&species, `<species id="s%d" compartment="c" initialAmount="%d"/>`, i, max(0, 1-i))
		fmt.Fprintf(&reactions, `<reaction id="r%[1]d"><listOfReactants><speciesReference species="s%[1]d"/></listOfReactants>
<listOfProducts><speciesReference species="s%[2]d"/></listOfProducts><kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
<apply><times/><ci>k</ci><ci>s%[1]d</ci></apply></math><listOfParameters><parameter id="k" value="0.%[3]d"/></listOfParameters></kineticLaw></reaction>`,
			i, (i+1)%length, 1+i%9)
	}
	return `<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4"><model><listOfCompartments><compartment id="c" size="1"/>` +
		`</listOfCompartments><listOfSpecies>` + species.String() + `</listOfSpecies><listOfReactions>` + reactions.String() + `</listOfReactions></model></sbml>`
}

func geneRing(genes int) string {
	var rules strings.Builder
	for i := range genes {
		fmt.Fprintf(&rules, "g%d, g%d & (g%d | !g%d)\n", i, (i+1)%genes, (i+7)%genes, (i+3)%genes)
	}
	return rules.String()
}

func flowLadder(nodes int) string {
	const reach = 8
	var arcs strings.Builder
	count := 0
	for from := 1; from < nodes; from++ {
		for to := from + 1; to <= min(from+reach, nodes); to++ {
			count++
			fmt.Fprintf(&arcs, "a %d %d 0 %d %d\n", from, to, 5+(from*to)%7, 1+(from*31+to*17)%50)
		}
	}
	return fmt.Sprintf("p min %d %d\nn 1 30\nn %[1]d -30\n%[3]s", nodes, count, arcs.String())
}

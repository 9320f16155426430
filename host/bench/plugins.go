package main

import (
	"embed"
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/scripts"
)

func init() { suites["plugins"] = pluginSuite }

// pluginFiles holds node's side of the benchmark, and plugins written with no thought for the compiler.
//
//go:embed plugins
var pluginFiles embed.FS

// pluginJob is a study whose stored responses each plugin is run on.
type pluginJob struct {
	name            string
	study           []string // with its options
	samples, trials int
	plugins         []string
}

// pluginSuite times the whole of `sim1 --similarity FILE` on stored responses, against
// only the loop over pairs in node, after it has warmed up.
func pluginSuite(b *bench) {
	quick := []string{"weighted-trajectory", "cosine", "correlation", "newcomer-flat", "newcomer-slopes", "newcomer-peaks"}
	focused, broad := []string{"radiation"}, []string{"radiation", "--option", "kernel=broad"}
	long := []string{b.write("long.js", b.pluginSource("long-study"))}
	for _, job := range []pluginJob{
		{"3 curves of 10 points", focused, 1000, 20, append(quick, "dtw")},
		{"29 curves of 10 points", broad, 1000, 4, append(quick, "dtw")},
		{"Boolean attractors", []string{"boolean"}, 1000, 20, []string{"hamming"}},
		{"3 curves of 100 points", append(long, "--option", "times=100"), 400, 2, []string{"newcomer-path"}},
		{"3 curves of 10 points", append(long, "--option", "times=10"), 1000, 4, []string{"newcomer-path"}},
		{"3 curves of 1,000 points", long, 500, 4, quick},
		{"3 curves of 1,000 points", long, 100, 1, []string{"dtw"}},
	} {
		b.timePlugins(job)
	}
}

func (b *bench) pluginSource(name string) string {
	source, err := pluginFiles.ReadFile("plugins/" + name + ".js")
	if err != nil {
		source, err = scripts.FS.ReadFile("plugins/" + name + ".js")
	}
	b.must(err)
	return string(source)
}

func (b *bench) timePlugins(job pluginJob) {
	folder, responses, kernel := b.path("plugins.run"), b.path("responses.npy"), b.path("kernel.npy")
	b.must(os.RemoveAll(folder))
	options := append([]string{"--out", folder, "--samples", strconv.Itoa(job.samples), "--workers", "1"}, job.study...)
	b.simkern(append([]string{"sim0"}, options...)...)
	peer := b.write("peer.mjs", b.pluginSource("peer"))
	for i, name := range job.plugins {
		file := b.write(name+".mjs", b.pluginSource(name))
		sim1 := func(plugin string) usage {
			return b.simkern(append([]string{"sim1", "--trials", strconv.Itoa(job.trials), "--similarity", plugin}, options...)...)
		}
		if i == 0 {
			sim1("trajectory")
			b.simkern("export", folder, "responses", "--out", responses)
		}
		ours := sim1(file).cpu
		b.simkern("export", folder, "kernel", "--out", kernel)
		ourKernel, err := table.ReadMatrix(kernel)
		b.must(err)
		theirs := b.exec("node", peer, file, responses).stdout
		if entry := b.field(theirs, "entry"); math.Abs(entry-ourKernel.Data[1]) > 1e-6 {
			b.must(fmt.Errorf("%s on %s: node gives %v, and simkern %v", name, job.name, entry, ourKernel.Data[1]))
		}
		pairs := float64(job.samples*(job.samples+1)/2) * float64(job.trials)
		title := fmt.Sprintf("%s, %s, %d samples × %d trials", name, job.name, job.samples, job.trials)
		b.speed(title, ours, "node", duration(pairs/b.field(theirs, "rate")), 2)
	}
}

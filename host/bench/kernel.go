package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"

	"codeberg.org/sbinet/npyio"

	"github.com/simkern/simkern/solvers/kernel"
	"github.com/simkern/simkern/solvers/parallel"
)

func init() { suites["kernel"] = kernelSuite }

const kernelTries = 5

// kernelShape is the size of a set of responses, in the order of the peer's array.
type kernelShape struct{ trials, samples, entities, times int }

func kernelSuite(b *bench) {
	shapes := []kernelShape{{20, 4000, 29, 10}, {8, 4000, 29, 10}, {20, 1000, 29, 10}, {20, 4000, 3, 10}, {20, 2000, 100, 1}, {4, 600, 5, 500}}
	for i, shape := range shapes {
		file := b.path("levels.npy")
		b.python("kernel/make_levels.py", file,
			strconv.Itoa(shape.trials), strconv.Itoa(shape.samples), strconv.Itoa(shape.entities), strconv.Itoa(shape.times))
		peer := b.python("kernel/kernel_bench.py", file, "numba-tiled", "--repeats", strconv.Itoa(kernelTries))
		levels := b.kernelLevels(file)
		build := func(workers int) usage {
			return best(kernelTries, func() usage {
				debug.FreeOSMemory() // the peer, too, hands its arrays back between tries
				return inProcess(func() { b.trajectoryKernel(shape, levels, workers) })
			})
		}
		job := fmt.Sprintf("trajectory kernel, %d samples × %d trials, %d curves of %d", shape.samples, shape.trials, shape.entities, shape.times)
		alone := build(1)
		b.speed(job, alone.cpu, "numba-tiled", duration(b.field(peer.stdout, "cpu_s")), 2)
		if i == 0 {
			b.speed("the same on two cores, by the clock", build(2).wall, "one core", alone.wall, 1.8)
		}
	}
}

func (b *bench) kernelLevels(path string) (levels []float64) {
	file, err := os.Open(path)
	b.must(err)
	b.must(npyio.Read(file, &levels))
	b.must(file.Close())
	return levels
}

// trajectoryKernel does all that the peer times, from responses to means.
func (b *bench) trajectoryKernel(shape kernelShape, levels []float64, workers int) {
	ctx, width := context.Background(), shape.entities*shape.times
	similarity, err := kernel.NewTrajectory(shape.entities, shape.times, nil, nil)
	b.must(err)
	group := make([]*kernel.Prepared, shape.trials)
	b.must(parallel.For(ctx, workers, shape.trials, func(_, trial int) (err error) {
		responses := levels[trial*shape.samples*width:][:shape.samples*width]
		group[trial], err = kernel.Prepare(similarity, kernel.Trial{Width: width, Responses: responses})
		return err
	}))
	sums, counts := kernel.NewSums(kernel.Triangle(shape.samples), shape.trials), kernel.NewCounts(shape.samples, shape.trials)
	b.must(sums.Add(ctx, workers, group))
	row := make([]float64, shape.samples)
	for sample := range shape.samples {
		counts.Means(row, sample, sums.Row(sample))
	}
}

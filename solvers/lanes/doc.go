// Package lanes runs the expressions of a graph on many inputs at once, one in each
// SIMD lane. It emits machine code for AVX-512, AVX2 or NEON, and otherwise
// interprets. Every back end gives the same bits, but for the sign and payload of a NaN.
//
// A program reads and writes banks, which are slices that the caller owns. Item i of
// lane l is bank[i*Lanes+l]. A uniform bank is only read, and holds item i of every
// lane at bank[i]. Banks that are written must not overlap others.
//
// [Compile] makes a program of plain assignments, a [Builder] one with loops, and
// [CompileRows] one that evaluates formulas over the rows of a table. With a Builder, each lane may
// also pick its own item (gather.go), and a loop may end when no lane needs it (while.go).
//
// # From graph to machine code
//
// Compiling takes about a microsecond an operation. Its steps are:
//
//   - fuse.go merges a product with the one sum that uses it, and shortens powers, where a solver asks.
//     This comes before a back end is chosen, so all round alike.
//   - lower.go and terms.go expand functions, move terms out of loops, and drop unused ones.
//   - schedule.go orders the work to keep few values alive, and then to fill waits.
//   - interleave.go lets a small program work on up to eight registers of lanes at once.
//   - allocate.go, operands.go and loops.go spill the value whose next use is furthest away.
//   - assemble.go, x86.go and neon.go write the instructions.
//
// A register has 8 lanes with AVX-512 (F and DQ), 4 with AVX2 (and FMA) and 2 with NEON. Code pages are never
// writable and executable at once, and are released with their program. Emitted code checks no bounds: the range
// of every index is worked out when compiling, or clamped, and each run begins by checking the lengths of its banks.
//
// Loops nest at most 8 deep, and a bank is at most 2 GB. Straight code that outgrows the instruction cache, at
// about 5,000 operations, runs no faster than it can be fetched, so loops pay.
//
// The tests run random programs on each back end, and compare them with the interpreter. For NEON:
//
//	GOARCH=arm64 go test -exec qemu-aarch64 ./solvers/graph ./solvers/lanes ./solvers/kernel
package lanes

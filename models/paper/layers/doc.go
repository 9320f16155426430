// Package layers is the paper's network flow model: a layered network with three exits.
//
// One unit flows from node 1 to node 32 over 80 arcs, and leaves by arc 73, 74 or 75. The study's lesser noise
// multiplies each drawn cost by U(0.1, 1.9), and those of arcs 5 to 16 by U(0.5, 1.5). The noisier one also
// multiplies arcs 17 to 39 by U(0.5, 1.5), and arc 3 by U(9, 10).
//
// # Where it differs from the paper
//
//   - The supplement describes 12 variable arcs and random base costs, which the authors' files do not have. The
//     topology and the noise of the supplement's variant are theirs. Its base costs, variable arcs and ranges
//     are ours, chosen so that all three classes occur.
//   - In 341 of the 500 published rows, exits 1 and 2 cost exactly the same, and the published class is the LP
//     solver's choice. It is an optimal exit in all 500 rows. Our rule gives the same class in 409, and never
//     class 2.
//   - The published kernel fits neither noise level of the supplement, but an earlier file of the authors':
//     U(0.9, 1.1) times each drawn cost, and U(0, 1) in place of the others. That is the published variant's
//     lesser noise. On its flat costs of 0.5, the noisier trials tell almost no samples apart.
package layers

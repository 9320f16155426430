// Package graph holds arithmetic expressions as a graph in which equal terms are
// one node. It folds constants, differentiates, substitutes and evaluates. Package
// lanes turns a graph into vector code.
//
// Every value is a float64 with its IEEE 754 and JavaScript meaning, which
// simplification keeps: x*0 is not 0, and Min and Max pass NaN on. A comparison is
// 1 or 0. A condition holds unless it is 0 or NaN.
//
// The elementary functions, such as [Exp] and [Graph.Exp], are the package's own,
// and give the same bits on every processor. Only the sign and payload of a NaN
// may differ.
//
// A Graph may be read by many goroutines, as long as none adds to it.
//
// # Elementary functions
//
// Go's own differ between processors. Ours are within a few units in the last place. Remainders are exact, and
// so are factorials up to 22!, whole powers up to 2⁵³, and the logarithms of whole powers of 2 and 10. Pow
// follows JavaScript. Sin, Cos and Tan are NaN beyond ±2⁴⁸, where neighbouring numbers are degrees apart.
//
// Each is written once, as a graph without branches. After changing one, run go generate to print its scalar
// form again.
package graph

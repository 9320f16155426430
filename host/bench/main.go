// Bench times simkern beside outside tools, in one run, and prints each figure
// with its target. Run it from the top of the checkout:
//
//	go run ./host/bench [SUITE...]
//
// The peers' drivers are read from ../shared/peers. Their tools are installed
// once, with micromamba, into the user's cache folder.
package main

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/simkern/simkern/solvers/text"
)

// suites holds each suite by name. A suite's file adds it in init.
var suites = map[string]func(*bench){}

func main() {
	known := slices.Sorted(maps.Keys(suites))
	names := os.Args[1:]
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		if suites[name] == nil {
			fmt.Fprintln(os.Stderr, "bench:", text.Unknown("suite", name, known))
			os.Exit(2)
		}
	}
	failed := false
	for _, name := range names {
		fmt.Printf("\n## %s\n\n| Job | simkern | Peer | Ratio | Target | |\n|---|---|---|---|---|---|\n", name)
		if err := runSuite(suites[name]); err != nil {
			fmt.Fprintf(os.Stderr, "bench: %s: %v\n", name, err)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}

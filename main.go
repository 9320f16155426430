// Simkern learns from simulations: it runs every sample through many draws of a
// rough model, scores how alike the samples behave, and fits that kernel.
package main

import (
	"os"

	"github.com/simkern/simkern/host/cli"
	_ "github.com/simkern/simkern/host/heap"
)

func main() { os.Exit(cli.Main()) }

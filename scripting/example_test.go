package scripting_test

import (
	"context"
	"fmt"
	"log"

	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/scripting/stage"
)

// This runs SIM0 of a study on two samples, with no run folder.
func Example() {
	study, err := scripting.Load(script.Generated("decay", `
		import { ode } from "simkern";
		export default {
		  model: ode({ states: { x: 1 }, params: { k: 1 }, rates: { x: "-k * x" }, time: 1 }),
		  sim0: { set: { k: "$uniform(0, 2, name='k')$" }, outcome: (run) => run.end.x },
		};`), nil, scripting.Host{})
	if err != nil {
		log.Fatal(err)
	}
	samples := &scripting.Table{IDs: []string{"slow", "fast"}, Columns: []scripting.Column{{Name: "k", Values: []float64{1, 2}}}}
	simulation, err := stage.Compile(study, study.Sim0, samples, stage.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	responses, err := simulation.NewWorker().Run(context.Background(), []stage.Span{{Rows: []int{0, 1}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", responses[0].Outcomes)
	// Output: [0.3679 0.1353]
}

package boolnet_test

import (
	"context"
	"fmt"
	"log"

	"github.com/simkern/simkern/boolnet"
)

func Example() {
	network, err := boolnet.Parse("switch.bnet", []byte("A, !B\nB, !A"))
	if err != nil {
		log.Fatal(err)
	}
	attractors, err := network.Exhaustive(context.Background(), 0)
	if err != nil {
		log.Fatal(err)
	}
	for _, a := range attractors {
		fmt.Println(a.States.Text(0), "period", a.States.Len(), "basin", a.Basin)
	}
	// Output:
	// 01 period 1 basin 1
	// 10 period 1 basin 1
	// 00 period 2 basin 2
}

func ExampleNetwork_Fix() {
	b := boolnet.NewBuilder("damage", "p53", "death")
	b.Rule("p53", b.Gene("damage"))
	b.Rule("death", b.And(b.Gene("damage"), b.Gene("p53")))
	knockOut := b.Network().Fix(1, false)
	fixedPoints, err := knockOut.Cycles(context.Background(), 1)
	if err != nil {
		log.Fatal(err)
	}
	for _, a := range fixedPoints {
		fmt.Println(a.States.Text(0))
	}
	// Output:
	// 000
	// 100
}

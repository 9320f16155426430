package boolnet

// Progress is how far a search has come.
type Progress struct {
	Share      float64 // of the work that is done, or 0 if that cannot be known
	Attractors int     // found so far by SAT
	Complete   int     // a length up to which SAT has found every cycle
	Steps      int     // of the paths that SAT is trying
	Closed     bool    // whether those are cycles
}

// Watched returns the network with a function that its searches call as they go.
// The calls are frequent, and may come from several goroutines.
func (n *Network) Watched(watch func(Progress)) *Network {
	watched := *n
	watched.watch = watch
	return &watched
}

func (n *Network) report(progress Progress) {
	if n.watch != nil {
		n.watch(progress)
	}
}

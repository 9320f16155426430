package lanes

import (
	"math/bits"

	"github.com/simkern/simkern/solvers/graph"
)

// soon is how many instructions ahead a use is worth a register.
const soon = 12

// compute finds registers for one instruction's operands and result.
func (a *allocator) compute(v value, in *instruction) {
	args := in.operands()
	var locked uint64
	for _, arg := range args {
		if a.where[arg] != inMemory {
			locked |= 1 << a.where[arg]
		}
	}
	step := action{op: in.op}
	tied := a.overwritten(v, in)
	direct := a.direct(in, tied)
	for k, arg := range args {
		// An overwritten operand is loaded straight into the result's register, unless it is soon wanted again.
		if k != direct && (k != tied || a.worthKeeping(arg)) {
			locked |= 1 << a.load(arg, locked)
		}
	}
	for k, arg := range args {
		if step.from[k] = a.where[arg]; step.from[k] == inMemory && k != tied {
			step.at, step.spread = a.home(arg)
		}
	}
	switch masks := a.free &^ a.vectors(); {
	case tied != none:
		if step.to = a.where[args[tied]]; step.to == inMemory || a.nextUse(args[tied]) != never && !a.expendable(args[tied]) {
			step.to = a.take(a.wish[v], locked)
			a.copy(step.to, args[tied])
		} else {
			a.release(args[tied])
		}
		step.from[tied] = step.to
		a.usedAll(args)
	case a.maskable[v] && masks != 0:
		a.usedAll(args)
		step.to = register(bits.TrailingZeros64(masks))
	default:
		// A slot that is freed now must not be spilled to before the instruction has read it.
		for _, arg := range args {
			if a.nextUse(arg) == never {
				a.release(arg)
			}
		}
		step.to = a.take(a.wish[v], 0)
		a.usedAll(args)
	}
	a.act(step)
	a.hold(v, step.to)
}

func (a *allocator) usedAll(args []value) {
	for _, arg := range args {
		a.used(arg)
	}
}

// expendable reports whether a value had better lose its register than be copied.
func (a *allocator) expendable(v value) bool {
	return a.operands && a.stored(v) && a.free&a.vectors() == 0 && a.nextUse(v)-a.now > soon
}

// overwritten chooses the operand that the processor will replace with the result, or none.
func (a *allocator) overwritten(v value, in *instruction) int {
	first := 0
	switch in.op {
	case graph.OpFMA, opFNMA, opFMS:
		if a.addends {
			first = 2
		}
	case graph.OpSelect:
		if !a.addends && (!a.spreads || a.where[in.args[0]] >= firstMask) {
			return none // a blend has a register of its own
		}
	default:
		return none
	}
	best, bestMerit := none, -1
	for k := 2; k >= first; k-- {
		arg, merit := in.args[k], 0
		switch {
		case a.where[arg] == inMemory:
			merit = 1
		case a.nextUse(arg) == never && a.where[arg] == a.wish[v]:
			merit = 4
		case a.nextUse(arg) == never:
			merit = 3
		case a.expendable(arg):
			merit = 2
		}
		if merit > bestMerit {
			best, bestMerit = k, merit
		}
	}
	return best
}

// direct chooses an operand to read straight from memory, which costs no instruction, or none.
func (a *allocator) direct(in *instruction, tied int) int {
	if in.op == opCopy {
		return 0
	}
	best, args := none, in.operands()
	for k, arg := range args {
		if !a.operands || k == tied || a.where[arg] != inMemory || !a.readsMemory(in.op, k, tied) {
			continue
		}
		if _, spread := a.home(arg); (a.spreads || !spread) && !a.worthKeeping(arg) && (best == none || a.nextUse(arg) > a.nextUse(args[best])) {
			best = k
		}
	}
	return best
}

// readsMemory reports whether x86 has a form of op with operand k in memory.
func (a *allocator) readsMemory(op graph.Op, k, tied int) bool {
	switch op {
	case graph.OpSub, graph.OpDiv, graph.OpLesser, graph.OpGreater:
		return k == 1
	case graph.OpSelect:
		return k == 1 || tied != none
	case graph.OpShiftUp, graph.OpShiftDown:
		return a.spreads
	}
	return true
}

// worthKeeping reports whether a value that is needed now deserves a load of its own.
// Where operands can be in memory, that takes two more uses, unless it is one number
// that the parts of an instruction are about to share.
func (a *allocator) worthKeeping(v value) bool {
	next := a.nextUse(v)
	if next == never {
		return false
	}
	_, spread := a.home(v)
	if shared := spread && next-a.now <= 2; a.operands && !shared {
		next = a.uses[a.cursor[v]+1]
	}
	return next-a.now <= soon
}

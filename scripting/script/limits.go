package script

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"
	"weak"

	"github.com/dop251/goja"
)

// DefaultTimeout limits one call of a script's function, or its top level.
const DefaultTimeout = 5 * time.Second

const (
	maxCallDepth = 5000
	maxGrowth    = 512 << 20 // bytes that one call may add to the heap
	maxItems     = 1 << 25   // in one typed array or repeated string
	tick         = 25 * time.Millisecond
	graceTicks   = 20 // for an interrupt to take effect
)

// watchdog polls every runtime from one goroutine, so that a call costs two atomic
// additions and no timer.
var watchdog struct {
	sync.Mutex
	watched []*watched
}

type watched struct {
	runtime  weak.Pointer[Runtime]
	call     uint64
	ticks    int // counted, not timed, so that a suspended laptop is not a slow script
	heap     uint64
	cause    error
	sinceHit int
}

func watch(r *Runtime) {
	watchdog.Lock()
	defer watchdog.Unlock()
	watchdog.watched = append(watchdog.watched, &watched{runtime: weak.Make(r)})
	if len(watchdog.watched) == 1 {
		go func() {
			for alive := true; alive; alive = checkAll() {
				time.Sleep(tick)
			}
		}()
	}
}

func checkAll() (anyAlive bool) {
	watchdog.Lock()
	defer watchdog.Unlock()
	alive := watchdog.watched[:0]
	for _, w := range watchdog.watched {
		if r := w.runtime.Value(); r != nil {
			w.check(r)
			alive = append(alive, w)
		}
	}
	watchdog.watched = alive
	return len(alive) > 0
}

func (w *watched) check(r *Runtime) {
	call := r.calls.Load()
	if call%2 == 0 {
		return
	}
	if call != w.call {
		*w = watched{runtime: w.runtime, call: call, heap: heapBytes()}
	}
	w.ticks++
	if w.cause == nil {
		w.cause = w.limitPassed(cmp.Or(r.environment.Timeout, DefaultTimeout))
	}
	if w.cause == nil || r.calls.Load() != call {
		return
	}
	r.VM.Interrupt(w.cause)
	if w.sinceHit++; w.sinceHit == graceTicks && r.environment.Stuck != nil {
		// The script has sat in one built-in for the whole grace, so its stack is at rest.
		r.environment.Stuck(r.locate(r.VM.CaptureCallStack(0, nil), w.cause))
	}
}

func (w *watched) limitPassed(timeout time.Duration) error {
	if time.Duration(w.ticks)*tick > timeout {
		return fmt.Errorf("the script ran for over %v in one call; is there an endless loop? (--script-timeout raises the limit)", timeout)
	}
	if heapBytes() > w.heap+maxGrowth {
		if runtime.GC(); heapBytes() > w.heap+maxGrowth { // garbage does not count
			return fmt.Errorf("the script took over %d MB of memory in one call", maxGrowth>>20)
		}
	}
	return nil
}

func heapBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

// limitAllocations guards the built-ins that can ask for all memory at once, too
// quickly for the watchdog.
func (r *Runtime) limitAllocations() {
	allow := func(items float64) {
		if items > maxItems {
			r.Throw(fmt.Errorf("the script asked for memory for %g items at once; the limit is %d", items, maxItems))
		}
	}
	for _, name := range []string{
		"ArrayBuffer", "Float64Array", "Float32Array", "Int32Array", "Uint32Array", "Int16Array", "Uint16Array",
		"Int8Array", "Uint8Array", "Uint8ClampedArray", "BigInt64Array", "BigUint64Array",
	} {
		original := r.VM.Get(name).ToObject(r.VM)
		construct, _ := goja.AssertConstructor(original)
		Set(r.VM.GlobalObject(), name, r.VM.ToValue(r.VM.NewProxy(original, &goja.ProxyTrapConfig{
			Construct: func(_ *goja.Object, args []goja.Value, target *goja.Object) *goja.Object {
				if len(args) > 0 && goja.IsNumber(args[0]) {
					allow(args[0].ToFloat())
				}
				return rethrow(construct(target, args...))
			},
		})))
	}
	prototype := r.VM.Get("String").ToObject(r.VM).Get("prototype").ToObject(r.VM)
	for _, name := range []string{"repeat", "padStart", "padEnd"} {
		original, _ := goja.AssertFunction(prototype.Get(name))
		_ = prototype.Set(name, r.Native(func(call goja.FunctionCall) goja.Value { // the prototype is not frozen
			items := call.Argument(0).ToFloat()
			if name == "repeat" {
				items *= float64(len(call.This.String()))
			}
			allow(items)
			return rethrow(original(call.This, call.Arguments...))
		}))
	}
}

// rethrow passes a script's exception on through a native function.
func rethrow[Value goja.Value](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

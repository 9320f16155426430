package script

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/solvers/graph"
)

// installGlobals adds the console, and takes away what would make a run unrepeatable.
func (r *Runtime) installGlobals() {
	const instead = "would make the run unrepeatable; use a $...$ token, or the `random` argument of sim1.draw"
	r.VM.SetRandSource(func() float64 { r.Throw(errors.New("calling Math.random " + instead)); return 0 })
	r.VM.SetTimeSource(func() time.Time { r.Throw(errors.New("the clock (Date.now) " + instead)); return time.Time{} })
	console := r.VM.NewObject()
	for _, level := range []string{"log", "info", "warn", "error", "debug"} {
		Set(console, level, r.Native(r.print))
	}
	Set(r.VM.GlobalObject(), "console", console)
	Set(r.VM.GlobalObject(), hostGlobal, r.Native(func(call goja.FunctionCall) goja.Value {
		if r.environment.Export == nil {
			return goja.Undefined()
		}
		return r.environment.Export(r, call.Argument(0).String())
	}))
	r.limitAllocations()
	r.useEngineMath()
}

// Set gives an object that the host made a property. Unlike assignment, it treats
// "__proto__" as any other name.
func Set(object *goja.Object, name string, value goja.Value) {
	_ = object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE) // only a frozen object refuses
}

func (r *Runtime) print(call goja.FunctionCall) goja.Value {
	if r.Quiet || r.environment.Console == nil || r.MayPrint != nil && !r.MayPrint() {
		return goja.Undefined()
	}
	words := make([]string, len(call.Arguments))
	for i, argument := range call.Arguments {
		words[i] = show(argument, 0)
	}
	_, _ = io.WriteString(r.environment.Console, strings.Join(words, " ")+"\n") // a closed console must not stop a run
	return goja.Undefined()
}

// show writes a value for a person. JSON would not do: it has no NaN and no cycles.
func show(value goja.Value, depth int) string {
	const maxDepth, maxItems = 4, 100
	object, isObject := value.(*goja.Object)
	switch {
	case value == nil:
		return "undefined"
	case !isObject && depth > 0 && goja.IsString(value):
		return fmt.Sprintf("%q", value.String())
	case !isObject || object.ClassName() == "Error":
		return value.String()
	case object.ClassName() == "Function":
		return "[function]"
	case depth == maxDepth:
		return "..."
	}
	isList := object.Get("length") != nil
	var items []string
	for _, key := range object.Keys() {
		if len(items) == maxItems {
			items = append(items, "...")
			break
		}
		item := show(object.Get(key), depth+1)
		if !isList {
			item = key + ": " + item
		}
		items = append(items, item)
	}
	if isList {
		return "[" + strings.Join(items, ", ") + "]"
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

// Alike reports whether two values look the same. Call it inside [Runtime.Guard].
func Alike(a, b goja.Value) bool { return show(a, 1) == show(b, 1) }

// Describe names a value in an error message. Call it inside [Runtime.Guard].
func Describe(value goja.Value) string { return fmt.Sprintf("%.60s", show(value, 1)) }

// useEngineMath replaces the functions of Math whose last bits would differ between
// processors. Scripts then also agree with their lowered form.
func (r *Runtime) useEngineMath() {
	library := r.VM.Get("Math").ToObject(r.VM)
	for op := graph.OpPow; op <= graph.OpAtanh; op++ {
		_ = library.Set(op.String(), r.Native(func(call goja.FunctionCall) goja.Value { // Math is not frozen
			if op == graph.OpPow && goja.IsBigInt(call.Argument(0)) && goja.IsBigInt(call.Argument(1)) {
				return r.wholePower(call.Argument(0).Export().(*big.Int), call.Argument(1).Export().(*big.Int))
			}
			second := 0.0
			if op.Arity() == 2 {
				second = call.Argument(1).ToFloat()
			}
			return r.VM.ToValue(op.Eval(call.Argument(0).ToFloat(), second, 0))
		}))
	}
}

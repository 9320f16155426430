package graph

import (
	"bytes"
	"flag"
	"fmt"
	"go/format"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write scalar.go")

var meanings = map[Op]string{
	OpRem: "the exact remainder of a/b, with the sign of a", OpPow: "a to the power b, as JavaScript defines it",
	OpCbrt: "the cube root of a", OpExp: "e to the power a", OpExpm1: "Exp(a) - 1, accurately near 0",
	OpLog: "the natural logarithm of a", OpLog1p: "Log(1 + a), accurately near 0",
	OpLog2: "the binary logarithm of a", OpLog10: "the decimal logarithm of a",
	OpSin: "the sine of a, or NaN beyond ±2⁴⁸", OpCos: "the cosine of a, or NaN beyond ±2⁴⁸", OpTan: "the tangent of a, or NaN beyond ±2⁴⁸",
	OpAsin: "the arcsine of a", OpAcos: "the arccosine of a", OpAtan: "the arctangent of a", OpAtan2: "the angle of the point x = b, y = a",
	OpSinh: "the hyperbolic sine of a", OpCosh: "the hyperbolic cosine of a", OpTanh: "the hyperbolic tangent of a",
	OpAsinh: "the inverse of Sinh", OpAcosh: "the inverse of Cosh", OpAtanh: "the inverse of Tanh", OpGamma: "the gamma function of a",
}

// spellings are the Go forms of operations. The conversion keeps a product from being fused.
var spellings = map[Op]string{
	OpAdd: "%s + %s", OpSub: "%s - %s", OpMul: "float64(%s * %s)", OpDiv: "float64(%s / %s)", OpNeg: "-%s",
	OpFMA: "math.FMA(%s, %s, %s)", OpAbs: "math.Abs(%s)", OpSqrt: "math.Sqrt(%s)", OpFloor: "math.Floor(%s)", OpRoundEven: "math.RoundToEven(%s)",
	OpLt: "%s < %s", OpLe: "%s <= %s", OpEq: "%s == %s", OpNe: "%s != %s", OpAnd: "%s && %s", OpSelect: "pick(%s, %s, %s)",
}

func exported(op Op) string { return strings.ToUpper(op.String()[:1]) + op.String()[1:] }

func literal(v float64) string {
	if size := math.Abs(v); size >= 0x1p-1022 && size <= math.MaxFloat64 || math.Float64bits(v) == 0 {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return fmt.Sprintf("math.Float64frombits(%#x)", math.Float64bits(v))
}

// printBody gives a name to each term that is used twice, or whose text grows long.
func printBody(out *bytes.Buffer, g *Graph, root Node) {
	nodes, uses, texts, names := g.Reachable(root), map[Node]int{}, map[Node]string{}, 0
	for _, n := range nodes {
		for _, arg := range g.Args(n) {
			uses[arg]++
		}
	}
	for _, n := range nodes {
		op := g.Op(n)
		if value, ok := g.Value(n); ok {
			texts[n] = literal(value)
			continue
		} else if _, index, ok := g.Variable(n); ok {
			texts[n] = "ab"[index : index+1]
			continue
		}
		var args []any
		for k, arg := range g.Args(n) {
			if wantsTruth := op == OpAnd || op == OpSelect && k == 0; g.Op(arg).Logical() && !wantsTruth {
				args = append(args, "pick("+texts[arg]+", 1, 0)")
			} else {
				args = append(args, texts[arg])
			}
		}
		spelling, operands := spellings[op], "(%s"+strings.Repeat(", %s", op.Arity()-1)+")"
		if op >= OpRem {
			spelling = exported(op) + operands
		} else if spelling == "" {
			spelling = op.String() + operands
		}
		switch text := fmt.Sprintf(spelling, args...); {
		case n == root:
			fmt.Fprintf(out, "return %s\n", text)
		case uses[n] > 1 || len(text) > 100:
			names++
			texts[n] = fmt.Sprint("v", names)
			fmt.Fprintf(out, "%s := %s\n", texts[n], text)
		case !strings.HasSuffix(spelling, ")"):
			texts[n] = "(" + text + ")"
		default:
			texts[n] = text
		}
	}
}

func TestScalarFunctionsAreCurrent(t *testing.T) {
	var out, cases bytes.Buffer
	out.WriteString("// Code generated from the recipes of expand.go by go generate. DO NOT EDIT.\n\npackage graph\n\nimport \"math\"\n")
	for op := OpRem; op < opCount; op++ {
		g, parameters := New(), []string{1: "a", 2: "a, b"}[op.Arity()]
		fmt.Fprintf(&out, "\n// %s returns %s.\nfunc %[1]s(%[3]s float64) float64 {\n", exported(op), meanings[op], parameters)
		printBody(&out, g, g.recipe(op, g.Var(0, 0), g.Var(0, 1)))
		out.WriteString("}\n")
		fmt.Fprintf(&cases, "case Op%s:\nreturn %[1]s(%s)\n", exported(op), parameters)
	}
	fmt.Fprintf(&out, "\nfunc evalElementary(op Op, a, b float64) float64 {\nswitch op {\n%s}\nreturn math.NaN()\n}\n", &cases)
	source, err := format.Source(out.Bytes())
	if err == nil && *update {
		err = os.WriteFile("scalar.go", source, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	present, err := os.ReadFile("scalar.go")
	if err != nil || !bytes.Equal(bytes.ReplaceAll(present, []byte("\r"), nil), source) {
		t.Errorf("scalar.go is out of date (%v); run go generate", err)
	}
}

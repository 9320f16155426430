package cli_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/solvers/reftest"
)

const relayNetwork = "node In {} node Out { logic = In; rate_up = @logic ? $u_Out : 0; }"

// checkLastCells compares the last cell of each row after the header.
func checkLastCells(t *testing.T, printed string, tolerance float64, want ...float64) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(printed)).ReadAll()
	if err != nil || len(rows) != len(want)+1 {
		t.Fatalf("want %d rows, got %v in\n%s", len(want), err, printed)
	}
	for i, row := range rows[1:] {
		if got, err := strconv.ParseFloat(row[len(row)-1], 64); err != nil || math.Abs(got-want[i]) > tolerance {
			t.Errorf("row %v, want %g", row, want[i])
		}
	}
}

func exportedKernel(t *testing.T, run string) string {
	clitest.OK(t, "export", run, "kernel", "--out", run+".csv")
	return clitest.Read(t, run+".csv")
}

func TestSimulateMaBoSS(t *testing.T) {
	folder := t.TempDir()
	network := clitest.Write(t, folder, "relay.bnd", relayNetwork)
	clitest.Fails(t, 1, "$u_Out has no value", "simulate", network, "--stochastic")
	clitest.Write(t, folder, "relay.cfg", "$u_Out = 2; In.istate = 1; Out.istate = 0; max_time = 0.4; time_tick = 0.1; discrete_time = 1;")
	if got := clitest.OK(t, "simulate", network, "--columns", "Out", "--end", "0.25").Stdout; got != "time,Out-mean,Out-sd\n0,0,0\n0.1,1,0\n" {
		t.Errorf("in discrete time:\n%s", got)
	}
	negative := clitest.Write(t, folder, "other.cfg", "$u_Out = -1;")
	clitest.Fails(t, 1, "Out: its rate is -1", "simulate", network, "--stochastic", "--config", negative)
	clitest.Fails(t, 1, "Out: its rate is -1", "attractors", network, "--config", negative)
	if got := clitest.OK(t, "attractors", network, "--json").Stdout; !strings.Contains(got, `"11"`) || strings.Contains(got, `"10"`) {
		t.Errorf("the attractors are\n%s", got)
	}
}

func TestGenesAndTimesInAStudy(t *testing.T) {
	folder := t.TempDir()
	clitest.Write(t, folder, "relay.bnd", relayNetwork)
	clitest.Write(t, folder, "relay.cfg", "$u_Out = 2; [In].istate = 1 [0], 4 [1]; Out.istate = 0; max_time = 30;")
	rows := clitest.Write(t, folder, "rows.csv", "id,hour,mut_In,rna_In,rna_Other\na,0.5,,0.5,1\nb,0.5,1,0,1\nc,1,0,1,1\nd,1,,,1\n")
	predicted := func(sim1 string) string {
		study := clitest.Write(t, folder, "study.js", `import { boolnet } from "simkern";
			export default { model: boolnet("relay.bnd"), sim1: { replicates: 4000, `+sim1+` } };`)
		return clitest.OK(t, "simulate", study, "--data", rows).Stdout
	}
	const genes = `genes: { clamp: "mut_*", level: "rna_*" }, `
	early, late := 1-math.Exp(-1), 1-math.Exp(-2)
	checkLastCells(t, predicted(genes+`at: "hour", predict: "Out"`), 0.04, 0.5*early, early, 0, 0.8*late)
	checkLastCells(t, predicted(`genes: { clamp: "mut_*", lost: ["In"] }, at: "steady", predict: "Out"`), 0.04, 0.8, 0, 0, 0.8)
	checkLastCells(t, predicted(genes+`measure: { on: "crossing(Out, 0.5)" }, set: { "clamp.In": 1 }, at: "hour", predict: "on"`),
		0.03, early/2, early/2, late/2, late/2)
	checkLastCells(t, predicted(`before: { set: { "clamp.In": 1 } }, set: { "clamp.In": 0 }, at: "hour", predict: "Out"`), 0.04,
		math.Exp(-0.5), math.Exp(-0.5), math.Exp(-1), math.Exp(-1))
}

func TestAZeroInAMatrixOfMutationsIsNoKnockOut(t *testing.T) {
	folder := t.TempDir()
	clitest.Write(t, folder, "gate.bnet", "Drive, Drive\nBrake, !Drive | Drive\nOut, Drive & !Brake\n")
	rows := clitest.Write(t, folder, "rows.csv", "mut_Drive,mut_Brake\n1,1\n1,0\n0,1\n"+strings.Repeat("0,0\n", 7))
	studyWith := func(genes string) string {
		return clitest.Write(t, folder, "study.js", `import { boolnet } from "simkern";
			export default { model: boolnet("gate.bnet"), sim1: { genes: { `+genes+`, lost: ["Brake"] }, predict: "Out + 2 * Brake" } };`)
	}
	printed := clitest.OK(t, "simulate", studyWith(`mutated: "mut_*"`), "--data", rows).Stdout
	checkLastCells(t, printed, 1e-9, 1, 2, 0, 2, 2, 2, 2, 2, 2, 2)
	clitest.Fails(t, 1, `write mutated: "mut_*"`, "simulate", studyWith(`clamp: "mut_*"`), "--data", rows)
}

func TestProbabilitiesUnderSynchronousUpdate(t *testing.T) {
	const trials = 1000
	folder := t.TempDir()
	clitest.Write(t, folder, "relay.bnet", "targets, factors\nIn, In\nOut, In\n")
	study := clitest.Write(t, folder, "study.js", `import { boolnet } from "simkern";
		export default { model: boolnet("relay.bnet"), similarity: "match",
			sim1: { genes: { clamp: "*", level: "rna_*" }, outcome: (run) => run.attractor.Out[0] } };`)
	rows, out := clitest.Write(t, folder, "rows.csv", "id,In,rna_In\na,,0.2\nb,,0.7\nc,0.4,1\nd,1,0\n"), filepath.Join(folder, "out")
	clitest.OK(t, "sim1", study, "--data", rows, "--out", out, "--trials", strconv.Itoa(trials))
	// A trial's draw is shared, so a and b differ only where it falls between their levels.
	kernel, err := csv.NewReader(strings.NewReader(exportedKernel(t, out))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	kernel = kernel[len(kernel)-4:]
	for _, c := range []struct {
		a, b int
		want float64
	}{{0, 3, 0.2}, {1, 3, 0.7}, {2, 3, 0.4}, {0, 1, 0.5}} {
		row := kernel[c.a]
		if got, _ := strconv.ParseFloat(row[len(row)-4+c.b], 64); math.Abs(got-c.want) > 0.06 {
			t.Errorf("samples %d and %d agree in %g of the trials, want %g", c.a, c.b, got, c.want)
		}
	}
}

func TestPublishedTablesNeedNoPerturb(t *testing.T) {
	source, folder := reftest.Path(t, "real/braf"), t.TempDir()
	study := clitest.Write(t, folder, "study.js", fmt.Sprintf(`import { boolnet } from "simkern";
		export default { model: boolnet(%q, { update: "async", time: 20 }), trials: 4, sim1: { genes: { clamp: "mut_*", level: "rna_*" }, replicates: 2 } };`,
		filepath.Base(clitest.Write(t, folder, "braf.bnet", clitest.Read(t, filepath.Join(source, "braf.bnet"))))))
	var kernels []string
	for _, workers := range []string{"1", "3"} {
		out := filepath.Join(folder, workers)
		printed := clitest.OK(t, "sim1", study, "--out", out, "--workers", workers, "--data", "mut="+filepath.Join(source, "published/BRAF_Model_CL_mut.csv"),
			"--data", "rna="+filepath.Join(source, "published/BRAF_Model_CL_RNA_norm.csv")).Stdout
		if words := strings.Join(strings.Fields(printed), " "); !strings.Contains(words, "clamp.p53 from mut_p53") || !strings.Contains(words, "HGF from rna_HGF") {
			t.Errorf("the summary is\n%s", printed)
		}
		kernels = append(kernels, exportedKernel(t, out))
	}
	if kernels[0] != kernels[1] {
		t.Error("the workers change the kernel")
	}
}

func TestFeaturesAloneTellAFreeGeneFromAMutatedOne(t *testing.T) {
	folder, rows := t.TempDir(), "id,mut_In,growth\n"
	for i := range 30 {
		rows += fmt.Sprintf("s%d,%s,%g\n", i, []string{"", "1"}[i%2], float64(i%2)+math.Sin(float64(i))/4)
	}
	clitest.Write(t, folder, "relay.bnet", "targets, factors\nIn, In\nOut, In\n")
	study := clitest.Write(t, folder, "study.js", `import { boolnet } from "simkern";
		export default { model: boolnet("relay.bnet"), trials: 2, sim1: { genes: { clamp: "mut_*" } } };`)
	out := filepath.Join(folder, "out")
	clitest.OK(t, "sim1", study, "--data", clitest.Write(t, folder, "rows.csv", rows), "--outcome", "growth", "--out", out)
	var scores struct{ WithoutKernel float64 }
	printed := clitest.OK(t, "learn", out, "--json").Stdout
	if err := json.Unmarshal([]byte(printed), &scores); err != nil || scores.WithoutKernel < 0.7 {
		t.Errorf("got %v in\n%s", err, printed)
	}
}

package cli_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

func TestWrongUsageOffersTheNearestSpelling(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"rnu radiation":                   `did you mean "run"?`,
		"rnu radiation --trials 3":        `did you mean "run"?`,
		"semantic serach":                 `did you mean "search"?`,
		"run radiation --trails 3":        `did you mean "--trials"?`,
		"run":                             "run needs STUDY",
		"run radiation extra":             `unexpected argument "extra"`,
		"run radiation --trials 0":        "at least 1",
		"run radiation --rtol nan":        "above 0",
		"run radiation --option x":        "KEY=VALUE",
		"sim1 radiation --shard 3/2":      "I from 1 to N",
		"sim1 radiation --shards 3":       "--slurm",
		"run radiation --outcome y":       "--data",
		"run radiation --seed 1 --seed=2": `--seed is given twice, as "1" and as "2"`,
		"run radiation --similarity match --similarity cosine":   "--similarity is given twice",
		"run network --option noise=less --option noise=noisier": "--option noise is given twice",
		"simulate m.xml --set k=1 --set k=2":                     "--set k is given twice",
		"predict x.run --separator , --separator ;":              "--separator is given twice",
		"4 y.csv x.csv k.csv CLASSIFY":                           "CLASSIFICATION or REGRESSION",
	} {
		clitest.Fails(t, 2, want, strings.Fields(line)...)
	}
	clitest.Fails(t, 1, `did you mean "radiation"?`, "run", "radation")
}

func TestEveryCommandHasAnExample(t *testing.T) {
	listed := regexp.MustCompile(`(?m)^  (\w+)  +\S`)
	var visit func(path ...string)
	visit = func(path ...string) {
		help := clitest.OK(t, append(path, "--help")...).Stdout
		if !strings.Contains(help, "Examples:\n  simkern "+strings.Join(path, " ")) {
			t.Errorf("%q has no example", path)
		}
		_, commands, _ := strings.Cut(help, "Examples:")
		for _, match := range listed.FindAllStringSubmatch(commands, -1) {
			if name := match[1]; name != "help" && name != "completion" {
				visit(append(path[:len(path):len(path)], name)...)
			}
		}
	}
	visit()
}

func TestAnOptionMayBeRepeatedWithOneValue(t *testing.T) {
	clitest.OK(t, strings.Fields("check network --seed 2 --seed 2 --option noise=less --option response=exit")...)
}

func TestHelpIsInGroups(t *testing.T) {
	help := clitest.OK(t, "--help").Stdout
	if !regexp.MustCompile(`(?s)Start here:.*  lesson .*Run a study:.*  run .*original tool's calls:\n  0 `).MatchString(help) {
		t.Error(help)
	}
}

func TestCompletion(t *testing.T) {
	if script := clitest.OK(t, "completion", "bash").Stdout; !strings.Contains(script, "__start_simkern") {
		t.Error("there is no completion script")
	}
	if offered := clitest.OK(t, "__complete", "run", "").Stdout; !strings.Contains(offered, "radiation") {
		t.Errorf("it offers %q", offered)
	}
}

func TestCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	var found struct {
		Samples, Tried       int
		Seconds, KernelBytes float64
		Functions            []struct {
			Role    string
			Lowered bool
		}
	}
	if err := json.Unmarshal([]byte(clitest.OK(t, "check", "radiation", "--samples", "5000", "--similarity", "cosine", "--json").Stdout), &found); err != nil {
		t.Fatal(err)
	}
	if found.Samples != 5000 || found.Tried > 600 || found.Seconds <= 0 || found.KernelBytes != 4*5000*5001 ||
		len(found.Functions) != 2 || !found.Functions[1].Lowered {
		t.Errorf("%+v", found)
	}
	for body, want := range map[string]string{
		"a.curves[0][0] - b.curves[0][0]": "symmetric",
		"a.curves[2][0] / b.curves[2][0]": "p.js:1",
		"[a, b]":                          "p.js:1",
	} {
		clitest.Fails(t, 1, want, "check", clitest.Write(t, ".", "p.js", "export default (a, b) => "+body))
	}
}

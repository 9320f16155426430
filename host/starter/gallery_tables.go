package starter

import (
	"fmt"
	"math"

	"github.com/simkern/simkern/solvers/random"
)

// The gallery's tables come from the "true" systems below. Each has other constants than its study's
// model, something that the model lacks, and noise, as real data would.

// tables holds the text of each file, by its name.
type tables map[string]string

func (t tables) row(file, format string, cells ...any) { t[file] += fmt.Sprintf(format+"\n", cells...) }

func between(s *random.Stream, low, high float64) float64 { return low + (high-low)*s.Uniform() }

func factor(s *random.Stream, spread float64) float64 { return math.Exp(spread * s.Normal()) }

func oneOf[T any](s *random.Stream, values ...T) T {
	return values[int(s.Uniform()*float64(len(values)))]
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

// step is the step of Euler's method, which is exact enough beside the noise.
const step = 0.01

// simulateCultures has a lag before growth, which the study's model lacks.
func simulateCultures(s *random.Stream) tables {
	const measured, planned, lag = 40, 4, 1.0
	const header = "id,strain,glucose (g/L),antibiotic (mg/L),temperature (C),hours"
	t := tables{"cultures.csv": header + ",density\n", "new.csv": header + "\n"}
	for id := 1; id <= measured+planned; id++ {
		strain, glucose, antibiotic := oneOf(s, "wild", "resistant"), oneOf(s, 1.0, 2, 3, 4), oneOf(s, 0.0, 0.5, 1, 2, 4, 8)
		temperature, hours := oneOf(s, 28.0, 31, 34, 37), oneOf(s, 6.0, 8, 10, 12, 16, 24)
		cells := fmt.Sprintf("C%02d,%s,%g,%g,%g,%g", id, strain, glucose, antibiotic, temperature, hours)
		if id > measured {
			t.row("new.csv", "%s", cells)
			continue
		}
		if strain == "resistant" {
			antibiotic /= 7
		}
		density, fastest := 0.01, 0.95*math.Exp2((temperature-37)/9)/(1+antibiotic/1.5)
		for hour := lag; hour < hours; hour += step {
			grown := step * fastest * density * glucose / (0.2 + glucose)
			density, glucose = density+grown, max(0, glucose-grown/0.33)
		}
		t.row("cultures.csv", "%s,%.3f", cells, density*factor(s, 0.1))
	}
	return t
}

// simulateDosing clears part of the drug by the liver, and lets patients differ for no recorded reason.
func simulateDosing(s *random.Stream) tables {
	const patients, tablets, absorb = 24, 6, 1.4
	t := tables{"records.csv": "ID,TIME,AMT,II,ADDL,DV,WT,CRCL\n"}
	for id := 1; id <= patients; id++ {
		weight, kidneys := math.Round(between(s, 45, 110)), math.Round(between(s, 30, 130))
		amount, every := oneOf(s, 100.0, 200, 300), oneOf(s, 8.0, 12, 24)
		volume := 0.6 * weight * factor(s, 0.1)
		loss := (0.8 + 3*kidneys/100) * factor(s, 0.1) / volume
		t.row("records.csv", "%d,0,%g,%g,%d,.,%g,%g", id, amount, every, tablets-1, weight, kidneys)
		for visit := range 4 {
			hour, level := math.Round(between(s, 1, 15)+16*float64(visit)), 0.0
			for tablet := range tablets {
				since := max(0, hour-every*float64(tablet))
				level += amount / volume * absorb / (absorb - loss) * (math.Exp(-loss*since) - math.Exp(-absorb*since))
			}
			t.row("records.csv", "%d,%g,.,.,.,%.3g,%g,%g", id, hour, level*factor(s, 0.1), weight, kidneys)
		}
	}
	return t
}

// simulateWeather lets trees in the north make do with less warmth.
func simulateWeather(s *random.Stream) tables {
	const sites, years, days, readEvery = 15, 4, 180, 5
	t := tables{"plots.csv": "id,site,latitude,spring temperature,leaves\n", "weather.csv": "id,day,temperature\n"}
	for site := 1; site <= sites; site++ {
		latitude := between(s, 38, 50)
		for year := 1; year <= years; year++ {
			id, need := fmt.Sprintf("site%d-year%d", site, year), (260-6*(latitude-44))*factor(s, 0.08)
			var anomaly, warmth, total, leaves float64
			for day := 0.0; day <= days; day += readEvery {
				anomaly = 0.7*anomaly + 3*s.Normal()
				temperature := 11 - 0.5*(latitude-44) - 12*math.Cos((day-15)*2*math.Pi/365) + anomaly
				t.row("weather.csv", "%s,%g,%.1f", id, day, temperature)
				total += temperature
				daily := max(0, temperature-4)
				if warmth += readEvery * daily; leaves == 0 && warmth > need {
					leaves = day + readEvery/2.0 - (warmth-need)/daily
				}
			}
			t.row("plots.csv", "%s,site%d,%.1f,%.1f,%.0f", id, site, latitude, total/(days/readEvery+1), leaves)
		}
	}
	return t
}

// simulatePulses has an inhibitor that is twice as strong as in the problem's model.
func simulatePulses(s *random.Stream) tables {
	const bind, activate, decay = 0.2, 1.5, 0.25
	t := tables{"conditions.tsv": "conditionId\tligand\tinhibitor\n", "measurements.tsv": "observableId\tsimulationConditionId\ttime\tmeasurement\n"}
	for i, ligand := range []float64{0.1, 0.5, 2, 10} {
		for j, inhibitor := range []float64{0, 1, 4} {
			condition := fmt.Sprintf("ligand%d_inhibitor%d", i+1, j)
			t.row("conditions.tsv", "%s\t%g\t%g", condition, ligand, inhibitor)
			free, receptor, kinase, time := 1.0, 0.0, 0.0, 0.0
			for _, read := range []float64{2, 5, 12, 30} {
				for ; time < read; time += step {
					bound := bind * ligand * free
					kinase += step * (activate*receptor*(1-kinase)/(1+2*inhibitor) - 0.3*kinase)
					receptor += step * (bound - decay*receptor)
					free -= step * bound
				}
				t.row("measurements.tsv", "active_kinase\t%s\t%g\t%.3f", condition, read, kinase+0.03*s.Normal())
			}
		}
	}
	return t
}

// simulateSignalling uses only some of the graph's edges, under treatments that are drawn at random.
func simulateSignalling(s *random.Stream) tables {
	t := tables{"midas.csv": "TR:egf,TR:igf,TR:tnf,TR:meki,TR:pi3ki,DA:ALL,DV:erk,DV:akt,DV:gsk3,DV:s6,DV:ikk,DV:p38\n"}
	for range 14 {
		egf, igf, tnf := s.Uniform() < 0.6, s.Uniform() < 0.4, s.Uniform() < 0.4
		noMEK, noPI3K := s.Uniform() < 0.3, s.Uniform() < 0.3
		erk, akt := egf && !noMEK && !tnf, (egf || igf) && !noPI3K
		cells := fmt.Sprintf("%d,%d,%d,%d,%d,30", bit(egf), bit(igf), bit(tnf), bit(noMEK), bit(noPI3K))
		for _, on := range []bool{erk, akt, !akt, erk || akt, tnf, tnf} {
			cells += fmt.Sprintf(",%.2f", max(0, 0.1+0.75*float64(bit(on))+0.1*s.Normal()))
		}
		t.row("midas.csv", "%s", cells)
	}
	return t
}

// simulateLines gives one line in twenty the other response, for no recorded reason.
func simulateLines(s *random.Stream) tables {
	const lines = 60
	t := tables{"lines.csv": "id,mut_KRAS,mut_BRAF,mut_NF1,mut_EGFR,mut_PIK3CA,mut_PTEN,mut_RB1,response\n"}
	for id := 1; id <= lines; id++ {
		has := func(chance float64) int { return bit(s.Uniform() < chance) }
		kras, braf, nf1, egfr, pik3ca, pten, rb1 := has(0.35), has(0.3), has(0.25), has(0.1), has(0.15), has(0.15), has(0.1)
		needsMEK := kras+braf+nf1 > 0 && egfr+pik3ca+pten+rb1 == 0
		response := []string{"resistant", "sensitive"}[bit(needsMEK)^has(0.05)]
		t.row("lines.csv", "line%d,%d,%d,%d,%d,%d,%d,%d,%s", id, kras, braf, nf1, egfr, pik3ca, pten, rb1, response)
	}
	return t
}

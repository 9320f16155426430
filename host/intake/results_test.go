package intake

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/simkern/simkern/scripting"
)

func TestOtherMeasurementsOfTheOutcomeAreLeftOut(t *testing.T) {
	// Each column follows the outcome with a correlation of about 0.9. Those after the bar are fair.
	for outcome, columns := range map[string]string{
		"viability":      "viability_rep2,Viability 2,log(viability),viabilityByATP,ic50,response | baseline_viability,viability_0,viability_day0,EGFR",
		"volume_day28":   "volume_day35,volume (5 weeks),final volume | volume_day14,volume 2 wk,volume (baseline),weight",
		"trametinib_auc": "trametinib_IC50,CCLE_AUC | prior_response,DUSP6",
		"yield":          "yield_b,yield2 | previous_yield,biomass",
	} {
		random, header := rand.New(rand.NewPCG(1, 2)), strings.Replace(columns, " | ", ",", 1)
		content := rows("id,"+outcome+","+header, 60, func(i int) string {
			y := random.NormFloat64()
			cells := fmt.Sprint("p", i, ",", y)
			for range strings.Split(header, ",") {
				cells += fmt.Sprint(",", y+0.45*random.NormFloat64())
			}
			return cells
		})
		samples, labels := mustRead(t, Data{Tables: save(t, "t.csv", content), Outcomes: []string{outcome}}, Study{})
		kept, _ := samples.screen(labels, newShapes(scripting.Learning{}))
		if _, want, _ := strings.Cut(columns, " | "); strings.Join(kept, ",") != want {
			t.Errorf("for %s the features are %q, want %s", outcome, kept, want)
		}
	}
}

func TestClassesCutFromAQuantityAreLeftOutAndStrongEffectsAreNot(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	names := save(t, "t.csv", rows("id,shrinkage,cured,drug,growth,growth_medium,growth_2,shrinkage_b", 60, func(i int) string {
		shrinkage, drug := random.NormFloat64(), i%2
		return fmt.Sprint("p", i, ",", shrinkage, ",", shrinkage > 0.3, ",", drug, ",", 6*float64(drug)+random.NormFloat64(), ",", []string{"rich", "poor"}[i/30],
			",", random.NormFloat64(), ",", shrinkage+0.5*random.NormFloat64())
	}))
	for outcome, want := range map[string]string{
		"shrinkage": "[{cured the outcome cut into classes} {shrinkage_b another measurement of the outcome}]",
		"cured":     "[{shrinkage the quantity from which the outcome's classes were cut} {shrinkage_b another measurement of the outcome}]",
		"growth":    "[]",
		"drug":      "[]",
	} {
		samples, labels := mustRead(t, Data{Tables: names, Outcomes: []string{outcome}}, Study{})
		if _, leftOut := samples.screen(labels, newShapes(scripting.Learning{})); fmt.Sprint(leftOut) != want {
			t.Errorf("for %s, left out: %v, want %s", outcome, leftOut, want)
		}
	}
}

package learn

import "fmt"

// Verdict says whether the simulation helps.
type Verdict string

// The verdicts.
const (
	Helps   Verdict = "helps"
	Unclear Verdict = "unclear"
	Hurts   Verdict = "hurts"
)

// Summary is the outcome of cross-validation.
type Summary struct {
	Verdict Verdict  `json:"verdict"`
	Words   string   `json:"words"` // the verdict and its reason
	Outcome string   `json:"outcome"`
	Task    TaskName `json:"task"`
	Measure string   `json:"measure"` // "accuracy", "R²" or "concordance"

	Score         float64  `json:"score"`
	WithoutKernel float64  `json:"withoutKernel"` // from the features alone
	KernelAlone   *float64 `json:"kernelAlone,omitempty"`
	ModelAlone    *float64 `json:"modelAlone,omitempty"` // the model's own answers, with no learning
	Guessing      float64  `json:"guessing"`
	// AUC is the mean, over the classes, of the chance that a row of the class is ranked above another.
	AUC              *float64 `json:"auc,omitempty"`
	AUCWithoutKernel *float64 `json:"aucWithoutKernel,omitempty"`
	// AUCByChance is the most that luck is likely to give with so many rows.
	AUCByChance *float64 `json:"aucByChance,omitempty"`

	Error        string   `json:"error"` // what the gains are cuts in
	Gain         Interval `json:"gain"`  // over the features alone
	OverGuessing Interval `json:"gainOverGuessing"`
	// Chance is the p-value against the control: how often a model with no wiring would look as good.
	Chance float64 `json:"chance"`

	Rows    int `json:"rows"`   // with an outcome
	Groups  int `json:"groups"` // that those rows form
	Folds   int `json:"folds"`
	Repeats int `json:"repeats"`

	// SetAside has the ids of the rows whose outcomes are too odd to learn from. They count in the scores.
	SetAside []string `json:"setAside,omitempty"`
	// Notes are whole sentences on what was grouped or set aside, and on rare classes.
	Notes []string `json:"notes,omitempty"`
	// Further has the summaries of the dataset's further outcomes.
	Further []Summary `json:"further,omitempty"`
}

// Interval is the share by which an error is cut, with its 95% confidence interval.
type Interval struct {
	Estimate float64 `json:"estimate"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

const (
	mostChance = 0.05
	// Large sets, and fits that are all but perfect, can differ surely and yet by too little to matter.
	leastGain = 0.02
	leastLoss = 0.001 // of score

	closeEnough = 0.1 // of the error
)

// judge says that the simulation helps only where the control and the folds agree. It rests on the error,
// which tells learners apart soonest, but never says what the score and the AUC beside it both deny.
func (s *Summary) judge() (Verdict, string) {
	const unclear = "It is unclear whether the simulation helps: "
	area, areaWithout, lucky := 0.5, 0.5, 1.0
	if s.AUC != nil {
		area, areaWithout, lucky = *s.AUC, *s.AUCWithoutKernel, *s.AUCByChance
	}
	var (
		ranks  = area > lucky // a rare class can be ranked well, though it is never the likeliest
		useful = ranks || s.OverGuessing.Estimate >= leastGain && area >= 0.5
		scores = s.Score > s.WithoutKernel-leastLoss
		better = s.Gain.Estimate >= leastGain && (scores || area > areaWithout)
	)
	switch {
	case s.Gain.High < 0 && s.Gain.Estimate <= -leastGain && !scores && area <= areaWithout:
		return Hurts, "The simulation hurts: predictions are better from the features alone, so predict does without it."
	case !useful && s.Score <= s.Guessing && area <= 0.5:
		return Unclear, unclear + "the predictions are no better than always guessing, so do not rely on them."
	case useful && better && s.Chance <= mostChance && scores:
		return Helps, "The simulation helps: predictions are better with it than from the features alone."
	case useful && better && s.Chance <= mostChance:
		return Helps, fmt.Sprintf("The simulation helps: the probabilities are better with it, and the AUC rises from %.3f to %.3f. The accuracy is too coarse to show it.", areaWithout, area)
	case !useful || !ranks && s.OverGuessing.Low <= 0:
		return Unclear, unclear + "the predictions are not clearly better than always guessing, so do not rely on them."
	case better && s.Gain.Low > 0:
		return Unclear, unclear + "predictions are better with it, but a model that only copied the columns that it reads might do as well."
	case max(s.Gain.High, -s.Gain.Low) < closeEnough:
		return Unclear, unclear + "the features alone predict about as well."
	}
	return Unclear, unclear + "the difference that it makes could be chance."
}

// Evidence states the gain and the control's test.
func (s *Summary) Evidence() string {
	verb, gain := "cuts", s.Gain
	if gain.Estimate < 0 {
		verb, gain = "raises", Interval{-gain.Estimate, -gain.High, -gain.Low}
	}
	return fmt.Sprintf("In these folds it %s the %s by %.0f%%, with a 95%% interval from %.0f%% to %.0f%%. Against a model with no wiring, p = %.2g.",
		verb, s.Error, 100*gain.Estimate, 100*gain.Low, 100*gain.High, s.Chance)
}

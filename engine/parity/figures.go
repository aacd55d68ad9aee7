package parity

import "github.com/ulpscope/ulpscope/engine/finding"

// Figures are the results, as a finding's JSON has them.
type Figures struct {
	Contract Contract `json:"contract"`
	A        Side     `json:"a"`
	B        Side     `json:"b"`
	// Identical says that the sides have the same draws, which shows nothing.
	Identical bool `json:"identical"`
	// Threshold is the |z| beyond which a quantile differs.
	Threshold finding.Float `json:"threshold"`
	// Bound is the largest of the parameters' bounds, in sd. It is NaN if one has none.
	Bound finding.Float `json:"bound"`
	// MoreDraws is the larger of the sides' own.
	MoreDraws int64 `json:"more_draws,omitempty"`
	// Verdicts are what each contract would say of the whole.
	Verdicts     Verdicts     `json:"verdicts"`
	Parameters   []Parameter  `json:"parameters"`
	Correlations Correlations `json:"correlations"`
	OnlyInA      []string     `json:"only_in_a,omitempty"`
	OnlyInB      []string     `json:"only_in_b,omitempty"`
	// Shapes are kept for the parameters that agree least. A [Source] has them all.
	Shapes []Shape `json:"shapes,omitempty"`
}

// Side describes one run. Draws counts those of all chains.
type Side struct {
	Name        string `json:"name"`
	Chains      int    `json:"chains"`
	Draws       int    `json:"draws"`
	Divergences int    `json:"divergences,omitempty"`
	// MoreDraws estimates how many more it needs for a pass, over all its chains. It is absent unless more would help.
	MoreDraws int64 `json:"more_draws,omitempty"`
}

// Verdicts has one for each contract.
type Verdicts struct {
	Quantile finding.Verdict `json:"quantile"`
	Robust   finding.Verdict `json:"robust"`
	Moments  finding.Verdict `json:"moments"`
}

// Of is the verdict under a contract.
func (v Verdicts) Of(contract Contract) finding.Verdict {
	switch contract {
	case Robust:
		return v.Robust
	case Moments:
		return v.Moments
	default:
		return v.Quantile
	}
}

// Parameter is the comparison of one parameter.
type Parameter struct {
	Name string `json:"name"`
	// Verdict is under the chosen contract, and Reason is a sentence that gives its grounds.
	Verdict  finding.Verdict `json:"verdict"`
	Reason   string          `json:"reason"`
	Verdicts Verdicts        `json:"verdicts"`
	Oddity   Oddity          `json:"oddity,omitempty"`
	// HeavyTails says that on some side they are too heavy for a variance to exist.
	HeavyTails bool         `json:"heavy_tails,omitempty"`
	A          Marginal     `json:"a"`
	B          Marginal     `json:"b"`
	Quantile   QuantileTest `json:"quantile"`
	Robust     Rule         `json:"robust"`
	Moments    Rule         `json:"moments"`
}

// Oddity is something about a parameter's draws that changes how it is compared.
type Oddity string

// The oddities.
const (
	NonFinite Oddity = "nonfinite" // some draws are NaN or infinite
	Constant  Oddity = "constant"  // one value on each side
	Frozen    Oddity = "frozen"    // a chain never moves
	Discrete  Oddity = "discrete"  // many draws share a value
)

// Marginal summarises one side's finite draws of a parameter. ESS is the least of
// those of its ranks and of its cuts. What can't be computed is NaN.
type Marginal struct {
	Mean finding.Float `json:"mean"`
	SD   finding.Float `json:"sd"`
	Q05  finding.Float `json:"q05"`
	Q25  finding.Float `json:"q25"`
	Q50  finding.Float `json:"q50"`
	Q75  finding.Float `json:"q75"`
	Q95  finding.Float `json:"q95"`
	Rhat finding.Float `json:"rhat"`
	ESS  finding.Float `json:"ess"`
}

// QuantileTest is the default contract's view of a parameter. Z and Shift are
// those of the cut with the largest |z|, and Bound is the largest of any cut.
type QuantileTest struct {
	Z         finding.Float `json:"z"`
	Shift     finding.Float `json:"shift"`
	Bound     finding.Float `json:"bound"`
	Tolerance finding.Float `json:"tolerance"`
	Cuts      []Cut         `json:"cuts,omitempty"`
}

// Cut compares the shares of each side's draws that are at or below a value.
type Cut struct {
	At finding.Float `json:"at"`
	// P is the share of both sides' draws together.
	P finding.Float `json:"p"`
	A finding.Float `json:"a"`
	B finding.Float `json:"b"`
	Z finding.Float `json:"z"`
	// Shift is how far b lies above a, and SE its standard error, in sd of a normal distribution.
	Shift finding.Float `json:"shift"`
	SE    finding.Float `json:"se"`
}

// Rule is the robust or the moments contract's view of a parameter. Shift is b's
// centre less a's, over a's spread, and Ratio is b's spread over a's.
type Rule struct {
	Shift     finding.Float `json:"shift"`
	Ratio     finding.Float `json:"ratio"`
	Tolerance finding.Float `json:"tolerance"`
	MaxRatio  finding.Float `json:"max_ratio"`
}

// Correlations is the comparison of rank correlations between parameters.
type Correlations struct {
	// Verdict is absent if there was no pair to compare.
	Verdict finding.Verdict `json:"verdict,omitempty"`
	// Pairs counts those that there are, Screened those that were looked at, and
	// Tested those among them that differed most, and got a standard error.
	Pairs     int64         `json:"pairs"`
	Screened  int64         `json:"screened"`
	Tested    int64         `json:"tested"`
	Failing   int64         `json:"failing"`
	Threshold finding.Float `json:"threshold"`
	Bound     finding.Float `json:"bound"`
	Tolerance finding.Float `json:"tolerance"`
	// Worst has the pairs that agree least, in that order.
	Worst []Pair `json:"worst,omitempty"`
}

// Pair compares Spearman's correlation of two parameters.
type Pair struct {
	First   string          `json:"first"`
	Second  string          `json:"second"`
	Verdict finding.Verdict `json:"verdict"`
	A       finding.Float   `json:"a"`
	B       finding.Float   `json:"b"`
	Z       finding.Float   `json:"z"`
	// SE is the standard error of the difference, and Bound is the most that it may be.
	SE    finding.Float `json:"se"`
	Bound finding.Float `json:"bound"`
}

package nan

import (
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

func TestWhatIsMeantHidesNoFault(t *testing.T) {
	ofInf := func(r recorder.Record) recorder.Record {
		r.Class = recorder.Inf
		return r
	}
	var (
		search   = ofInf(ownEvent(recorder.Kill, 900, 3, "<", "true", "2", "+Inf"))
		overflow = ofInf(ownEvent(recorder.Gen, 1, 4, "*", "+Inf", "1e308", "10"))
		share    = ofInf(ownEvent(recorder.Kill, 1, 5, "/", "0", "1", "+Inf"))
		whole    = ownEvent(recorder.Gen, 1, 5, "/", "NaN", "+Inf", "+Inf")
		birth    = ownEvent(recorder.Gen, 1, 6, "/", "NaN", "0", "0")
		lost     = ownEvent(recorder.Kill, 1, 7, ">", "false", "NaN", "1")
		asked    = ownEvent(recorder.Test, 1, 8, "math.NaN", "NaN")
		tested   = ownEvent(recorder.Test, 1, 9, "math.IsNaN", "true", "NaN")
	)
	apart := ownEvent(recorder.Kill, 50, 2, "<", "false", "NaN", "1")
	apart.Program = "example.com/other.test"
	type records = []recorder.Record
	for _, c := range []struct {
		log      records
		verdict  finding.Verdict
		headline string
	}{
		{records{search}, finding.Fail, "First Inf: already there in 2 < Inf at grid.go:3. It is only ever compared, as a search's starting value would be, and there is no NaN."},
		{records{search, birth, lost}, finding.Fail, "First NaN: 0 / 0 at grid.go:6. Killed once by `>` on line 7."},
		{records{birth, apart, lost}, finding.Fail, "First NaN: 0 / 0 at grid.go:6. Killed once by `>` on line 7."},
		{records{search, birth}, finding.Fail, "First NaN: 0 / 0 at grid.go:6."},
		{records{search, overflow}, finding.Fail, "First Inf made: 1e308 * 10 at grid.go:4, an overflow. Killed 900 times by `<` on line 3."},
		{records{overflow, share, whole}, finding.Fail, "First NaN: Inf / Inf at grid.go:5, after an overflow on line 4. An Inf was killed once by `/` on line 5."},
		{records{search, overflow, whole, ofInf(lost), lost}, finding.Fail, "First NaN: Inf / Inf at grid.go:5, after an overflow on line 4. Killed twice by `>` on line 7."},
		{records{asked, lost, birth}, finding.Fail, "First NaN: already there in NaN > 1 at grid.go:7, likely from `math.NaN` on line 8. The first that an operation made is 0 / 0 at grid.go:6. Killed once by `>` on line 7."},
		{records{asked}, finding.Inconclusive, "math.NaN() made a NaN at grid.go:8, and nothing tested for it. No arithmetic took it, but it may have reached the output."},
		{records{asked, tested, asked, asked}, finding.Inconclusive, "math.NaN() made 3 NaNs, first at grid.go:8, and tests found 1. No arithmetic took the rest, but they may have reached the output."},
		{records{asked, tested}, finding.Pass, "No NaN or Inf, apart from 2 deliberate tests such as isnan."},
	} {
		if f, _ := read(t, write(t, "run.log", ownLog(true, c.log...))...); f.Verdict != c.verdict || f.Headline != c.headline {
			t.Errorf("\n got %s: %s\nwant %s: %s", f.Verdict, f.Headline, c.verdict, c.headline)
		}
	}
}

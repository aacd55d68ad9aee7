package finding

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"
)

func TestJSONHasFiguresAtTopLevel(t *testing.T) {
	type figures struct {
		Zebra int     `json:"zebra"`
		Apple []Float `json:"apple"`
	}
	f := &Finding{Kind: "k", Verdict: Pass, Headline: "h", Request: Request{Kind: "k"}, Children: []*Finding{{Kind: "c"}}}
	if err := f.SetFigures(figures{1, []Float{0.5, Float(math.NaN()), Float(math.Inf(1)), Float(math.Inf(-1))}}); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(f)
	const want = `{"schema":1,"kind":"k","verdict":"pass","headline":"h","zebra":1,"apple":[0.5,"NaN","+Inf","-Inf"],"request":`
	if err != nil || !strings.HasPrefix(string(encoded), want) {
		t.Fatalf("got %s, %v", encoded, err)
	}
	var back Finding
	if err := json.Unmarshal(encoded, &back); err != nil || !reflect.DeepEqual(&back, f) {
		t.Fatalf("read back %+v, %v", back, err)
	}
	if got, err := FiguresOf[figures](&back); err != nil || !math.IsNaN(float64(got.Apple[1])) || !math.IsInf(float64(got.Apple[3]), -1) {
		t.Errorf("read back %v, %v", got, err)
	}
}

func TestJSONRefusals(t *testing.T) {
	if _, err := json.Marshal(Finding{Figures: []byte(`{"verdict":"pass"}`)}); err == nil {
		t.Error("a figure was allowed to shadow the verdict")
	}
	if err := json.Unmarshal([]byte(`{"schema":2}`), new(Finding)); err == nil {
		t.Error("a newer schema was read")
	}
}

func TestWorst(t *testing.T) {
	for want, verdicts := range map[Verdict][]Verdict{
		Pass: {Pass, Pass}, Inconclusive: nil, Fail: {Pass, Inconclusive, Fail}, Trouble: {Fail, "unheard of"},
	} {
		if got := Worst(verdicts...); got != want {
			t.Errorf("%v gives %s, want %s", verdicts, got, want)
		}
	}
}

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{Visible("a\x1b[1m\t\xff\u202eµ\u009b"), `a\x1b[1m \xff\u202eµ\u009b`},
		{Count(-1234567), "-1,234,567"},
		{Count(int64(math.MinInt64)), "-9,223,372,036,854,775,808"},
		{Count(uint64(math.MaxUint64)), "18,446,744,073,709,551,615"},
		{Plural(1000, "line"), "1,000 lines"},
		{Short(7348.78, 2), "7300"},
		{Short(1.5e-8, 3), "1.5e-8"},
		{Short(999999.9, 2), "1e6"},
		{Request{Command: []string{"diff", "it's a", ""}}.CommandLine(), `diff 'it'\''s a' ''`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

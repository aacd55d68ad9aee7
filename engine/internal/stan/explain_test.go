package stan

import "testing"

func TestExplain(t *testing.T) {
	for code, want := range map[string]string{
		"model { x ~ normal(0, 1); }":                     "",
		"model { 2 ~ uniform(0, x / 2); }":                "m.stan:2:13: this adds -Inf to the log density",
		"model { 1 ~ normal(0, -x); }":                    "m.stan:2:13: normal: the scale is -2, but must be positive and finite",
		"model { real y = log(-x); target += y; }":        "m.stan:2:27: this adds NaN to the log density (the first NaN is made at 2:18)",
		"model { real y; target += x * y; }":              "m.stan:2:17: this adds NaN to the log density (a real is NaN until it is assigned)",
		`model { if (x > 1) reject("x is ", x); }`:        "m.stan:2:20: reject: x is 2",
		"model { target += cbrt(x - 2); }":                "m.stan:2:19: the gradient by x stops being finite here",
		"transformed parameters { real<upper=1> y = x; }": "m.stan:2:40: y is 2, but must be at most 1",
	} {
		if got := mustCompile(t, "parameters { real x; }\n"+code, "").Explain(t.Context(), []float64{2}); got != want {
			t.Errorf("%s\n got %s\nwant %s", code, got, want)
		}
	}
}

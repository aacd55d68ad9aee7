package sampler

import (
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/summary"
)

func TestShardsOfDifferentPosteriorsAreNotJoined(t *testing.T) {
	for want, change := range map[string][2]string{
		"different data": {"d.json", `{"y": [1, 2, 3.1]}`}, "different models": {"m.stan", strings.Replace(conjugate, "5, 2", "5, 2.1", 1)},
	} {
		o := short(t)
		o.Output, o.Shard = "fit", "0/2"
		sample(t, "m.stan", o)
		write(t, change[0], change[1])
		o.Shard = "1/2"
		sample(t, "m.stan", o)
		request, err := summary.NewRequest([]string{"fit"})
		if err == nil {
			_, err = summary.Run(t.Context(), request, engine.Env{})
		}
		if err == nil || !strings.Contains(err.Error(), "m_1.csv and m_2.csv were drawn from "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFaultsInInitialValues(t *testing.T) {
	o := short(t)
	o.Init = "i.json"
	for init, want := range map[string]string{
		`{}`:           "i.json sets none of the model's parameters, which are mu, rate",
		`{"Mu": 1}`:    "i.json sets none of the model's parameters, which are mu, rate",
		`{"rate": -1}`: "i.json:1:2: rate is -1, but must be at least 0",
	} {
		write(t, o.Init, init)
		if _, err := try(t.Context(), "m.stan", o, engine.Env{}); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	write(t, o.Init, `{"mu": 1, "rat": 2}`)
	if f, _ := sample(t, "m.stan", o); !slices.Contains(f.Evidence.Notes, "i.json: names that are not parameters were ignored: rat") {
		t.Error(f.Evidence.Notes)
	}
}

func TestNoPlaceToStartNamesTheLine(t *testing.T) {
	o := short(t)
	write(t, "m.stan", "parameters { real<lower=0> s; } model {\n1 ~ normal(0, -s); }")
	if _, err := try(t.Context(), "m.stan", o, engine.Env{}); err == nil || !strings.Contains(err.Error(), "\nm.stan:2:5: normal: the scale is -") {
		t.Error(err)
	}
}

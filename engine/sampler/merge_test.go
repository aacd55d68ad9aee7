package sampler

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/shard/shardtest"
)

func split(t *testing.T, count int, o Options) []engine.Shard {
	return shardtest.Split(t, count, func(shard string) *finding.Finding {
		o.Shard = shard
		f, _ := sample(t, "m.stan", o)
		return f
	})
}

func TestShardsMergeBitForBit(t *testing.T) {
	timeless := func(f *finding.Finding) string {
		return regexp.MustCompile(`"seconds":[^,]+|gradients in \S+ s`).ReplaceAllString(shardtest.Encode(t, f), "")
	}
	// A funnel diverges, and its odd outputs must survive a file.
	const funnel = `data { vector[3] y; } parameters { real v; vector[2] x; }
transformed parameters { real root = sqrt(v); real endless = exp(1000 * v); real zero = 0 * v; }
model { v ~ normal(0, 3); x ~ normal(0, exp(v)); }`
	o := short(t)
	o.Chains, o.Warmup, o.MaxDepth = 5, 60, 5
	for _, program := range []string{conjugate, funnel} {
		write(t, "m.stan", program)
		for _, o.Output = range []string{"", "fit"} {
			whole, _ := sample(t, "m.stan", o)
			for _, count := range []int{1, 2, 5} {
				_ = os.RemoveAll("fit") // if it stays, the run says so
				merged, err := Merge(t.Context(), split(t, count, o))
				if err != nil {
					t.Fatal(err)
				}
				if timeless(merged) != timeless(whole) {
					t.Errorf("%d shards:\n%.900s\nwhole:\n%.900s", count, timeless(merged), timeless(whole))
				}
			}
		}
		_ = os.RemoveAll("fit")
	}
}

func TestMergingRefusesOtherDraws(t *testing.T) {
	o := short(t)
	refused := func(want string, shards ...engine.Shard) {
		t.Helper()
		if _, err := Merge(t.Context(), shards); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	carried := split(t, 2, o)
	other := o
	other.Init = "0.5"
	refused("another start", carried[0], split(t, 2, other)[1])

	o.Output = "fit"
	filed := split(t, 2, o)
	if _, err := Merge(t.Context(), []engine.Shard{carried[0], filed[1]}); err != nil {
		t.Error("only one shard has files:", err)
	}
	own, _ := os.ReadFile("fit/m_2.csv")
	another, _ := os.ReadFile("fit/m_4.csv")
	for _, text := range []string{string(another), string(own[:strings.LastIndex(string(own), "\n-")+1])} {
		write(t, "fit/m_2.csv", text)
		refused("fit/m_2.csv no longer has the draws that shard 1/2 wrote", filed...)
	}
	_ = os.Remove("fit/m_2.csv")
	refused("shard 1/2 wrote fit/m_2.csv, which is missing", filed...)

	f := carried[0].Finding
	f.Carry = regexp.MustCompile(`"packed":"....`).ReplaceAll(f.Carry, []byte(`"packed":"////`))
	refused("don't match their checksum", carried...)
	f.Carry = regexp.MustCompile(`"packed":"....`).ReplaceAll(f.Carry, []byte(`"packed":"`))
	refused("lacks some of its draws", carried...)

	o.Output, o.Shard, o.Draws = "", "0/2", 10_000_000
	if _, err := try(t.Context(), "m.stan", o, engine.Env{}); err == nil || !strings.Contains(err.Error(), "-o DIR") {
		t.Error("a shard that no session could hold:", err)
	}
}

package draws

import (
	"slices"
	"strings"
	"testing"
)

func TestChainsOfDifferentRunsAreNoted(t *testing.T) {
	const chain = "# stan_version_major = 2\n# model = a_model\n#   delta = 0.8 (Default)\n# data\n#   file = my d.json\n# output\n#   file = out1.csv\nlp__,x\n0,1\n"
	const warning = ". If they are of different posteriors, this summary means nothing."
	for change, want := range map[[2]string][]string{
		{"out1", "out2"}:         nil,
		{"a_model", "b_model"}:   {"f1 has model = a_model, but f2 has b_model" + warning},
		{"d.json", "e.json"}:     {"f1 has data file = my d.json, but f2 has my e.json" + warning},
		{"0.8 (Default)", "0.9"}: {"f1 has delta = 0.8, but f2 has 0.9. They are not of one run."},
	} {
		set, err := load(t, chain, strings.Replace(chain, change[0], change[1], 1))
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(set.Notes, want) {
			t.Errorf("got %q, want %q", set.Notes, want)
		}
	}
}

package folders

import (
	"math"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestSuggestGivesEachFileOnlyWhatItNeeds(t *testing.T) {
	l := newLab(t, files{
		"a/one[1].log": "E 1.500000\nCPU 3.5\n", "b/one[1].log": "E 1.500001\nCPU 4.5\n",
		"a/sub/two.log": "E 2.500000\n", "b/sub/two.log": "E 2.500001\n",
		"a/two.log": "E 2.5\n", "b/two.log": "E 2.9\n",
		"a/u.npy": npy(1, 2), "b/u.npy": npy(1, math.Nextafter(2, 3)),
		"a/same.log": "E 1\n", "b/same.log": "E 1\n", "a/gone.log": "E 1\n",
	})
	request, err := Suggest(t.Context(), l.request(Options{}), engine.Env{}, "r.toml")
	l.must(err)
	options, err := finding.OptionsOf[Options](request)
	l.must(err)
	for _, want := range []string{
		`files = ['/one\[1].log', '/sub/two.log']` + "\nlabel = 'E'\nlast_digit = 1\n", "files = '/u.npy'\nulps = 1\n", "label = 'CPU'\nignore = true\n",
		"# - two.log: E, in 1 place", "# - gone.log: Only in a",
	} {
		if !strings.Contains(options.Rules.Text, want) {
			t.Errorf("%q is missing from\n%s", want, options.Rules.Text)
		}
	}
	_, figures, _ := l.run(options)
	if s := figures.Statuses; s[Failing] != 1 || s[OnlyInA] != 1 || s[Tolerated] != 3 || s[Equal] != 1 {
		t.Errorf("under the rules: %s", listOf(figures))
	}
}

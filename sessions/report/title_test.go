package report

import (
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestAFlagGoesWithTheInputThatItNames(t *testing.T) {
	for command, want := range map[string]string{
		"ulpscope verify first --data second --seed 1": "--seed 1",
		"ulpscope verify --switch first second":        "--switch",
		"ulpscope verify --switch -- first second":     "--switch",
	} {
		f := &finding.Finding{Kind: "verify", Request: finding.Request{Command: strings.Fields(command), Inputs: []string{"first", "second"}}}
		if got := strings.Join(optionsOf(f), " "); got != want {
			t.Errorf("%s has the options %q", command, got)
		}
	}
}

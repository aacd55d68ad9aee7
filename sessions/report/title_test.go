package report

import (
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestOptionsOfACommand(t *testing.T) {
	for _, c := range []struct{ command, want []string }{
		{[]string{"ulpscope", "demo"}, nil},
		{[]string{"ulpscope", "diff", "--rel", "1", "a", "b"}, []string{"--rel", "1"}},
	} {
		f := &finding.Finding{Kind: "diff", Request: finding.Request{Inputs: []string{"a", "b"}, Command: c.command}}
		if got := optionsOf(f); !slices.Equal(got, c.want) {
			t.Errorf("%q has the options %q, want %q", c.command, got, c.want)
		}
	}
}

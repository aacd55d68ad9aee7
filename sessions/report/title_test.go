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

func TestTitleOfAKindThatIsASubcommand(t *testing.T) {
	f := &finding.Finding{Kind: "nan-diff", Request: finding.Request{Inputs: []string{"a"}, Command: []string{"ulpscope", "nan", "diff", "a", "--split", "5"}}}
	if got := newSection(f, "1", 0).Title; got != "nan diff a --split 5" {
		t.Errorf("the title is %q", got)
	}
}

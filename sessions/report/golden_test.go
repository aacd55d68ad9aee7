package report

import (
	"testing"

	"github.com/charmbracelet/x/exp/golden"

	"github.com/ulpscope/ulpscope/sessions"
)

// Run with -update to rewrite the files under testdata.
func TestGolden(t *testing.T) {
	for name, c := range map[string]struct {
		format  Format
		session *sessions.Session
		options Options
	}{
		"text-brief":        {Text, sessionOf(sampleFailure()), Options{}},
		"text-narrow":       {Text, sessionOf(sampleFailure()), Options{Width: 44}},
		"text-wide":         {Text, sessionOf(sampleFailure()), Options{Width: 140, Full: true}},
		"text-session":      {Text, sampleSession(), Options{}},
		"markdown":          {Markdown, sessionOf(sampleFailure()), Options{}},
		"markdown-session":  {Markdown, sampleSession(), Options{}},
		"text-drawings":     {Text, sessionOf(sampleDrawings()), Options{Full: true}},
		"markdown-drawings": {Markdown, sessionOf(sampleDrawings()), Options{}},
		"junit":             {JUnit, sampleSession(), Options{}},
	} {
		t.Run(name, func(t *testing.T) { golden.RequireEqual(t, rendered(t, c.format, c.session, c.options)) })
	}
}

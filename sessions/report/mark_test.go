package report

import (
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

func TestMarkPointsAtItsOwnNumber(t *testing.T) {
	quote := func(input int, text string) finding.Line {
		return finding.Line{Input: input, Number: 7, Text: text, Spans: []finding.Span{
			{Start: 0, End: 3, Column: 1, Status: finding.Failing}, {Start: 4, End: 7, Column: 5},
		}}
	}
	row := finding.ExcerptRow{Status: finding.Failing, Remark: "y: equal", Lines: []finding.Line{quote(0, "1.1 2.5"), quote(1, "1.2 2.5")}}
	session := &sessions.Session{Marks: []sessions.Mark{{
		Place: finding.Place{Line: 7, Column: 5}, Outdated: "from an earlier run", Evidence: finding.Excerpt{Rows: []finding.ExcerptRow{row}},
	}}}
	var text strings.Builder
	if err := Write(&text, Text, session, Options{}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"column 5 (from an earlier run)", "│     ^^^  ◆ marked: y: equal"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, text.String())
		}
	}
}

package numdiff_test

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// sparse compares 30,000 rows in which row 100 is tolerated, and rows 9,000 and 25,000 fail.
func sparse(t *testing.T) result {
	line := func(i int) string { return fmt.Sprintf("step %d energy 1.2500000000", i) }
	b := generate(30000, line)
	b[100], b[9000], b[25000] = "step 100 energy 1.2500000001\n", "step 9000 energy 1.26\n", "step 25000 energy 1.5\n"
	return compare(t, join(generate(30000, line)), join(b), tolerance(t, "rel 1e-9"))
}

func outline(t *testing.T, source *numdiff.Source, q numdiff.Query) string {
	t.Helper()
	window, err := source.Window(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	var parts []string
	for _, row := range window.Rows {
		if row.Kind == numdiff.Folded || row.Kind == numdiff.NotStored {
			parts = append(parts, fmt.Sprintf("%s:%d", row.Kind, row.Count))
		} else {
			parts = append(parts, fmt.Sprint(row.Index))
		}
	}
	parts[window.At] = "[" + parts[window.At] + "]"
	return strings.Join(parts, " ")
}

func TestWindowsFold(t *testing.T) {
	source := sparse(t).source
	for want, q := range map[string]numdiff.Query{
		"29997 29998 [29999]": {Around: 1e9, Before: 2, After: 2},
		"folded:99 99 100 101 [folded:8897] 8999 9000 9001 folded:15997": {Around: 5000, Before: 9, After: 4, Show: numdiff.DifferingRows, Context: 1},
		"[folded:9000] 9000 folded:15999 25000 folded:4999":              {After: 9, Show: numdiff.FailingRows},
		"[0] 1 2 folded:8997 9000":                                       {After: 4, Show: numdiff.FailingRows, Unfolded: []numdiff.Range{{1, 3}}},
	} {
		if got := outline(t, source, q); got != want {
			t.Errorf("%+v gives %s, want %s", q, got, want)
		}
	}
}

func TestSeekingLiveAndStored(t *testing.T) {
	r := sparse(t)
	stored, err := numdiff.Stored(r.Finding)
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range []*numdiff.Source{r.source, stored} {
		var got []any
		note := func(row int64, found bool, err error) { got = append(got, row, found, err) }
		note(source.Next(t.Context(), -1, numdiff.Forward, numdiff.FailingRows))
		note(source.Next(t.Context(), 9000, numdiff.Backward, numdiff.DifferingRows))
		note(source.Next(t.Context(), 25000, numdiff.Forward, numdiff.DifferingRows))
		note(source.Search(t.Context(), source.Len(), numdiff.Backward, regexp.MustCompile(`1\.26$`)))
		note(source.Search(t.Context(), -1, numdiff.Forward, regexp.MustCompile(`(?i)ENERGY 1\.5`)))
		row, err := source.RowOfLine(t.Context(), 1, 20000)
		note(row, source.Worst()[0].Row == 25000, err)
		if want := "[9000 true <nil> 100 true <nil> 0 false <nil> 9000 true <nil> 25000 true <nil> 19999 true <nil>]"; fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	if got, want := outline(t, stored, numdiff.Query{After: 7}), "[not-stored:98] 98 99 100 101 102 not-stored:8895 8998"; got != want {
		t.Errorf("the stored rows are %s, want %s", got, want)
	}
	q := numdiff.Query{Around: 9000, Before: 1, After: 1}
	live, _ := r.source.Window(t.Context(), q)
	if kept, _ := stored.Window(t.Context(), q); !reflect.DeepEqual(kept, live) {
		t.Errorf("stored: %+v\nlive: %+v", kept, live)
	}
}

func TestRowsAreSafeToShow(t *testing.T) {
	row := compare(t, "é\x1b[2J\tx 1.5\n", "é\x1b[2J\tx 2.5\n", numdiff.Options{}).allRows(t)[0]
	span := row.B.Spans[len(row.B.Spans)-1]
	if row.B.Text != `é\x1b[2J        x 2.5` || row.B.Text[span.Start:span.End] != "2.5" || span.Column != 9 {
		t.Errorf("%+v", row.B)
	}
}

func TestLongLinesAreCutToTheFailure(t *testing.T) {
	half := strings.Repeat("1.5 ", 50000)
	r := compare(t, half+"7 "+half+"\n", half+"8 "+half+"\n", numdiff.Options{})
	for _, line := range []finding.Line{r.allRows(t)[0].B, r.Evidence.Excerpts[0].Rows[0].Lines[1]} {
		if len(line.Text) > 40000 || !strings.Contains(line.Text, " 8 ") || strings.Count(line.Text, "…") != 2 {
			t.Errorf("the line is shown as %d bytes: %.60s", len(line.Text), line.Text)
		}
	}
	if r.Compared != 100001 || r.Worst[0].Column != 200001 {
		t.Errorf("%d numbers, and the worst is %+v", r.Compared, r.Worst[0])
	}
}

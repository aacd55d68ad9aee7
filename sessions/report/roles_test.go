package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

func TestRolesAndEssentialRowsAreInABriefReport(t *testing.T) {
	rows := finding.Table{Columns: []finding.Column{{Name: "Name"}}, Essential: 12}
	for i := range 30 {
		rows.Rows = append(rows.Rows, []string{fmt.Sprintf("x[%d]", i+1)})
	}
	f := &finding.Finding{
		Kind: "sample", Verdict: finding.Pass, Evidence: finding.Evidence{Tables: []finding.Table{rows}},
		Request: finding.Request{Inputs: []string{"m.stan", "d.json", "i.json"}, Roles: []string{"Model", "Data", "Start"}},
	}
	var out strings.Builder
	if err := Write(&out, Text, &sessions.Session{Entries: []sessions.Entry{{Finding: f}}}, Options{}); err != nil {
		t.Fatal(err)
	}
	if want := []string{"Model  m.stan\n  Data   d.json\n  Start  i.json\n", "x[12]\n  … 18 more\n"}; !strings.Contains(out.String(), want[0]) || !strings.Contains(out.String(), want[1]) {
		t.Errorf("want %q in\n%s", want, &out)
	}
}

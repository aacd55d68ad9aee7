package instrument

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
	"github.com/ulpscope/ulpscope/engine/nan/internal/rewrite"
)

func TestEventsAndOrder(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "events")
	p := build(t, dir, "go run .")
	r := track(t, p, recorder.Injection{}, RunOptions{})
	// A -v in GOFLAGS would put the names of packages among the output.
	if want := plainGo(t, dir, "run", "-v=false", "."); r.output != want || !r.Succeeded() || !r.Tracked {
		t.Errorf("%+v: tracked, it printed\n%s\nand plain\n%s", r.Outcome, r.output, want)
	}
	got := r.sites()
	for path, text := range snapshot(dir) {
		for i, line := range strings.Split(text, "\n") {
			_, wanted, _ := strings.Cut(line, "// want ")
			for event := range strings.FieldsSeq(wanted) {
				key := fmt.Sprintf("%s:%d %s", filepath.Base(path), i+1, event)
				if got[key] == 0 {
					t.Errorf("no event %s", key)
				}
				delete(got, key)
			}
		}
	}
	for key := range got {
		t.Errorf("unwanted event %s", key)
	}
	var reasons []rewrite.Reason
	for _, gap := range p.Gaps {
		reasons = append(reasons, rewrite.Reason(gap.Reason))
	}
	if !slices.Equal(reasons, []rewrite.Reason{rewrite.Composite, rewrite.Complex, rewrite.Ordering}) {
		t.Errorf("gaps: %v", p.Gaps)
	}

	// A survey sends every operation down the slow path, which must change nothing either.
	if slow := track(t, p, recorder.Injection{Survey: true}, RunOptions{}); slow.output != r.output {
		t.Errorf("on the slow path it printed\n%s\nand on the fast one\n%s", slow.output, r.output)
	}
}

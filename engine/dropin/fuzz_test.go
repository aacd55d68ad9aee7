package dropin

import (
	"io"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/options"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

// FuzzCompare works in memory, since a fuzzed command line may name any file or host.
func FuzzCompare(f *testing.F) {
	for seed := range uint64(40) {
		e := generate(seed)
		f.Add(strings.Join(e.args, "\n"), e.a, e.b)
	}
	f.Add("-Sa1e999999999\n-z@\na\nb", "1e999999999 123e456789 1+1e-99999i", "-1e-999999999 987e654321 1")
	f.Fuzz(func(t *testing.T, args, a, b string) {
		o, err := options.Parse(strings.Split(args, "\n"))
		if err != nil || strings.Contains(a+b, "\x00") {
			return
		}
		differs := func(a, b string) bool {
			feeds := [2]*lines.Feed{lines.NewFeed("a", strings.NewReader(a)), lines.NewFeed("b", strings.NewReader(b))}
			var blocks source = &lockstep{feeds: feeds}
			if o.Aligns() {
				blocks = newAligner(o, feeds)
			}
			total, err := compareAll(t.Context(), o, blocks, io.Discard)
			if err != nil {
				t.Fatal(err)
			}
			summary(o, total)
			return total.differs
		}
		verdict := differs(a, b)
		o.Statistics, o.Quiet = !o.Statistics, !o.Quiet
		if differs(a, b) != verdict {
			t.Error("-S or -q changed the verdict")
		}
		if o.Files[0].Equal(&o.Files[1].Syntax) && !o.Aligns() && differs(a, a) {
			t.Error("a text differs from itself")
		}
		if !differs(a+"\n", a+"\n\n") {
			t.Error("an extra line passed")
		}
	})
}

package growth

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

func fitted(t *testing.T, options growth.Options) *finding.Finding {
	t.Helper()
	t.Chdir(t.TempDir())
	text := "n,scan,pairs,cube,once,never\x1b\n"
	for n := 16; n <= 4096; n *= 2 {
		text += fmt.Sprintf("%d,%d,%d,%d,%s,0\n", n, 3*n, n*(n-1)/2, n*n*n, map[bool]string{true: "5"}[n == 16])
	}
	if err := os.WriteFile("costs.csv", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	request, err := growth.NewRequest("costs.csv", options)
	if err != nil {
		t.Fatal(err)
	}
	f, err := growth.Run(t.Context(), request, engine.Env{})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func drive(t *testing.T, f *finding.Finding, width, height int) (*pane, *panetest.Driver) {
	t.Helper()
	p := New(panes.Setup{Context: t.Context(), Request: f.Request, Theme: theme.New(true, colorprofile.TrueColor), CanRerun: true}).(*pane)
	d := panetest.New(t, p, width, height)
	d.Tell(panes.FindingMsg{Finding: f})
	return p, d
}

func TestViewsAndKeys(t *testing.T) {
	_, d := drive(t, fitted(t, growth.Options{Expect: "n"}), 80, 20)
	d.Shows("▶ ✗ pairs", "✓ scan", "pairs grows as n^2")
	d.Press("e enter")
	d.Shows("▶ n^3", "exact", "Residuals", "n = 4,096: 68,719,476,736, on the curve for n^3")
	d.Press("j h")
	d.Shows("n = 2,048", "above the curve for n^2 log n")
	d.Press("enter g")
	d.Shows("Slope", "n = 16: 4,096")
	d.Press("esc esc f")
	d.Lacks("✓ scan")
	d.Press("f /scan")
	d.Shows("▶ ✓ scan")
	d.Click("summary")
	d.Shows("scan grows as n, as expected", "Candidates")
}

func TestMarksAndStateLeadBack(t *testing.T) {
	f := fitted(t, growth.Options{})
	p, d := drive(t, f, 100, 30)
	d.Press("/cube enter j h h")
	place, saved, screen := p.Selection().Place, p.State(), d.Screen()
	_, d = drive(t, f, 100, 30)
	if d.Tell(panes.RestoreMsg{State: saved}); d.Screen() != screen {
		t.Errorf("restored\n%s\nwant\n%s", d.Screen(), screen)
	}
	_, d = drive(t, f, 100, 30)
	d.Tell(panes.MarksMsg{Marks: []sessions.Mark{{Place: place, Note: "odd"}}}, panes.GoToMsg{Place: place})
	d.Shows("◆ n = 1,024", "odd", "cube")
}

func TestExpectReruns(t *testing.T) {
	_, d := drive(t, fitted(t, growth.Options{Only: "scan"}), 80, 20)
	var command string
	d.Rerun = func(request finding.Request) { command = request.CommandLine() }
	if d.Press("tn_log_n"); !strings.Contains(command, "--expect 'n log n' --only scan") {
		t.Errorf("reran %q", command)
	}
}

func TestAnySizeAndAnyFinding(t *testing.T) {
	whole, random := fitted(t, growth.Options{}), rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("j k h l G g v v V e E f enter esc n /n ctrl+d")
	for round := range 40 {
		f := *whole
		f.Children = nil
		for _, child := range whole.Children {
			damaged := *child
			if round%2 == 1 {
				damaged.Figures = panetest.Damage(child.Figures, random)
			}
			f.Children = append(f.Children, &damaged)
		}
		p, d := drive(t, &f, []int{1, 7, 61, 80, 200}[round%5], []int{1, 12, 20, 56}[random.IntN(4)])
		for range 25 {
			d.Press(words[random.IntN(len(words))])
			d.Fits()
			p.Selection()
			p.State()
		}
	}
}

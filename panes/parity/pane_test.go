package parity

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

// compared runs two sides in which mu is shifted and v has lost its correlation with u.
func compared(t *testing.T) (f *finding.Finding, source any) {
	t.Helper()
	t.Chdir(t.TempDir())
	random := rand.New(rand.NewPCG(1, 2))
	for side, name := range []string{"a.csv", "b.csv"} {
		var text strings.Builder
		text.WriteString("u,v,mu,tau,k,one\x1b[2J]\n")
		for range 3000 {
			u, rho := random.NormFloat64(), 0.6*float64(1-side)
			v := rho*u + math.Sqrt(1-rho*rho)*random.NormFloat64()
			fmt.Fprintf(&text, "%v,%v,%v,%v,%d,1\n", u, v, random.NormFloat64()+0.4*float64(side), math.Tan(random.Float64()*math.Pi/2), random.IntN(4))
		}
		if err := os.WriteFile(name, []byte(text.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	request, err := parity.NewRequest("a.csv", "b.csv", parity.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if f, err = parity.Run(t.Context(), request, engine.Env{Browse: func(s any) { source = s }}); err != nil {
		t.Fatal(err)
	}
	return f, source
}

func drive(t *testing.T, f *finding.Finding, width, height int) (*pane, *panetest.Driver) {
	t.Helper()
	p := New(panes.Setup{Context: t.Context(), Request: f.Request, Theme: theme.New(true, colorprofile.TrueColor), CanRerun: true}).(*pane)
	d := panetest.New(t, p, width, height)
	d.Tell(panes.FindingMsg{Finding: f})
	return p, d
}

func refigured(t *testing.T, f *finding.Finding, change func(*parity.Figures)) *finding.Finding {
	t.Helper()
	figures, err := finding.FiguresOf[parity.Figures](f)
	changed := *f
	if change(&figures); err != nil || changed.SetFigures(figures) != nil {
		t.Fatal("the figures don't survive JSON", err)
	}
	return &changed
}

func TestAnAlarmThatVerifyHasClearedSaysSo(t *testing.T) {
	f, _ := compared(t)
	_, d := drive(t, f, 160, 30)
	d.Lacks("backends")
	f.Verdict = finding.Pass
	_, d = drive(t, f, 160, 30)
	d.Shows("▶ ✗ mu", "The backends are not")
}

func TestViewsAndKeys(t *testing.T) {
	f, _ := compared(t)
	_, d := drive(t, f, 80, 20)
	d.Shows("▶ ✗ mu", "✓ tau", "sd higher in b", "Density", "Q-Q", "R-hat")
	d.Press("enter")
	d.Shows("Density", "Q-Q", "Traces")
	d.Press("v /tau")
	d.Shows("quantile: z", "robust: Δ", "moments: Δ", "▶ ✓ tau", "tails are so heavy")
	d.Press("esc g e")
	d.Shows("▶ ✗ u × v", "The rank correlation of u and v is 0.5")
	d.Press("e")
	d.Noticed("Nothing further")
	d.Press("E f")
	d.Shows("▶ ✗ mu", "1 of 1")
	d.Press("/tau")
	d.Noticed("Nothing that is failing or in doubt matches")
	d.Press("f f w g")
	d.Shows("▶ ✓ u ")
	d.Click("✓ k")
	d.Shows("▶ ✓ k", "Share of each value")
	d.Click("summary")
	d.Shows("a.csv", "robust: pass")
}

func TestMarksAndRestore(t *testing.T) {
	f, _ := compared(t)
	p, d := drive(t, f, 80, 20)
	d.Press("e")
	pair := p.Selection()
	d.Press("esc /tau")
	tau := p.Selection()
	if !strings.HasPrefix(tau.Text, "tau: pass.") || pair.Place.Label != "u × v" {
		t.Errorf("selections: %+v and %+v", tau, pair)
	}
	d.Press("v v w")

	_, other := drive(t, f, 80, 20)
	other.Tell(panes.RestoreMsg{State: p.State()}, panes.RestoreMsg{State: json.RawMessage(`{"view":"nowhere"}`)}, panes.FindingMsg{Finding: f})
	other.Shows("robust: Δ", "tau, 4 of 6")
	other.Press("f")
	other.Tell(panes.MarksMsg{Marks: []sessions.Mark{{Place: tau.Place, Note: "look here"}}}, panes.GoToMsg{Place: pair.Place})
	other.Shows("▶ ✗ u × v")
	other.Tell(panes.GoToMsg{Place: tau.Place})
	other.Shows("▶ ✓ tau ◆", "look here")
}

func TestJudgingAgain(t *testing.T) {
	f, _ := compared(t)
	_, d := drive(t, f, 80, 20)
	var asked []string
	d.Rerun = func(r finding.Request) { asked = append(asked, r.CommandLine()) }
	d.Press("c tmu=1")
	want := "ulpscope parity --contract robust a.csv b.csv; ulpscope parity --tolerance mu=1 a.csv b.csv"
	if got := strings.Join(asked, "; "); got != want {
		t.Errorf("asked for %s", got)
	}
}

func TestShapesThatWereNotStored(t *testing.T) {
	f, source := compared(t)
	_, d := drive(t, refigured(t, f, func(figures *parity.Figures) { figures.Shapes = nil }), 80, 20)
	d.Shows("Q-Q", "stored only")
	d.Tell(panes.SourceMsg{Source: source})
	d.TypeAhead("j /tau")
	d.Flush()
	d.Shows("Density of the log")
}

func TestEverySizeAndDamagedFigures(t *testing.T) {
	f, _ := compared(t)
	nan, inf := finding.Float(math.NaN()), finding.Float(math.Inf(1))
	damaged := refigured(t, f, func(figures *parity.Figures) {
		figures.Contract, figures.Correlations.Worst[0].First = "other", "nobody"
		figures.Parameters[0].A.Q50, figures.Parameters[1].B.Q95, figures.Parameters[2].A.Q05 = nan, inf, 1e300
		figures.Shapes[0].A = parity.Outline{Trace: []finding.Float{inf}, Chains: []int{-5, math.MaxInt}}
		figures.Shapes[1].At, figures.Shapes[2].Log = nil, true
	})
	for _, each := range []*finding.Finding{f, damaged, {}, {Figures: json.RawMessage(`{"parameters":3}`)}} {
		for _, size := range [][2]int{{1, 1}, {3, 14}, {30, 9}, {80, 20}, {200, 56}} {
			p, d := drive(t, each, size[0], size[1])
			for word := range strings.FieldsSeq("j j j j j enter k k k k k v G v enter v v j v f f e E n /u N") {
				d.Press(word)
				d.Fits()
				p.Selection()
			}
		}
	}
}

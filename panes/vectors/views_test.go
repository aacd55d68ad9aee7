package vectors

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
)

func TestOneFileOpensOnItsFailures(t *testing.T) {
	d := browse(t, oneFile(t), 100, 20)
	d.isAt(rowsView, "f32_add.tv", 120)
	d.Lacks("matrix")
	d.Shows("3 failing", "3F800000 33800000  3F800001 ....x  3F800000 ....x  1 ULP", "f32_add:120", "1 ULP too large")
	d.Press("e e")
	d.isAt(rowsView, "f32_add.tv", 700)
	d.Press("e")
	d.Noticed("No failure below.")
	if text := d.Selection().Text; text != "3F800000 3F800000 C0000000 00" {
		t.Errorf("y would copy %q", text)
	}
}

func TestFiltersByClassAndCause(t *testing.T) {
	d := browse(t, oneFile(t), 100, 20)
	seen := map[string]int{}
	for d.Press("f"); d.rows.filter.Failing; d.Press("f") {
		seen[describeFilter(d.rows.filter, d.file())] = len(d.rows.entries)
	}
	for _, name := range []string{"class: 1 ULP (1)", "class: flags only (1)", "class: sign (1)", "cause: rounding-mode"} {
		if seen[name] != 1 {
			t.Errorf("want one row under %q: %v", name, seen)
		}
	}
	d.Shows("all 1,000")
	d.Press("g e e k")
	d.isAt(rowsView, "f32_add.tv", 399)
	d.Press("F")
	d.Shows("cause: unexplained")
	d.Press("F F F f f f f")
	d.isAt(rowsView, "f32_add.tv", 399) // a filter doesn't lose the place
}

func TestEveryRowIsVisitedInOrder(t *testing.T) {
	d := browse(t, oneFile(t), 80, 12)
	d.Press("F g")
	for line := int64(1); line <= 300; line++ {
		d.isAt(rowsView, "f32_add.tv", line)
		d.Press("j")
	}
	d.Press("G")
	for line := int64(1000); line > 700; line -= int64(d.listHeight() - 1) {
		d.isAt(rowsView, "f32_add.tv", line)
		d.Press("pgup")
	}
}

func TestRowIsExplained(t *testing.T) {
	d := browse(t, oneFile(t), 100, 40)
	d.Press("enter")
	d.Shows("+1.00000000000000000000000 │ 1 × 2^0", "guard 1, sticky 0: 0.5 ULP", "✓ right", "✗ got", "are a tie", "─●─")
	if x, _ := d.Find("  ^"); !strings.Contains(d.Screen(), "0001\n"+strings.Repeat(" ", x+2)+"^") {
		t.Errorf("no caret under the last bit:\n%s", d.Screen())
	}
	d.Press("l")
	d.Shows("f32_add:400", "Flags missing: inexact. Raised wrongly: underflow.", "inexact    ✗ missing", "underflow  ✗ not due")
	if text := d.Selection().Text; !strings.Contains(text, "No underflow: The exact result is not tiny") {
		t.Errorf("y would copy %q", text)
	}
	d.Press("esc")
	d.Shows("class")
	d.isAt(rowsView, "f32_add.tv", 400)
}

func TestInvalidConversionShowsItsResultApartFromTheCandidates(t *testing.T) {
	d := browse(t, run(t, map[string]string{"f32_to_ui32.rmin.RISCV.tv": "BF000000 00000000 00\n"}), 100, 30)
	d.Press("enter")
	d.Shows("-1", "out of range", "result     00000000", "✓ right  ← got", "invalid    ✗ missing")
}

func TestMatrixLeadsToRowsAndBack(t *testing.T) {
	d := browse(t, folder(t), 100, 20)
	d.isAt(matrixView, "f32_add.tv", 120)
	d.Shows("near_even", "✗ 3/1,000", "✓ 50", "/400 (2)", "rounding-mode", noFileGlyph)
	d.Press("l j")
	d.isAt(matrixView, "f32_lt.tv", 0)
	d.Press("j")
	d.isAt(matrixView, "f64_mul.rmax.tv", 0) // the nearest to the column that l chose
	d.Press("h")
	d.isAt(matrixView, "b.f64_mul.tv", 0)
	d.Press("enter k enter")
	d.isAt(rowsView, "a.f64_mul.tv", 1)
	d.Press("esc j esc k")
	d.isAt(matrixView, "f32_lt.tv", 0)
	d.Press("f")
	d.Lacks("f32_lt")
	d.Press("/lt")
	d.isAt(matrixView, "f32_lt.tv", 0)
}

func TestNextFailureGoesOnToTheNextFile(t *testing.T) {
	d := browse(t, folder(t), 100, 20)
	d.Press("enter enter e e e")
	d.isAt(rowsView, "b.f64_mul.tv", 0)
	d.Shows("Explained by", "guard")
	d.Press("E")
	d.isAt(rowsView, "f32_add.tv", 700)
}

func TestDiagnosisAndSummary(t *testing.T) {
	d := browse(t, folder(t), 100, 30)
	d.Press("e v v")
	d.Shows("b.f64_mul.tv", "rounding-mode", "explained by", "1 ULP")
	d.Press("h")
	d.Shows("All 200 pass.", "could not have revealed", "tininess")
	d.Press("v")
	d.Shows("Causes", "f32_add.tv")
}

func TestSearchAndIDs(t *testing.T) {
	d := browse(t, folder(t), 100, 20)
	d.Press("enter /c0000000")
	d.isAt(rowsView, "f32_add.tv", 700)
	d.Press("/re:^3F800000_338 n")
	d.isAt(rowsView, "f32_add.tv", 400)
	d.Press("/zz")
	d.Noticed("No match")
	d.Press(":555")
	d.isAt(rowsView, "f32_add.tv", 555)
	d.Press(":5000")
	d.Noticed("lines 1 to 1,000")
	d.Tell(idMsg{"f64_mul", 77})
	d.Flush()
	d.isAt(rowsView, "b.f64_mul.tv", 77)
	d.Tell(idMsg{"f16_mul", 1})
	d.Flush()
	d.Noticed("no vectors for f16_mul")
}

func TestMouse(t *testing.T) {
	d := browse(t, folder(t), 100, 20)
	d.Click("(2)")
	d.Click("a.f64_mul.tv")
	d.isAt(matrixView, "a.f64_mul.tv", 0)
	d.Click("3/1,000")
	d.Click("3/1,000")
	d.Click(" 400 ")
	d.isAt(rowsView, "f32_add.tv", 400)
	d.Click(" 400 ")
	d.Shows("guard")
	d.Click("diagnosis")
	d.isAt(diagnosisView, "f32_add.tv", 0)
}

func TestStoredFindingShowsGapsAndMarks(t *testing.T) {
	c := oneFile(t)
	live := browse(t, c, 100, 24)
	live.Press(":425")
	selected := live.Selection()
	mark := sessions.Mark{Place: selected.Place, Evidence: selected.Evidence, Note: "looks \x1b[2J odd"}

	d := stored(t, c, mark)
	d.isAt(rowsView, "f32_add.tv", 120)
	d.Tell(panes.GoToMsg{Place: mark.Place})
	d.Flush()
	d.Shows("stored rows", "▶◆", `looks \x1b[2J odd`, "22 lines not stored", "272 lines not stored")
	d.Press(":375")
	d.Noticed("Line 375 is not stored")
	d.Press(":425")
	d.Tell(panes.SourceMsg{Source: c.source})
	d.Flush()
	d.isAt(rowsView, "f32_add.tv", 425)
	d.Lacks("stored")
}

func TestStateComesBack(t *testing.T) {
	c := folder(t)
	for _, keys := range []string{"f j", "e enter enter f j j j", "enter :555 j j", "enter :555 enter", "enter j enter", "e v v"} {
		left, resumed := browse(t, c, 100, 24), stored(t, c)
		left.Press(keys)
		resumed.Tell(panes.RestoreMsg{State: left.State()})
		resumed.Flush()
		resumed.Tell(panes.SourceMsg{Source: c.source})
		if resumed.Flush(); resumed.Screen() != left.Screen() {
			t.Errorf("after %q:\n%s\nresumed:\n%s", keys, left.Screen(), resumed.Screen())
		}
	}
	for _, damaged := range []string{`[]`, `{"view":"rows","file":99}`, `{"view":"rows","line":9223372036854775807,"y":-9,"explained":true,"failing":true,"class":"\u001b"}`} {
		d := stored(t, c)
		d.Tell(panes.RestoreMsg{State: json.RawMessage(damaged)})
		d.Flush()
		d.Fits()
	}
}

func TestNotRunAndPermittedCells(t *testing.T) {
	c := folder(t)
	figures, _ := finding.FiguresOf[testfloat.Figures](c.finding)
	figures.Target, figures.Rules = "vulkan", "Vulkan"
	for i := range figures.Files {
		f := &figures.Files[i]
		if f.Permitted = f.Failed; f.Function == "f32_lt" {
			f.Cases, f.NotRun, f.NotRunReason = 0, 50, "it has no such instruction"
		}
	}
	if err := c.finding.SetFigures(figures); err != nil {
		t.Fatal(err)
	}
	d := stored(t, c)
	d.Shows("≈ 3/1,000", "– not run", "Within Vulkan's rules: 3.", "on vulkan")
	d.Tell(panes.SizeMsg{Width: 38, Height: 24})
	d.Shows("≈ 3 ", "✓ 50") // the counts outlast the words
	d.Press("j enter")
	d.Shows("Not run: it has no such")
}

func TestAuditOpens(t *testing.T) {
	request, err := testfloat.NewAuditRequest(testfloat.AuditOptions{On: "soft", Count: 500})
	c := check{request: request}
	if err == nil {
		c.finding, err = testfloat.Audit(t.Context(), request, engine.Env{Browse: func(s any) { c.source = s.(*testfloat.Source) }})
	}
	if err != nil {
		t.Fatal(err)
	}
	d := browse(t, c, 100, 24)
	d.Shows("ui32_to_f16", "odd", "✓ 500")
	d.Press("enter j enter")
	d.Shows("ui32_to_f16:2", "are right")
	d.Press("v v")
	d.Shows("Device")
	stored(t, c).Shows("ui32_to_f16", "✓ 500")
}

func TestShortForms(t *testing.T) {
	for want, got := range map[string]string{
		"999": shortCount(999), "1k": shortCount(1099), "46k": shortCount(46_464), "6.1M": shortCount(6_133_248),
		"-1.23…e-30": shorten("-1.23456789…e-30", 10), "1.2345…e11": shorten("123456789012", 10), "0.0001234…": shorten("0.00012345678", 10),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAVerdictIsNeverCutInAWord(t *testing.T) {
	const verdict = "The result is 1 ULP too large: the other candidate, as under max. Flags missing: inexact."
	for width, want := range map[int]string{
		90: verdict, 77: "The result is 1 ULP too large. Flags missing: inexact.", 40: "The result is 1 ULP too large. Flags…",
	} {
		if got := abridgeProse(verdict, width); got != want {
			t.Errorf("in %d columns: %q", width, got)
		}
	}
}

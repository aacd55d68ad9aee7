package diff

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// comparison is a real run of the engine.
type comparison struct {
	inputs  *input.Set
	request finding.Request
	source  *numdiff.Source
	finding *finding.Finding
}

func compare(t testing.TB, a, b string, options numdiff.Options) comparison {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"gnu.log": a, "intel.log": b} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	request, err := numdiff.NewRequest("gnu.log", "intel.log", options)
	if err != nil {
		t.Fatal(err)
	}
	request.Dir = dir
	inputs := input.NewSet(input.Options{Dir: dir, Keep: true})
	t.Cleanup(func() { _ = inputs.Close() })
	return run(t, inputs, request)
}

func run(t testing.TB, inputs *input.Set, request finding.Request) comparison {
	t.Helper()
	c := comparison{inputs: inputs, request: request}
	var err error
	c.finding, err = numdiff.Run(t.Context(), request, engine.Env{Inputs: inputs, Browse: func(s any) { c.source = s.(*numdiff.Source) }})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func rel(limit string) numdiff.Options {
	return numdiff.Options{Tolerance: numdiff.Tolerance{Rel: limit}}
}

// thermo is a table of 1,000 lines. Under rel 1e-6, Temp is tolerated on every
// fiftieth line, Press fails on lines 120 and 700, and so does Energy on line 700.
func thermo() (a, b string) {
	var sides [2]strings.Builder
	for side := range sides {
		sides[side].WriteString("Step Temp Press Energy\n")
		for line := 2; line <= 1000; line++ {
			temp, press, energy := 3+float64(line)/1000, 100+float64(line), -float64(line)/8
			if side == 1 && line%50 == 0 {
				temp += 1e-7
			}
			if side == 1 && (line == 120 || line == 700) {
				press += float64(line) / 1000
			}
			if side == 1 && line == 700 {
				energy -= 10
			}
			fmt.Fprintf(&sides[side], "%4d %.7f %8.3f %9.4f\n", line*10, temp, press, energy)
		}
	}
	return sides[0].String(), sides[1].String()
}

func compareThermo(t testing.TB) comparison {
	a, b := thermo()
	return compare(t, a, b, rel("1e-6"))
}

// driver stands in for the workbench. It runs the pane's commands only when told to.
type driver struct {
	t testing.TB
	*pane
	comparison comparison
	pending    []tea.Cmd
	notice     string
}

func newDriver(t testing.TB, c comparison, width, height int) *driver {
	setup := panes.Setup{Context: t.Context(), Request: c.request, Theme: theme.New(true, colorprofile.TrueColor), CanRerun: true}
	d := &driver{t: t, pane: New(setup).(*pane), comparison: c}
	d.tell(panes.SizeMsg{Width: width, Height: height})
	return d
}

// browse opens a pane on a finished run.
func browse(t testing.TB, c comparison, width, height int) *driver {
	d := newDriver(t, c, width, height)
	d.deliver(c)
	d.flush()
	return d
}

func (d *driver) deliver(c comparison) {
	d.comparison = c
	d.tell(panes.StartMsg{Request: c.request}, panes.SourceMsg{Source: c.source}, panes.FindingMsg{Finding: c.finding})
}

func (d *driver) tell(msgs ...tea.Msg) {
	for _, msg := range msgs {
		if cmd := d.Update(msg); cmd != nil {
			d.pending = append(d.pending, cmd)
		}
	}
}

// answer runs one pending command.
func (d *driver) answer(index int) {
	cmd := d.pending[index]
	d.pending = append(d.pending[:index], d.pending[index+1:]...)
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		d.pending = append(d.pending, msg...)
	case panes.NoticeMsg:
		d.notice = msg.Text
	case panes.RerunMsg:
		d.deliver(run(d.t, d.comparison.inputs, msg.Request))
	default:
		d.tell(msg)
	}
}

func (d *driver) flush() {
	d.t.Helper()
	for steps := 0; len(d.pending) > 0; steps++ {
		if steps > 5000 {
			d.t.Fatal("the pane never stops reading")
		}
		d.answer(0)
	}
}

// typeAhead sends keys without waiting for any answer. A word such as "/text"
// is a key and the answer to its prompt, with _ for a blank.
func (d *driver) typeAhead(words string) {
	d.t.Helper()
	for word := range strings.FieldsSeq(words) {
		prompt, ok := d.Prompt(press(word[:1]))
		if !ok {
			d.tell(press(word))
			continue
		}
		msg, err := prompt.Submit(strings.ReplaceAll(word[1:], "_", " "))
		if err != nil {
			d.notice = err.Error()
		} else if msg != nil {
			d.tell(msg)
		}
	}
}

// press sends keys, each after the answers to the last.
func (d *driver) press(words string) {
	d.t.Helper()
	for word := range strings.FieldsSeq(words) {
		d.notice = ""
		d.typeAhead(word)
		d.flush()
	}
}

func press(name string) tea.KeyPressMsg {
	named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown}
	if code, ok := named[name]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
	}
	return tea.KeyPressMsg{Code: rune(name[0]), Text: name}
}

// screen starts with the rule, which is line -1.
func (d *driver) screen() string { return ansi.Strip(d.Rule(d.width) + "\n" + d.View()) }

func (d *driver) shows(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		if !strings.Contains(d.screen(), text) {
			d.t.Fatalf("the screen lacks %q:\n%s", text, d.screen())
		}
	}
}

func (d *driver) lacks(text string) {
	d.t.Helper()
	if strings.Contains(d.screen(), text) {
		d.t.Fatalf("the screen has %q:\n%s", text, d.screen())
	}
}

func (d *driver) isAt(line int64, label string) {
	d.t.Helper()
	if place := d.Selection().Place; place.Line != line || label != "" && place.Label != label {
		d.t.Fatalf("the cursor is at %+v, want %q on line %d:\n%s", place, label, line, d.screen())
	}
}

func (d *driver) noticed(text string) {
	d.t.Helper()
	if !strings.Contains(d.notice, text) {
		d.t.Fatalf("the notice is %q, want %q in it", d.notice, text)
	}
}

// find is the column and the line of the screen at which text first appears.
func (d *driver) find(text string) (x, y int) {
	d.t.Helper()
	d.shows(text)
	before, _, _ := strings.Cut(d.screen(), text)
	return ansi.StringWidth(before[strings.LastIndex(before, "\n")+1:]), strings.Count(before, "\n") - 1
}

func (d *driver) click(text string) {
	d.t.Helper()
	x, y := d.find(text)
	d.tell(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
	d.flush()
}

// fits checks that the view has its size, and nothing in it but text and styles.
func (d *driver) fits() {
	d.t.Helper()
	lines := strings.Split(d.View(), "\n")
	if len(lines) != d.height {
		d.t.Fatalf("%d lines in a height of %d:\n%s", len(lines), d.height, d.screen())
	}
	for _, line := range append(lines, d.Rule(d.width)) {
		if text := styles.ReplaceAllString(line, ""); ansi.StringWidth(line) > d.width || finding.Visible(text) != text {
			d.t.Fatalf("in a width of %d: %q", d.width, line)
		}
	}
}

var styles = regexp.MustCompile("\x1b\\[[0-9;:]*m")

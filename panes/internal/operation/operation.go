// Package operation draws what a probe finds, wherever it is shown: the gaps
// between two states, and the first operation that differs.
package operation

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// Name is an operation and its place in a few words: "log on line 34 of regime.stan".
func Name(op *probe.Operation) string {
	name := op.A.Op
	if op.B.Op != name {
		name += " against " + op.B.Op
	}
	return fmt.Sprintf("%s on line %d of %s", name, op.Line, filepath.Base(op.File))
}

// Bits is the two results, for the bit inspector.
func Bits(op *probe.Operation) bits.Subject { return Pair(Name(op), op.A.Value, op.B.Value) }

// Pair is two float64 results, for the bit inspector.
func Pair(title string, a, b finding.Float) bits.Subject {
	return bits.Subject{Title: title, Values: []string{page.Exact(a), page.Exact(b)}, Format: "f64", Computed: true}
}

// Text is an operation for copying.
func Text(op *probe.Operation) string {
	return fmt.Sprintf("%s:%d:%d: %s\na: %v\nb: %v\n%s", op.File, op.Line, op.Column, strings.TrimSpace(op.Source), op.A, op.B, op.Difference)
}

// Quote is an operation for a mark.
func Quote(op *probe.Operation) finding.Excerpt {
	return finding.Excerpt{Title: Name(op), Rows: []finding.ExcerptRow{{
		Lines:  []finding.Line{{Number: int64(op.Line), Text: op.Source}},
		Remark: fmt.Sprintf("a: %v; b: %v", op.A, op.B),
	}}}
}

// Lines draws an operation: its line in the model, and then operands and results under the backends' names.
func Lines(pens *styled.Pens, op *probe.Operation, backends [2]string, width int) []styled.Line {
	where := Name(op)
	if op.Adjoint {
		where += ", in its gradient"
	}
	if op.Elements > 1 {
		where += fmt.Sprintf(", element %s of %s", finding.Count(int64(op.Element)), finding.Count(int64(op.Elements)))
	}
	lines := append(styled.Wrap(styled.Plain, where, width), source(pens, op, width)...)
	return append(lines, results(pens, op, backends, width)...)
}

// source quotes the model's line with a caret under the operation, shifted so that the caret is in sight.
func source(pens *styled.Pens, op *probe.Operation, width int) []styled.Line {
	text := strings.TrimLeft(op.Source, " \t")
	if text == "" {
		return nil
	}
	gutter := styled.Text(pens.Muted, strconv.Itoa(op.Line)).Right(5).Add(pens.Rule, " │ ")
	before := []rune(text)
	before = before[:min(max(op.Column-1-(utf8.RuneCountInString(op.Source)-len(before)), 0), len(before))]
	caret, room := styled.Width(finding.Visible(string(before))), width-gutter.Width()
	line := styled.Text(pens.Strong, text)
	if shift := caret - room/2; line.Width() > room && shift > 0 {
		line, caret = styled.Text(pens.Muted, "…").Join(line.Slice(shift+1, line.Width())), caret-shift
	}
	return []styled.Line{
		gutter.Join(line.Cut(room)),
		styled.Line{}.Space(gutter.Width()-2).Add(pens.Rule, "│ ").Space(caret).Add(pens.Key, "^"),
	}
}

func results(pens *styled.Pens, op *probe.Operation, backends [2]string, width int) []styled.Line {
	sides := [2]probe.Result{op.A, op.B}
	row := func(label string, cell func(probe.Result) string) []string {
		return []string{label, cell(op.A), cell(op.B)}
	}
	rows := [][]string{row("operation", describe)}
	operands := max(len(op.A.Operands), len(op.B.Operands))
	for i := range operands {
		label := "operand"
		if operands > 1 {
			label += " " + strconv.Itoa(i+1)
		}
		rows = append(rows, row(label, func(r probe.Result) string {
			if i >= len(r.Operands) {
				return ""
			}
			return page.Exact(r.Operands[i])
		}))
	}
	rows = append(rows, row("result", func(r probe.Result) string { return page.Exact(r.Value) }), []string{"difference", op.Difference})
	table := list.NewTable([]list.Column{{}, {Name: "a " + backends[0], Elastic: true}, {Name: "b " + backends[1], Elastic: true}}, rows)
	table.Paint = func(row, column int, text string, _ int) styled.Line {
		switch {
		case column == 0:
			return styled.Text(pens.Muted, text)
		case row == len(rows)-2:
			return page.Differing(pens.FailingDigits, text, page.Exact(sides[2-column].Value))
		}
		return styled.Text(styled.Plain, text)
	}
	return table.Lines(pens, width)
}

func describe(r probe.Result) string {
	text := r.Op
	if r.Terms > 0 {
		text += " of " + finding.Plural(int64(r.Terms), "term")
	}
	if r.Float32 {
		text += " in float32"
	}
	if r.FromDevice {
		text += ", on the device"
	}
	return text
}

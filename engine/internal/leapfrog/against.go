package leapfrog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/model"
)

// fewestDigits is what a trace must print for agreement to show much.
const fewestDigits = 6

// Against replays a trace on a backend. The backend is side a, and the trace side b.
func Against(ctx context.Context, side *model.Side, t *Trace) (*finding.Finding, error) {
	result, err := replay(ctx, side, t)
	last := len(t.Rows) - 1
	if err != nil || result.Verdict == finding.Pass || !t.unended || last == 0 {
		return result, err
	}
	whole := *t
	whole.Rows = t.Rows[:last]
	before, err := replay(ctx, side, &whole)
	if err != nil || before.Verdict != finding.Pass {
		return result, err
	}
	before.Evidence.Notes = append(before.Evidence.Notes, "With that line: "+result.Headline)
	before.Verdict, before.Headline = finding.Inconclusive, fmt.Sprintf("%s may be cut off: its last line, %s, has no end and doesn't agree. All before it does.",
		t.Name, finding.Count(int64(t.Rows[last].Line)))
	return before, nil
}

func replay(ctx context.Context, side *model.Side, t *Trace) (_ *finding.Finding, err error) {
	reference, err := side.Open(ctx, 1)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, reference.Close()) }()
	e, err := newExaminer(ctx, side, reference, t)
	if err != nil {
		return nil, err
	}
	e.letter = "b"
	start := &t.Rows[0]
	want, err := evaluate(ctx, reference, start.Position)
	if err != nil {
		return nil, err
	}
	f := &Figures{
		Names: e.names, At: Floats(start.Position), A: describe(side, reference, resultsOf(&want)),
		B: Side{Backend: t.Name, LogP: finding.Float(start.LogDensity), Gradient: Floats(start.Gradient)}, Step: *e.gaps(),
	}
	if stepped := e.stepped(); len(stepped) > 0 {
		f.Steps, f.StepSize = len(stepped), finding.Float(t.Rows[stepped[0]].StepSize)
	}
	if f.Explanations, err = e.explain(); err != nil {
		return nil, err
	}
	if f.Steps == 0 {
		f.Explanations = slices.DeleteFunc(f.Explanations, func(x Explanation) bool { return x.Cause == Rounding })
	}
	f.Identical = f.Steps > 0 && !f.Step.Differ() && len(f.Explanations) == 0
	if err := f.addSlopes(ctx, side, start.Position, want.Gradient, start.Gradient); err != nil {
		return nil, err
	}
	result := &finding.Finding{Device: f.A.Device}
	result.Verdict, result.Headline = f.judgeTrace(t)
	if skipped := len(t.Rows) - len(e.usable); skipped > 0 {
		result.Evidence.Notes = append(result.Evidence.Notes, finding.Plural(int64(skipped), "row")+" had no finite position or log density to compare.")
	}
	if len(t.ignored) > 0 {
		result.Evidence.Notes = append(result.Evidence.Notes, "These columns were not used: "+listed(t.ignored, 8)+".")
	}
	f.addEvidence(result, "At the worst of all steps, each taken from the trace's state before")
	if f.Cause == Unexplained {
		result.Evidence.Notes = append(result.Evidence.Notes, "Check that the data are the same, and that q has, in this order, the model's "+Parameters(e.names)+".")
	}
	return result, result.SetFigures(f)
}

func (f *Figures) judgeTrace(t *Trace) (finding.Verdict, string) {
	steps := finding.Plural(int64(f.Steps), "leapfrog step")
	switch {
	case len(f.Explanations) > 0 && f.Explanations[0].Verdict == finding.Fail:
		return finding.Fail, f.Explanations[0].Text
	case f.Steps == 0:
		return finding.Inconclusive, t.Name + " has no leapfrog step between two finite states, so there was none to replay."
	case f.Identical:
		return finding.Pass, fmt.Sprintf("%s has the bits of %s in %s.", t.Name, f.A.Backend, steps)
	case t.digits < fewestDigits:
		text := fmt.Sprintf("%s agrees with %s as far as its %s can show; print 17.", t.Name, f.A.Backend, finding.Plural(int64(t.digits), "digit"))
		if f.Cause == Rounding {
			f.Explanations[0].Text = text
		}
		return finding.Inconclusive, text
	case f.Cause == Precision:
		return finding.Inconclusive, f.Explanations[0].Text + " Whether that matters is for parity to say, from its draws."
	case f.Cause == Offset:
		return finding.Pass, f.Explanations[0].Text + " All else agrees to within rounding."
	}
	rounding := "rounding"
	if max(t.printed.relative, t.printed.absolute) > float64Noise {
		rounding = "the digits that it prints"
	}
	f.Explanations[0].Text = fmt.Sprintf("%s agrees with %s in %s, to within %s.", t.Name, f.A.Backend, steps, rounding)
	return finding.Pass, f.Explanations[0].Text
}

// WriteTrace runs a course and writes it to a new file, whose name starts from dir.
func WriteTrace(ctx context.Context, side *model.Side, c Course, dir, name string) (*finding.Finding, error) {
	l, err := launchOf(ctx, side, c, 1)
	if err != nil {
		return nil, err
	}
	b, err := side.Open(ctx, 1)
	if err != nil {
		return nil, err
	}
	rows, err := l.run(ctx, b)
	if err = cmp.Or(err, b.Close()); err != nil {
		return nil, err
	}
	result, err := Against(ctx, side, &Trace{Name: name, Rows: rows, digits: allDigits})
	if err != nil {
		return nil, err
	}
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(dir, name)
	}
	if err := create(path, formatTrace(side.Model.UnconstrainedNames, rows)); errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s exists, and a trace overwrites nothing; give --write-trace another name", name)
	} else if err != nil {
		return nil, fmt.Errorf("can't write the trace: %w", err)
	}
	if result.Verdict == finding.Pass {
		result.Headline = fmt.Sprintf("Wrote %s of %v to %s. Replay a trace with --against.", finding.Plural(int64(len(rows)-1), "leapfrog step"), side, name)
	}
	return result, nil
}

func create(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return cmp.Or(err, file.Close())
}

func formatTrace(names []string, rows []Row) []byte {
	text := fmt.Appendf(nil, "# A leapfrog trace, in %s\nstep,eps,logp", Parameters(names))
	for _, vector := range vectorNames {
		for i := range names {
			text = fmt.Appendf(text, ",%s.%d", vector, i+1)
		}
	}
	for _, row := range rows {
		text = fmt.Appendf(text, "\n%d,%s,%s", row.Step, exact(row.StepSize), exact(row.LogDensity))
		for _, vector := range row.vectors() {
			for _, x := range vector {
				text = strconv.AppendFloat(append(text, ','), x, 'g', -1, 64)
			}
		}
	}
	return append(text, '\n')
}

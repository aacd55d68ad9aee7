package testfloat

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/vk/vktest"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// madeUpUnit is an f32 unit with two rounding modes, and whatever habit a test gives it.
type madeUpUnit struct {
	target.Target
	compute func(spec vector.Spec, v *vector.Vector)
	noFlags bool
	err     error
}

func (u madeUpUnit) Info() target.Info {
	return target.Info{Name: "unit", Device: "a unit", NoFlags: u.noFlags}
}

func (u madeUpUnit) CanRun(spec vector.Spec) error {
	f := spec.Function
	switch {
	case f.Operand != softfloat.F32 || f.Op == softfloat.Convert && f.Result != softfloat.I32:
		return target.Unsupported("f32 only")
	case spec.Mode.Rounding != softfloat.NearEven && spec.Mode.Rounding != softfloat.Max:
		return target.Unsupported("two modes only")
	}
	return nil
}

func (u madeUpUnit) Run(_ context.Context, spec vector.Spec, vectors []vector.Vector) error {
	if u.err != nil {
		return u.err
	}
	for i := range vectors {
		u.compute(spec, &vectors[i])
	}
	return nil
}

func computeRightly(spec vector.Spec, v *vector.Vector) {
	v.Result, v.Flags = spec.Function.Eval(spec.Mode, v.Operands[0], v.Operands[1], v.Operands[2])
}

func zeroIfSubnormal(t softfloat.Type, x softfloat.Bits) softfloat.Bits {
	if t.Class(x) == ieee.Subnormal {
		return t.Zero(t.Negative(x))
	}
	return x
}

func computeFlushing(spec vector.Spec, v *vector.Vector) {
	computeRightly(spec, v)
	if flushed := zeroIfSubnormal(spec.Function.Result, v.Result); flushed != v.Result {
		v.Result, v.Flags = flushed, v.Flags|softfloat.Underflow|softfloat.Inexact
	}
}

func zeroingOperands(compute func(vector.Spec, *vector.Vector)) func(vector.Spec, *vector.Vector) {
	return func(spec vector.Spec, v *vector.Vector) {
		zeroed := *v
		for i, x := range v.Operands {
			zeroed.Operands[i] = zeroIfSubnormal(softfloat.F32, x)
		}
		compute(spec, &zeroed)
		v.Result, v.Flags = zeroed.Result, zeroed.Flags
	}
}

func computeUnfused(spec vector.Spec, v *vector.Vector) {
	computeRightly(spec, v)
	if mul, add := spec.Function, spec.Function; spec.Function.Op == softfloat.MulAdd {
		mul.Op, add.Op = softfloat.Mul, softfloat.Add
		product, flags := mul.Eval(spec.Mode, v.Operands[0], v.Operands[1], softfloat.Bits{})
		v.Result, v.Flags = add.Eval(spec.Mode, product, v.Operands[2], softfloat.Bits{})
		v.Flags |= flags
	}
}

func auditOf(t *testing.T, unit madeUpUnit) AuditFigures {
	t.Helper()
	figures, err := (&auditor{on: unit, count: minAuditCount, seed: 1}).run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return figures
}

func TestAuditFindsEachHabitAndNoOther(t *testing.T) {
	right := auditOf(t, madeUpUnit{compute: computeRightly}).Formats[0]
	if want := (FormatProfile{
		Format: "f32", Correct: right.Correct, Incorrect: []string{}, Roundings: []string{"near_even", "max"}, MulAdd: "fused",
		Subnormals: "kept", Tininess: "either", NaNs: "8086-SSE", InvalidInts: "8086-SSE", Flags: "right",
	}); !reflect.DeepEqual(right, want) || len(right.Correct) != 15 {
		t.Fatalf("got %+v", right)
	}
	misrounds := func(p *FormatProfile, name string) {
		p.Correct, p.Incorrect = slices.DeleteFunc(slices.Clone(p.Correct), func(s string) bool { return s == name }), []string{name}
	}
	for _, c := range []struct {
		name   string
		unit   madeUpUnit
		cause  string
		change func(p *FormatProfile)
	}{
		{"ARM", madeUpUnit{compute: func(spec vector.Spec, v *vector.Vector) {
			spec.Mode.Tininess, spec.Mode.Convention = softfloat.BeforeRounding, softfloat.ARM
			computeRightly(spec, v)
		}}, "", func(p *FormatProfile) { p.Tininess, p.NaNs, p.InvalidInts = "before", "ARM-VFPv2", "ARM-VFPv2" }},
		{"RISC-V", madeUpUnit{compute: func(spec vector.Spec, v *vector.Vector) {
			spec.Mode.Tininess, spec.Mode.Convention = softfloat.AfterRounding, softfloat.RISCV
			computeRightly(spec, v)
		}}, "", func(p *FormatProfile) { p.Tininess, p.NaNs, p.InvalidInts = "after", "RISCV", "RISCV" }},
		{"a NaN of its own", madeUpUnit{compute: func(spec vector.Spec, v *vector.Vector) {
			if computeRightly(spec, v); spec.Function.Result.IsNaN(v.Result) {
				v.Result.Lo = 0x7FFFFFFF
			}
		}}, "", func(p *FormatProfile) { p.NaNs = "other" }},
		{"flushes results", madeUpUnit{compute: computeFlushing}, "flush-to-zero", func(p *FormatProfile) { p.Subnormals = "results flushed" }},
		{"flushes operands", madeUpUnit{compute: zeroingOperands(computeRightly)}, "denormals-are-zero", func(p *FormatProfile) { p.Subnormals = "operands flushed" }},
		{"flushes both, with no flags", madeUpUnit{compute: zeroingOperands(computeFlushing), noFlags: true}, "flush-to-zero", func(p *FormatProfile) {
			p.Subnormals, p.Tininess, p.Flags = "flushed", "", "none"
		}},
		{"unfused", madeUpUnit{compute: computeUnfused, noFlags: true}, "unfused", func(p *FormatProfile) {
			misrounds(p, "f32_mulAdd")
			p.MulAdd, p.Tininess, p.Flags = "unfused", "", "none"
		}},
		{"truncates quotients", madeUpUnit{compute: func(spec vector.Spec, v *vector.Vector) {
			if spec.Function.Op == softfloat.Div {
				spec.Mode.Rounding = softfloat.MinMag
			}
			computeRightly(spec, v)
		}}, "rounding-mode", func(p *FormatProfile) { misrounds(p, "f32_div") }},
		{"always truncates", madeUpUnit{compute: func(spec vector.Spec, v *vector.Vector) {
			spec.Mode.Rounding = softfloat.MinMag
			computeRightly(spec, v)
		}}, "rounding-mode", func(p *FormatProfile) {
			p.Incorrect = []string{"f32_to_i32", "f32_roundToInt", "f32_add", "f32_sub", "f32_mul", "f32_mulAdd", "f32_div", "f32_sqrt"}
			p.Correct = slices.DeleteFunc(slices.Clone(p.Correct), func(s string) bool { return slices.Contains(p.Incorrect, s) })
			p.Roundings, p.IgnoredRoundings, p.Tininess = []string{}, p.Roundings, ""
		}},
		{"saturates", madeUpUnit{compute: func(spec vector.Spec, v *vector.Vector) {
			if computeRightly(spec, v); spec.Function.Op == softfloat.Add && softfloat.F32.Class(v.Result) == ieee.Infinite && v.Flags&softfloat.Overflow != 0 {
				v.Result.Lo--
			}
		}}, Unexplained, func(p *FormatProfile) { misrounds(p, "f32_add") }},
		{"never underflows", madeUpUnit{compute: func(spec vector.Spec, v *vector.Vector) {
			computeRightly(spec, v)
			v.Flags &^= softfloat.Underflow
		}}, "missing-flag", func(p *FormatProfile) { p.Flags, p.Tininess = "wrong: underflow", "" }},
		{"x86's FMA", madeUpUnit{compute: func(spec vector.Spec, v *vector.Vector) {
			computeRightly(spec, v)
			if x := v.Operands; softfloat.F32.Class(x[2]) == ieee.QuietNaN && target.ZeroTimesInfinity(softfloat.F32, x[0], x[1]) {
				v.Result, v.Flags = x[2], 0
			}
		}}, "", func(*FormatProfile) {}},
		{"never overflows", madeUpUnit{compute: func(spec vector.Spec, v *vector.Vector) {
			computeRightly(spec, v)
			v.Flags &^= softfloat.Overflow
		}}, "missing-flag", func(p *FormatProfile) { p.Flags = "wrong: overflow" }},
	} {
		t.Run(c.name, func(t *testing.T) {
			figures, want := auditOf(t, c.unit), right
			c.change(&want)
			if !reflect.DeepEqual(figures.Formats, []FormatProfile{want}) {
				t.Errorf("got  %+v\nwant %+v", figures.Formats, want)
			}
			named := slices.ContainsFunc(figures.evidence("", false).Facts, func(f finding.Fact) bool { return f.Label == c.cause })
			if passed := figures.verdict() == finding.Pass; passed != (c.cause == "") || !passed && !named {
				t.Errorf("%s %+v, want the cause %q", figures.summary(), figures.evidence("", false).Facts, c.cause)
			}
		})
	}
}

// lenientUnit has rules of its own, which allow anything of a mulAdd.
type lenientUnit struct{ madeUpUnit }

func (lenientUnit) Rules() string { return "Acme" }

func (lenientUnit) Permits(spec vector.Spec, _ vector.Vector) bool {
	return spec.Function.Op == softfloat.MulAdd
}

func TestAuditHeadlineNamesEachCauseAndMarksBreaches(t *testing.T) {
	unit := lenientUnit{madeUpUnit{compute: func(spec vector.Spec, v *vector.Vector) {
		if computeUnfused(spec, v); spec.Function.Op == softfloat.Div {
			v.Flags &^= softfloat.DivideByZero
		}
	}}}
	figures, err := (&auditor{on: unit, count: minAuditCount, seed: 1}).run(t.Context())
	if want := "Acme's rules): divide-by-zero never raised in f32_div (against the rules); mulAdd is unfused in f32."; err != nil || !strings.HasSuffix(figures.summary(), want) {
		t.Error(figures.summary(), err)
	}
}

func TestAuditSaysWhatWasNotRun(t *testing.T) {
	figures := auditOf(t, madeUpUnit{compute: computeRightly})
	if got, want := figures.notRun(), "f16, bf16, f64, extF80, f128; 7 functions; 8 in part"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if figures.Cases+figures.NotRun != int64(len(figures.Files))*minAuditCount || len(figures.notRunTable().Rows) != 2 {
		t.Errorf("%+v in %d files, for %v", figures.Counts, len(figures.Files), figures.notRunTable().Rows)
	}

	figures = auditOf(t, madeUpUnit{err: target.Unsupported("switched off")})
	if figures.verdict() != finding.Inconclusive || !strings.HasPrefix(figures.summary(), "No vector could run") {
		t.Errorf("%s: %s", figures.verdict(), figures.summary())
	}
}

func TestAuditStopsAtTrouble(t *testing.T) {
	lost := errors.New("device lost")
	for _, noFlags := range []bool{false, true} {
		if _, err := (&auditor{on: madeUpUnit{err: lost, noFlags: noFlags}, count: minAuditCount}).run(t.Context()); !errors.Is(err, lost) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAuditOfSoftFloatRunsEverything(t *testing.T) {
	request, err := NewAuditRequest(AuditOptions{On: "soft", Count: minAuditCount})
	if err != nil {
		t.Fatal(err)
	}
	var last engine.Progress
	f, err := Audit(t.Context(), request, engine.Env{Progress: func(p engine.Progress) { last = p }})
	if err != nil {
		t.Fatal(err)
	}
	figures, err := finding.FiguresOf[AuditFigures](f)
	if err != nil || f.Verdict != finding.Pass || figures.NotRun != 0 || figures.functionsRun() != 131 || last.Done != last.Total || last.Done == 0 {
		t.Fatalf("%s %v, at %+v", f.Headline, err, last)
	}
	for _, p := range figures.Formats {
		if p.Subnormals != "kept" || p.Tininess != "either" || !strings.HasPrefix(p.NaNs, "8086-SSE") || len(p.Roundings) != 6 {
			t.Errorf("%+v", p)
		}
	}
}

func TestAuditRowsAreThoseThatWereChecked(t *testing.T) {
	var source *Source
	a := &auditor{on: madeUpUnit{compute: computeFlushing}, count: minAuditCount, seed: 7}
	a.env.Browse = func(s any) { source = s.(*Source) }
	figures, err := a.run(t.Context())
	if err != nil || len(source.Files()) != len(figures.Files) || figures.Failed == 0 {
		t.Fatal(err, figures.Counts)
	}
	for i, file := range figures.Files {
		all, err := source.Rows(t.Context(), Query{File: i, Limit: minAuditCount})
		failing := slices.DeleteFunc(slices.Clone(all), func(r Row) bool { return !r.Failed() })
		if err != nil || int64(len(all)) != file.Cases || int64(len(failing)) != file.Failed {
			t.Fatalf("%s: %d rows, %d failing (%v), want %+v", file.Spec, len(all), len(failing), err, file.Counts)
		}
		if file.Failed > 0 && (failing[0].failure() != file.Failures[0] || failing[0].Input != i) {
			t.Errorf("%s: got %+v, want %+v", file.Spec, failing[0].failure(), file.Failures[0])
		}
	}
}

func TestAuditOfTheWorstTargetFitsTheScreen(t *testing.T) {
	var figures AuditFigures
	for _, format := range auditFormats() {
		figures.Formats = append(figures.Formats, FormatProfile{
			Format: format.String(), Correct: make([]string, 12), Incorrect: slices.Repeat([]string{"f32_to_ui64"}, 12),
			Roundings: []string{"near_maxMag"}, MulAdd: "rounded twice", Subnormals: "operands flushed", Tininess: "mixed",
			NaNs: "mostly RISCV", InvalidInts: "other", Flags: "wrong: divide-by-zero",
		})
		figures.Files = append(figures.Files, File{Function: "f32_add", Cause: new("fault-of-" + format.String()), Counts: Counts{Failed: 1}})
	}
	e := figures.evidence("", false)
	if width, lines := printedWidth(e.Tables[0]), len(e.Tables[0].Rows)+len(e.Facts[1:]); width > auditWidth || lines > auditLines {
		t.Errorf("%d columns and %d lines: %+v", width, lines, e)
	}
}

// Drivers differ, so the right answers come from asking this one two plain questions.
func TestAuditOfVulkanAgreesWithTheDriver(t *testing.T) {
	vktest.Open(t)
	on, err := Options{On: "vulkan"}.openTarget(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer on.Close() //nolint:errcheck // only results were read
	givesZero := func(op softfloat.Op, a, b, c uint64) bool {
		v := []vector.Vector{{Operands: [3]softfloat.Bits{{Lo: a}, {Lo: b}, {Lo: c}}}}
		if err := on.Run(t.Context(), vector.Spec{Function: softfloat.Function{Op: op, Operand: softfloat.F32, Result: softfloat.F32}}, v); err != nil {
			t.Fatal(err)
		}
		return v[0].Result.Lo == 0
	}
	unfused := givesZero(softfloat.MulAdd, 0x3F800001, 0x3F800001, 0xBF800002) // leaves the product's rounding error
	flushes := givesZero(softfloat.Mul, 0x00800000, 0x3F000000, 0)             // half the least normal number

	figures, err := (&auditor{on: on, count: minAuditCount, seed: 1}).run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	p := figures.Formats[slices.IndexFunc(figures.Formats, func(p FormatProfile) bool { return p.Format == "f32" })]
	if unfused != (p.MulAdd == "unfused") || unfused == (p.MulAdd == "fused") || flushes == (p.Subnormals == "kept") || p.Flags != "none" {
		t.Errorf("unfused is %v and flushes is %v, but the profile is %+v", unfused, flushes, p)
	}
}

package testfloat_test

import (
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/ieee"
	sf "github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

func fileOf(t *testing.T, u unit, spec string, n int) string {
	t.Helper()
	return answersOf(u, specNamed(t, spec), vector.Complete, n)
}

func TestARowIsBlamedOnItsOwnFault(t *testing.T) {
	const zeroedAddend, flushedProduct = "00000000 3EF7FFFF 00000001 00000000 00\n", "00800000 3F000000 00000000 00000000 03\n"
	got := check(t, testfloat.Options{}, "f32_mulAdd.tv", zeroedAddend+flushedProduct+fileOf(t, denormalsZero(sseFlush), "f32_mulAdd", 600))
	if rows := rowsOf(t, got.source, testfloat.Query{Limit: 2}); rows[0].Cause != "denormals-are-zero" || rows[1].Cause != "flush-to-zero" {
		t.Errorf("%s, then %s", rows[0].Cause, rows[1].Cause)
	}
}

func TestTheChiefFaultIsTheOneBehindMostFailures(t *testing.T) {
	truncating := inMode(func(m *sf.Mode) { m.Rounding = sf.MinMag }, correct)
	files := []string{"f32_div.tv", fileOf(t, denormalsZero(truncating), "f32_div", 3000), "f32_mul.tv", fileOf(t, sseFlush, "f32_mul", 200)}
	if got := check(t, testfloat.Options{}, files...); !strings.HasSuffix(got.Headline,
		"explained by the wrong rounding mode, reading subnormal operands as zero and flushing subnormal results.") {
		t.Error(got.Headline)
	}
	files = append(files, "f32_mulAdd.tv", fileOf(t, unfused(correct), "f32_mulAdd", 200))
	if got := check(t, testfloat.Options{}, files...); !strings.HasSuffix(got.Headline, "4 kinds of fault, chiefly the wrong rounding mode.") {
		t.Error(got.Headline)
	}
}

// The first line is a real x87's: the product is inexact in extF80, and then stored exactly.
func TestDoubleRoundingLosesUnderflowInADirectedMode(t *testing.T) {
	got := check(t, testfloat.Options{}, "f64_mul.rmin.tv", "000FFFFFFFFFFFFF 3FDFFFFFFFFFFFFE 0007FFFFFFFFFFFF 01\n"+
		"0000000000000003 3FE0000000000000 0000000000000001 03\n"+"0010000000000001 3FE0000000000000 0008000000000000 03\n")
	if got.Failed != 1 || got.Files[0].Explanation != "rounding twice, through extF80" {
		t.Error(got.Headline)
	}
}

func TestTheQuietAddendLeavesRoomForTwoFaults(t *testing.T) {
	quietAddend := func(spec vector.Spec, v *vector.Vector) {
		if t := spec.Function.Operand; t.Class(v.Operands[2]) == ieee.QuietNaN && !t.IsNaN(v.Operands[0]) && !t.IsNaN(v.Operands[1]) {
			v.Flags = 0
		}
	}
	got := check(t, testfloat.Options{}, "f32_mulAdd.tv", fileOf(t, withFlags(^sf.Underflow, 0, denormalsZero(quietAddend)), "f32_mulAdd", 20_000))
	if got.cause() != "denormals-are-zero+missing-flag+quiet-addend" {
		t.Error(got.Headline)
	}
}

func TestFlagsThatAreNeverClearedAreNamed(t *testing.T) {
	var raised sf.Flags
	text := fileOf(t, func(_ vector.Spec, v *vector.Vector) { raised |= v.Flags; v.Flags = raised }, "f32_div", 20_000)
	for _, shard := range []string{"", "1/3"} {
		if got := check(t, testfloat.Options{Shard: shard}, "f32_div.tv", text); got.cause() != "sticky-flags" {
			t.Error(got.Headline)
		}
	}
	// Here no vector before it raised the flag.
	if got := check(t, testfloat.Options{}, "f16_add.tv", rightLine+"3C00 1000 3C00 05\n"); got.cause() != testfloat.Unexplained {
		t.Error(got.Headline)
	}
}

func TestAnotherFunctionsVectorsAreRecognised(t *testing.T) {
	if got := check(t, testfloat.Options{}, "f32_add.tv", fileOf(t, correct, "f32_mul.rmax", 500)); !strings.HasSuffix(got.Headline, "look like f32_mul.rmax's.") {
		t.Error(got.Headline)
	}
}

func TestAPassClaimsNothingOfWhatWasNotCompared(t *testing.T) {
	for spec, option := range map[string]string{"f32_add": "--check-nans", "f32_to_i32": "--check-invalid-ints", "f32_lt": "every fault"} {
		text := fileOf(t, correct, spec, 2000)
		lenient := check(t, testfloat.Options{}, spec+".tv", text).Evidence.Notes
		strict := check(t, testfloat.Options{CheckNaNs: true, CheckInvalidInts: true}, spec+".tv", text).Evidence.Notes
		if len(lenient) != 1 || !strings.Contains(lenient[0], option) || strings.Contains(strings.Join(strict, ""), "--check") {
			t.Errorf("%s: %q, and when strict %q", spec, lenient, strict)
		}
	}
}

package arrays

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

func saved(t testing.TB, a, b []byte, options Options) finding.Request {
	request := must(NewRequest("a", "b", options))
	request.Dir = t.TempDir()
	must(0, os.WriteFile(filepath.Join(request.Dir, "a"), a, 0o600))
	must(0, os.WriteFile(filepath.Join(request.Dir, "b"), b, 0o600))
	return request
}

// judged compares two contents as files and as pipes, which must come to the same.
func judged(t *testing.T, a, b []byte, options Options) *finding.Finding {
	t.Helper()
	f, err := Run(t.Context(), saved(t, a, b, options), engine.Env{})
	if err != nil {
		t.Fatal(err)
	}
	if piped := must(streamed(t, a, b, options)); !bytes.Equal(piped.Figures, f.Figures) {
		t.Errorf("files give %s\nand pipes %s", f.Figures, piped.Figures)
	}
	return f
}

func TestVerdicts(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	const pass, fail = finding.Pass, finding.Fail
	for _, c := range []struct {
		a, b      []byte
		tolerance string
		verdict   finding.Verdict
		headline  string
	}{
		{f64(1, 2), vector[float32](">f4", 1, 2), "exact", pass, "All 2 numbers are equal."},
		{f64(0, nan, inf), f64(math.Copysign(0, -1), nan, inf), "exact", pass, "only the sign of zero differs, in 1 place. 1 number is NaN on both sides, at [1]."},
		{f64(1, inf), f64(1, -inf), "abs 1e308", fail, "[1] (+Inf against -Inf)"},
		{f64(nan), f64(1), "rel 2", fail, "[0] (NaN against 1)"},
		{f64(1e308), f64(-1e308), "rel 2", pass, "with nothing to spare"},
		{f64(1e308), f64(-1e308), "abs 1e308", fail, "by 200%"},
		{f64(0), f64(5e-324), "abs 1e-323", pass, "exactly 1 float64 ULP"},
		{f64(1), f64(1.25), "rel 0.2", pass, "nothing to spare"},
		{f64(1), f64(1.25), "rel 0.19999999999999999999", fail, "outside"},
		{f64(0), f64(0.1), "abs 0.1", fail, "outside abs 0.1"}, // the stored 0.1 is a little more than a tenth
		{f64(1), f64(-1e-30), "abs 1", fail, "outside abs 1"},
		{vector[float32]("<f4", 1, -0x1p-149), vector[float32]("<f4", 1+0x1p-22, 0x1p-149), "ulps 2", pass, "each by exactly 2 float32 ULPs"},
		{vector[uint16]("<f2", 0x3c00), vector[uint16](">f2", 0x3c03), "ulps 2", fail, "by exactly 3 float16 ULPs: [0] (1 against 1.003)"},
		{f64(0.1), vector[float32]("<f4", 0.1), "exact", fail, "only by rounding to float32: [0] (0.1 against 0.10000000149011612)"},
		{f64(0.1), vector[float32]("<f4", 0.1), "as f32", pass, "equal once rounded"},
		{f64(1e40), f64(2e40), "as f32 ulps 9", fail, "outside 9 float32 ULPs"},
		{vector[int64]("<i8", 1<<60), vector[int64](">i8", 1<<60+1), "ulps 4", fail, "by 1: [0] (1152921504606846976 against 1152921504606846977)"},
		{vector[int64]("<i8", -1<<60), vector[int64]("<i8", -1<<60-2), "abs 2", pass, "nothing to spare"},
		{vector[int64]("<i8", 1<<53+1), f64(1 << 53), "exact", fail, "(9007199254740993 against 9007199254740992)"},
		{vector[int64]("<i8", -1), vector[uint64]("<u8", math.MaxUint64), "exact", fail, "(-1 against 18446744073709551615)"},
		{vector[int8]("|i1", -3), vector[int32]("<i4", -3), "exact", pass, "equal"},
		{vector[uint8]("|b1", 2, 0), vector[uint8]("|b1", 1, 1), "exact", fail, "1 of 2 numbers differs, by 1: [1] (False against True)"},
		{vector("<c16", 1+1e-17i), vector(">c16", 1-1e-17i), "rel 1e-16", pass, "rel 2e-17"},
		{vector[complex64]("<c8", 0), vector[complex64]("<c8", 3-4i), "abs 4.9", fail, "(0+0j against 3-4j)"},
		{vector[complex64]("<c8", 0), vector[complex64]("<c8", 3-4i), "abs 5", pass, "nothing to spare"},
		{vector("<c16", complex(nan, 1)), vector("<c16", complex(nan, 2)), "rel 1", fail, "(NaN+1j against NaN+2j)"},
		{f64(1, 2), vector("<c16", 1+0i, 2+1i), "exact", fail, "[1] (2 against 2+1j)"},
		{f64(1, 1e-17, 3e-17), f64(1+0x1p-52, 2e-17, 0), "rel 1e-9", fail, "--abs 4e-17 would pass them"},
		{npyOf("<f8", false, 1.0), npyOf("<f8", false, 2.0), "exact", fail, "The one number differs, by 50%: [()]"},
		{f64(1, 2), npyOf("<f8", false, []float64{1, 2}, 2, 1), "exact", fail, "The shapes differ: (2,) in a, (2, 1) in b."},
		{f64(), f64(), "exact", finding.Inconclusive, "Nothing was compared"},
		{nil, nil, "exact", finding.Inconclusive, "Nothing was compared"},
		{npzOf(zip.Store, nil), npzOf(zip.Store, nil), "exact", finding.Inconclusive, "Nothing was compared"},
		{nil, f64(1), "exact", fail, "a is empty; b holds float64 (1,)."},
		{npzOf(zip.Store, map[string][]byte{"u": f64(1)}), nil, "exact", fail, "b is empty; a holds u."},
		{npzOf(zip.Deflate, map[string][]byte{"u": f64(1)}), gzipped(f64(1)), "exact", pass, "The one number is equal."},
	} {
		if f := judged(t, c.a, c.b, within(c.tolerance)); f.Verdict != c.verdict || !strings.Contains(f.Headline, c.headline) {
			t.Errorf("under %s: %s, %q; want %s, %q", c.tolerance, f.Verdict, f.Headline, c.verdict, c.headline)
		}
	}
}

func TestNaNIsFoundInEqualBytes(t *testing.T) {
	nan := float32(math.NaN())
	for _, file := range [][]byte{vector("<f4", 1, nan), vector(">f4", nan, 1), vector(">f8", math.NaN()), vector[uint16]("<f2", 0, 0, 0x7e00, 0)} {
		f := judged(t, file, file, Options{Options: numdiff.Options{FailOnNaN: true}})
		if figures := figuresOf(f); f.Verdict != finding.Fail || figures.BothNaN != 1 || figures.Failing != 1 {
			t.Errorf("%s: %s", f.Verdict, f.Headline)
		}
	}
}

func TestFiguresAreThoseOfTheTextDiff(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var values [2][]float64
	var texts [2][]byte
	for range 3000 {
		x := float64(random.IntN(1 << 30))
		for side, value := range []float64{x, x + float64(random.IntN(1<<random.IntN(30)))} {
			values[side], texts[side] = append(values[side], value), fmt.Appendf(texts[side], "%.1f\n", value)
		}
	}
	options := within("abs 3 rel 1e-4")
	request := saved(t, texts[0], texts[1], options)
	want := must(finding.FiguresOf[numdiff.Figures](must(numdiff.Run(t.Context(), request, engine.Env{}))))
	got := must(finding.FiguresOf[numdiff.Figures](judged(t, f64(values[0]...), f64(values[1]...), options)))
	summary := func(f numdiff.Figures) string {
		return fmt.Sprintf("%d %d %d %.10g %.10g", f.Compared, f.Differing, f.Failing, []finding.Float{f.MaxAbs, f.MaxRel, f.MeanAbs, f.MeanPercent}, *f.ToleranceUsed) + fmt.Sprint(f.Thresholds)
	}
	if summary(got) != summary(want) || got.Failing == 0 {
		t.Errorf("arrays give %s\nand texts %s", summary(got), summary(want))
	}
}

// field is a 3-D array, with a change wherever bump says, in either order.
func field(shape [3]int64, fortran bool, bump func(i, j, k int64) float64) []byte {
	values := make([]float64, shape[0]*shape[1]*shape[2])
	for n := range int64(len(values)) {
		i, j, k, at := n/shape[2]/shape[1], n/shape[2]%shape[1], n%shape[2], n
		if fortran {
			at = i + shape[0]*(j+shape[1]*k)
		}
		if values[at] = float64(n + 1); bump != nil {
			values[at] *= 1 + bump(i, j, k)
		}
	}
	return npyOf("<f8", fortran, values, shape[:]...)
}

func where(test func(i, j, k int64) bool) func(i, j, k int64) float64 {
	return func(i, j, k int64) float64 {
		if test(i, j, k) {
			return float64(1+(i*7+j*3+k)%10) / 100
		}
		return 1e-12
	}
}

func TestWhereFailuresGather(t *testing.T) {
	shape := [3]int64{3, 300, 40}
	for want, test := range map[string]func(i, j, k int64) bool{
		"They fill [1, 130:141, :]":          func(i, j, _ int64) bool { return i == 1 && j >= 130 && j < 141 },
		"They all lie in [:, 290:, 2:9]":     func(_, j, k int64) bool { return j >= 290 && (k == 2 || k == 8) },
		"They all lie on the array's edges":  func(_, j, k int64) bool { return j == 0 || k == 39 },
		"99% of them lie in [:, :, 7]":       func(_, j, k int64) bool { return k == 7 || j == 5 && k == 35 },
		"They are spread all over. The wors": func(_, j, k int64) bool { return (j+k)%7 == 0 },
	} {
		for _, order := range [][2]bool{{false, false}, {true, true}, {true, false}} {
			requireText(t, judged(t, field(shape, order[0], nil), field(shape, order[1], where(test)), within("1e-9")).Headline, want)
		}
	}
}

func TestAnyNumberOfCoresAndAnyPacking(t *testing.T) {
	defer func(old func() int) { workers = old }(workers)
	shape := [3]int64{50, 70, 41}
	a, b := field(shape, false, nil), field(shape, true, where(func(i, j, k int64) bool { return i*j%13 == k }))
	var first Figures
	for i, cores := range []int{1, 3, 8} {
		workers = func() int { return cores }
		figures := figuresOf(judged(t, a, b, within("1e-9")))
		if a, b = gzipped(field(shape, false, nil)), [][]byte{b, gzipped(b), nil}[i]; i == 0 {
			first = figures
		} else if !reflect.DeepEqual(figures, first) {
			t.Errorf("%d cores give other figures", cores)
		}
	}
	if cell := Cell(first.Arrays[0].Map.Rows[0][0]); cell != 'Q' || first.Compared != 50*70*41 {
		t.Errorf("the first cell is %c, of %d elements", cell, first.Compared)
	}
}

func TestMembersAndRules(t *testing.T) {
	text := npyOf("<U1", false, []uint32{'x'}, 1)
	a := npzOf(zip.Store, map[string][]byte{"u": f64(1, 2), "v": f64(3), "w": f64(1), "old": f64(1), "note": text})
	b := npzOf(zip.Deflate, map[string][]byte{"u": f64(1, 2.001), "v": f64(3.5), "w": f64(1, 1), "new": text, "note": text})
	options := Options{Options: numdiff.Options{Ignore: []string{"^note$"}}}
	f := judged(t, a, gzipped(b), options)
	requireText(t, f.Headline, "b lacks old; a lacks new. The shape of w differs: (1,) in a, (2,) in b. 2 of 3 numbers differ, in v and u. The worst is v[0] (3 against 3.5)")
	if figures := figuresOf(f); figures.OnlyInA != 1 || figures.OnlyInB != 1 || figures.ShapeMismatches != 1 {
		t.Errorf("figures are %s", f.Figures)
	}
	options.Rules = &numdiff.Rules{Path: "rules.toml", Text: "rel = 1e-3\n[[rule]]\nlabel = 'v'\nabs = 0.5\n" +
		"[[rule]]\nlabel = ['w', 'old', 'n*']\nignore = true\n[[rule]]\nlabel = 'absent'\nabs = 1\n"}
	if f = judged(t, a, b, options); f.Verdict != finding.Pass {
		t.Error(f.Headline)
	}
	requireText(t, strings.Join(f.Evidence.Notes, " "), "The rule on line 8 (label 'absent') matched nothing", "Ignored: note, old, w and new.")
	if f = judged(t, a, b, Options{Options: numdiff.Options{Ignore: []string{"."}}}); f.Verdict != finding.Inconclusive {
		t.Error(f.Headline)
	}
}

func TestRawData(t *testing.T) {
	raw := func(order binary.ByteOrder, data any) []byte { return must(binary.Append(nil, order, data)) }
	little := raw(binary.LittleEndian, []float32{1, 2, 3, 4, 5, 6})
	for _, c := range []struct {
		a, b     []byte
		raw      Raw
		headline string
	}{
		{little, gzipped(raw(binary.BigEndian, []float64{1, 2, 3, 4, 5, 7})), Raw{DType: "f32,>f8", Shape: "-1x3"}, "[1, 2] (6 against 7)"},
		{little, append([]byte("head"), little...), Raw{DType: "float32", Shape: "(2, 3)", Offset: "0,4"}, "All 6 numbers are equal"},
		{little, npyOf("<f8", false, []float64{1, 3, 5, 2, 4, 6}, 2, 3), Raw{DType: "f4", Order: "F"}, "All 6 numbers are equal"},
		{little, little[:20], Raw{DType: "f32"}, "The lengths differ: 6 numbers in a, 5 in b."},
		{[]byte("\x1f\x8b\x00\x01"), []byte("\x1f\x8b\x00\x02"), Raw{DType: "uint8"}, "[3] (1 against 2)"},
		{[]byte("\x80\x3f"), []byte("\x81\x3f"), Raw{DType: "bf16"}, "exactly 1 bfloat16 ULP"},
		{nil, nil, Raw{DType: "i16"}, "Nothing was compared"},
	} {
		requireText(t, judged(t, c.a, c.b, Options{Raw: c.raw}).Headline, c.headline)
	}
	for _, bad := range []Raw{{DType: "i8"}, {DType: "f24"}, {Shape: "3"}, {DType: "f32", Shape: "-1,-1"}, {DType: "f32", Order: "K"}, {DType: "f32", Offset: "-1"}} {
		if _, err := NewRequest("a", "b", Options{Raw: bad}); err == nil {
			t.Errorf("%+v was taken", bad)
		}
	}
}

func TestTrouble(t *testing.T) {
	good := f64(1, 2, 3)
	archive := npzOf(zip.Store, map[string][]byte{"u": good})
	flipped := slices.Clone(archive)
	flipped[bytes.Index(flipped, good)+len(good)-1] ^= 1
	for _, c := range []struct {
		file []byte
		raw  Raw
		want string
	}{
		{good[:len(good)-1], Raw{}, "cut off"},
		{good[:3], Raw{}, "cut off"},
		{gzipped(good[:len(good)-8]), Raw{}, "cut off"},
		{slices.Concat(good, good), Raw{}, "more data follows"},
		{archive[:len(archive)-9], Raw{}, "cut off or damaged"},
		{flipped, Raw{}, `a, member "u": fails its CRC check`},
		{npzOf(zip.Deflate, map[string][]byte{"o": npyOf("|O", false, []byte{}, 1)}), Raw{}, `member "o": holds pickled Python objects`},
		{[]byte("\x80\x04pickle"), Raw{}, "is a Python pickle"},
		{[]byte("version https://git-lfs.github.com/spec/v1"), Raw{}, "Git LFS pointer"},
		{[]byte("12345"), Raw{DType: "f32"}, "not a multiple of 4"},
		{[]byte("12345"), Raw{DType: "f32", Offset: "9"}, "ends before --offset 9"},
		{[]byte("12345678"), Raw{DType: "f32", Shape: "3"}, "a: "},
		{[]byte("12345678"), Raw{DType: "f32", Shape: "1"}, "a: "},
	} {
		// Only a is damaged, where b can be whole.
		other := map[bool][]byte{true: good, false: c.file}[c.raw.Shape == ""]
		_, fromFile := Run(t.Context(), saved(t, c.file, other, Options{Raw: c.raw}), engine.Env{})
		_, fromPipe := streamed(t, c.file, other, Options{Raw: c.raw})
		requireText(t, fmt.Sprint(fromFile), c.want)
		requireText(t, fmt.Sprint(fromPipe), c.want)
	}
}

func TestSourceAgreesWithTheRun(t *testing.T) {
	shape := [3]int64{40, 50, 60}
	b := field(shape, true, where(func(i, j, k int64) bool { return i%39 == 0 && j == 7 && k < 2 }))
	request := saved(t, gzipped(field(shape, false, nil)), npzOf(zip.Deflate, map[string][]byte{"u": b}), within("1e-9"))
	inputs := input.NewSet(input.Options{Dir: request.Dir, Keep: true})
	defer inputs.Close() //nolint:errcheck // they were only read
	var source *Source
	array := figuresOf(must(Run(t.Context(), request, engine.Env{Inputs: inputs, Browse: func(s any) { source, _ = s.(*Source) }}))).Arrays[0]
	for want, q := range map[string]Query{
		"u[0, 7, 0] u[0, 7, 1] u[39, 7, 0] u[39, 7, 1] ": {Count: 9, Least: finding.Failing},
		"u[39, 7, 1] u[39, 7, 0] u[0, 7, 1] ":            {Count: 3, Least: finding.Failing, From: math.MaxInt64, Backward: true},
		"u[39, 7, 1] ":                                   {Count: 3, Least: finding.Failing, Low: []int64{1, 0, 1}, High: []int64{39, 9, 9}},
		"u[0, 0, 1] u[0, 0, 0] ":                         {Count: 3, From: 1, Backward: true},
	} {
		q.Array = "u"
		live, got := must(source.Elements(t.Context(), q)), ""
		for _, e := range live {
			got += e.Place() + " "
		}
		if got != want || !reflect.DeepEqual(live, array.Kept(q)) {
			t.Errorf("%+v gives %s, and the finding keeps %+v", q, got, array.Kept(q))
		}
	}
}

// FuzzReaders requires that nothing panics, and that no input fails against itself.
func FuzzReaders(f *testing.F) {
	grid := npyOf(">f4", true, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
	f.Add(grid, npyOf("<i8", false, []int64{1, 2, 3, 4, 5, 1 << 60}, 2, 3), "")
	f.Add(npzOf(zip.Store, map[string][]byte{"u": grid, "v": vector("<c16", 1i)}), npzOf(zip.Deflate, map[string][]byte{"u": grid, "v": f64(math.NaN())}), "")
	f.Add([]byte("01234567"), gzipped([]byte("76543210")), "f16")
	f.Fuzz(func(t *testing.T, a, b []byte, dtype string) {
		options := within("abs 1 rel 0.5 ulps 2")
		if options.Raw.DType = dtype; strings.ToValidUTF8(dtype, "") != dtype {
			return
		}
		if _, err := options.Raw.layouts(); err != nil {
			return
		}
		_, _ = streamed(t, a, b, options) // trouble is a fair answer
		if same, err := streamed(t, a, a, options); err == nil && same.Verdict == finding.Fail && !strings.Contains(dtype, ",") {
			t.Error(same.Headline)
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	shape := [3]int64{100, 200, 200}
	a := field(shape, false, nil)
	for name, other := range map[string][]byte{
		"equal":      a,
		"all-differ": field(shape, false, where(func(_, _, _ int64) bool { return false })),
		"transposed": field(shape, true, nil),
	} {
		b.Run(name, func(b *testing.B) {
			request := saved(b, a, other, within("1e-9"))
			b.SetBytes(int64(2 * len(a)))
			for b.Loop() {
				must(Run(b.Context(), request, engine.Env{}))
			}
		})
	}
}

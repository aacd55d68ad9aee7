package numtext

import (
	"bytes"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var seedLines = []string{
	"1 -2.5 +3e4 .5 6. 1.0-100 2.0D+6", "0x1.9p+3 nan(ind) 1.#INF00", "12345678901234567890123 0.000000000000000000000012",
	"Jan 5 12:00:01 2024 v1.2 (1,2)", "−1.5\u00a0∞", strings.Repeat("-1.2345678901234567e+01, 12 3.5\n", 9),
}

// FuzzScan checks any line for sound structure, each number in it against
// strconv and math/big, and the kernels against the portable code.
func FuzzScan(f *testing.F) {
	for _, seed := range seedLines {
		f.Add([]byte(seed), false)
	}
	f.Fuzz(func(t *testing.T, text []byte, comma bool) {
		first, _, _ := bytes.Cut(text, []byte("\n"))
		checkLine(t, first, comma)
		checkCount(t, text)
	})
}

// FuzzPrinted checks that a float64 is found whole and unchanged however it is printed.
func FuzzPrinted(f *testing.F) {
	f.Add(math.Float64bits(0.1), uint8(0), uint8(17))
	f.Add(uint64(1), uint8(2), uint8(200))
	f.Fuzz(func(t *testing.T, bits uint64, format, digits uint8) {
		checkPrinted(t, strconv.FormatFloat(math.Float64frombits(bits), "eEfgx"[format%5], int(digits)-1, 64))
	})
}

func TestRandomPrintedNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		x := random.NormFloat64() * math.Pow10(random.IntN(40)-20)
		if random.IntN(4) == 0 {
			x = math.Float64frombits(random.Uint64())
		}
		checkPrinted(t, strconv.FormatFloat(x, "eEfgx"[random.IntN(5)], random.IntN(26)-1, 64))
	}
}

// Random bytes seldom look like numbers, so these are numbers with slips in them.
func TestRandomNearNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	const slips = "0123456789+-+-..eEdD ,;\t\r\nx:/\x00\xe2"
	for range 6000 {
		var text []byte
		for range 1 + random.IntN(24) {
			x := random.NormFloat64() * math.Pow10(random.IntN(12)*random.IntN(12)-20)
			text = strconv.AppendFloat(text, x, "eeg"[random.IntN(3)], random.IntN(21), 64)
			text = append(text, []string{" ", "\n", ",", "   ", ", "}[random.IntN(5)]...)
		}
		for range random.IntN(3) {
			at := random.IntN(len(text))
			text = slices.Replace(text, at, at+random.IntN(2), slips[random.IntN(len(slips))])
		}
		for line := range bytes.Lines(text) {
			checkLine(t, line, false)
		}
		checkCount(t, text)
	}
}

func TestCountPlainReachesTheEnd(t *testing.T) {
	const line = "-1.2345678901234567e+01 12, 3.5;7D-100\r\n"
	count, length := CountPlain([]byte(strings.Repeat(line, 1000) + "words"))
	if lines := length / len(line); lines < 997 || count != 4*lines {
		t.Errorf("counted %d numbers in %d lines", count, lines)
	}
}

func checkPrinted(t *testing.T, printed string) {
	t.Helper()
	line := checkLine(t, []byte("x = "+printed+"\n"), false)
	if len(line.Numbers) != 1 || string(line.Numbers[0].Text(line.Text)) != printed {
		t.Fatalf("%s was scanned as %+v", printed, line.Numbers)
	}
	want, _ := strconv.ParseFloat(printed, 64)
	if got, _ := strconv.ParseFloat(line.Numbers[0].Plain(line.Text), 64); got != want && !math.IsNaN(want) {
		t.Fatalf("%s was read as %v", printed, got)
	}
}

func checkLine(t *testing.T, text []byte, comma bool) *Line {
	t.Helper()
	var line, portable Line
	line.Scan(text, comma)
	withoutKernels(func() { portable.Scan(text, comma) })
	if !slices.Equal(line.Numbers, portable.Numbers) || !line.SameText(&portable) || line.Words != portable.Words {
		t.Fatalf("%q: the kernel gives\n%+v %q, and the portable code\n%+v %q", text, line.Numbers, line.Skeleton, portable.Numbers, portable.Skeleton)
	}
	if line.Blank() != IsBlank(text) {
		t.Fatalf("%q: Blank and IsBlank disagree", text)
	}
	// Every byte but white space is in a number or in the skeleton: none can go uncompared.
	var rest []byte
	end := int32(0)
	for i := range line.Numbers {
		n := &line.Numbers[i]
		rest, end = append(append(rest, withoutSpace(text[end:n.Start])...), Hole), n.End
		checkValue(t, n, text)
	}
	rest = append(rest, withoutSpace(text[end:])...)
	if got := bytes.ReplaceAll(line.Skeleton, []byte(" "), nil); !bytes.Equal(got, rest) {
		t.Fatalf("%q: the skeleton is %q, want %q", text, got, rest)
	}
	return &line
}

func withoutSpace(text []byte) (kept []byte) {
	for i := 0; i < len(text); i += max(1, spaceWidth(text, i)) {
		if spaceWidth(text, i) == 0 {
			kept = append(kept, text[i])
		}
	}
	return kept
}

func checkValue(t *testing.T, n *Number, text []byte) {
	t.Helper()
	plain := n.Plain(text)
	want, err := strconv.ParseFloat(plain, 64)
	if err != nil && !math.IsInf(want, 0) {
		t.Fatalf("%q: strconv can't read %q", text, plain)
	}
	if got := n.Approx(); math.Abs(want) < 1e308 && math.Abs(got-want) > 1e-15*math.Abs(want)+1e-322 {
		t.Fatalf("%q: %s is about %v", text, plain, got)
	}
	if !n.Finite() || n.Exp < -5000 || n.Exp > 5000 {
		return
	}
	value, _ := n.Exact(text)
	exact, ok := new(big.Rat).SetString(plain)
	if got, _ := new(big.Rat).SetString(value.String()); !ok || got.Cmp(exact) != 0 {
		t.Fatalf("%q: %s is exactly %s", text, plain, value)
	}
}

// Each line is set against a copy with a few slips in it.
func TestSubtractionMatchesScanning(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	const slips = "01234567890123456789+-.eD ,\t\rx"
	subtracted := 0
	for range 30000 {
		var a []byte
		for range 1 + random.IntN(4) {
			x := random.NormFloat64() * math.Pow10(random.IntN(7)*random.IntN(7)-20)
			a = strconv.AppendFloat(a, x, "efg"[random.IntN(3)], random.IntN(19), 64)
			a = append(a, []string{" ", ",", "   ", ", ", " \r"}[random.IntN(5)]...)
		}
		b := slices.Clone(a)
		for range random.IntN(3) {
			at := random.IntN(len(b))
			b = slices.Replace(b, at, at+random.IntN(2), []byte(slips[random.IntN(len(slips)):][:1])...)
		}
		if checkSubtraction(t, a, b) && checkSubtraction(t, b, a) {
			subtracted++
		}
	}
	if useKernels && subtracted < 10000 {
		t.Errorf("only %d pairs of lines were subtracted", subtracted)
	}
}

func FuzzSubtraction(f *testing.F) {
	f.Add([]byte("1.25e-03, -7 0.5"), []byte("1.26e-03, -7.5  0.50"))
	f.Fuzz(func(t *testing.T, a, b []byte) {
		if !bytes.ContainsRune(a, '\n') && !bytes.ContainsRune(b, '\n') {
			checkSubtraction(t, a, b)
		}
	})
}

func checkSubtraction(t *testing.T, a, b []byte) (subtracted bool) {
	t.Helper()
	around := bytes.Repeat([]byte(" ,1.5e+01\n"), 5)
	embed := func(line []byte) []byte { return slices.Concat(around, line, []byte("\n"), around) }
	var s Subtraction
	if !s.Plain(embed(a), embed(b), [2]int{len(around), len(around)}, [2]int{len(around) + len(a) + 1, len(around) + len(b) + 1}) {
		return false
	}
	var x, y Line
	x.Scan(a, false)
	y.Scan(b, false)
	if !x.SameText(&y) || !bytes.Equal(s.Skeleton, x.Skeleton) || len(s.Gaps) != len(x.Numbers) {
		t.Fatalf("%q less %q has the skeleton %q", a, b, s.Skeleton)
	}
	for i, got := range s.Gaps {
		m, n := x.Numbers[i], y.Numbers[i]
		exp := min(m.Exp, n.Exp)
		want := GapBetween(m.Digits*PowersOfTen[m.Exp-exp], n.Digits*PowersOfTen[n.Exp-exp], int(exp))
		if want.Integer = m.Integer || n.Integer; got != want && (got.Abs != 0 || want.Abs != 0) || m.Negative != n.Negative {
			t.Fatalf("%q less %q: gap %d is %+v, want %+v", a, b, i, got, want)
		}
	}
	return true
}

func checkCount(t *testing.T, text []byte) {
	t.Helper()
	count, length := CountPlain(text)
	withoutKernels(func() {
		if c, l := CountPlain(text); c != count || l != length {
			t.Fatalf("%q: the kernel counts %d in %d bytes, and the portable code %d in %d", text, count, length, c, l)
		}
	})
	var line Line
	for raw := range bytes.Lines(text[:length]) {
		line.Scan(raw, false)
		if count -= len(line.Numbers); line.Words > 0 {
			t.Fatalf("%q is not plain", raw)
		}
	}
	if count != 0 {
		t.Fatalf("%q: the bulk count is off by %d", text, count)
	}
}

func withoutKernels(do func()) {
	defer func(was bool) { useKernels = was }(useKernels)
	useKernels = false
	do()
}

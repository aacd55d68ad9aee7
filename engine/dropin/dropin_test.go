package dropin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func pair(args, a, b string) example { return example{strings.Fields(args + " a b"), a, b} }

func TestVerdicts(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		example
		status int
		shows  string
	}{
		{pair("", "1 1. .5 +2 007 1e3 -0.0 1,000 2+0i\n", "1.000 1 0.50 2 7 1.0E+003 0 1e3 2"), 0, "are equal"},
		{pair("", "", ""), 0, "are equal"},
		{pair("", "1\r\n", "1\n"), 1, "@@"},
		{pair("-a.1", "1.0", "1.1"), 0, ""},
		{pair("-r.1", "1.0", "1.1"), 0, ""},
		{pair("-r.1", "1.0", "1.1000000000000000000000000000000000000000001"), 1, ""},
		{pair("-a5", "0", "3+4i"), 0, ""},
		{pair("-a1 -2", "1", "1.1"), 1, ""},
		{pair("-#3", "1.0001", "1.0009"), 0, ""},
		{pair("-r1e-3", "1e400 1e-400", "1.0001e400 1.0001e-400"), 0, ""},
		{pair("", "1", "2.00000000005"), 1, "error = 1.0000000001e+0, Relative error = 1.0000000001e+0"},
		{pair("", "0", "9.99999999995"), 1, "error = 1.0000000000e+1, Relative error = Inf"},
		{pair("-z@", "a 1\nb 2\nc 3\n", "a 1\nc 4\n"), 1, "##3       #:2   <== 3\n##2       #:2   ==> 4\n"},
		{pair("-f", "1,000 x 1.00000000000000000000001", "1e3 x 10.0000000000000000000001e-1"), 0, "same structure"},
		{pair("-f", "2 0", "2+0i -0i"), 0, "same structure"},
		{example{[]string{"a", "-"}, "1", "1.0"}, 0, ""},
		{example{[]string{"-r", "1e-8", "--", "a", "b"}, "1", "1.0"}, 0, ""},

		// numdiff's quirks.
		{pair("", "1.000000000000000000000000000000000001", "1"), 1, "error = 1.0000000000e-36"},
		{pair("-r10", "0", "5"), 1, "Inf"},
		{pair("-a1", "007", "8"), 0, ""},
		{pair("", "1", "1\n2\n"), 1, "has more lines"},
		{pair("", "123e456789", "987e654321"), 1, "error = 9.8700000000e+654323, Relative error = 8.0243902439e+197532"},
		{pair("-S -a1e999999999", "1e999999999", "-1e-999999999"), 1, "1.0000000000e+1999999998"},
		{pair("", "1e99999999999999999999", "1e99999999999999999998"), 1, "@@"},
		{pair("-a1:40000", strings.Repeat("1 ", 40000), strings.Repeat("1 ", 39999)+"2"), 0, ""},
		{example{[]string{"-s", `\n\`, "a", "a"}, "1\n2\n", ""}, 0, "are equal"},

		{pair("", "1\n2\x00\n", "1\n2\x00\n"), 255, "a: line 2 holds a NUL"},
		{pair("--s", "", ""), 255, "--s could be --strict or --separators or "},
		{pair("-d,", "", ""), 255, "-d and -t are both ','"},
		{pair("-s;", "", ""), 255, `must include \n`},
		{pair("-a1:1-2:1", "", ""), 255, "equally long"},
		{pair("-o ./b", "1", "1"), 255, "is an input"},
		{pair("c", "", ""), 255, "two files are needed, not 3"},
		{example{args: []string{"a", "missing"}}, 255, "missing"},
		{example{args: []string{"a", "."}}, 255, "numdiff: "},
		{example{args: []string{"-", "-"}}, 255, "numdiff: "},
		{example{args: []string{"a", "b", "-a"}}, 255, "-a needs a value"},
	} {
		if got := c.run(t); got.status != c.status || !strings.Contains(got.stdout+got.stderr, c.shows) {
			t.Errorf("%q on %.40q and %.40q: got %+v, want %d and %q", c.args, c.a, c.b, got, c.status, c.shows)
		}
	}
}

func TestRedirection(t *testing.T) {
	t.Chdir(t.TempDir())
	if got := pair("-o out -l log", "1\n", "1\n2\n").run(t); got != (outcome{status: 1}) {
		t.Errorf("got %+v", got)
	}
	for name, want := range map[string]string{"out": "differs from", "log": "End of file"} {
		if text, err := os.ReadFile(name); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s holds %q (%v), want %q", name, text, err, want)
		}
	}
}

type brokenWriter struct{ err error }

func (w brokenWriter) Write([]byte) (int, error) { return 0, w.err }

func TestInterruptions(t *testing.T) {
	t.Chdir(t.TempDir())
	e := pair("", strings.Repeat("1\n", 100000), strings.Repeat("2\n", 100000))
	e.run(t)
	for err, want := range map[error]int{syscall.EPIPE: 1, errors.New("the disk is full"): 255} {
		if got := Main(t.Context(), e.args, nil, brokenWriter{err}, io.Discard); got != want {
			t.Errorf("%v: status %d, want %d", err, got, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := Main(ctx, []string{"a", "a"}, nil, io.Discard, io.Discard); got != 255 {
		t.Errorf("cancelled: status %d", got)
	}
}

// TestManyBlocks crosses blocks and the aligner's windows, with lines of unlike lengths on the two sides.
func TestManyBlocks(t *testing.T) {
	t.Chdir(t.TempDir())
	var a, b, short, want, wantAligned strings.Builder
	for line := 1; line <= windowLines+windowLines/4; line++ {
		value := "1.000000"
		if line%10007 == 0 {
			value = "2" + strings.Repeat(" ", blockSize)
			fmt.Fprintf(&want, "%d:%[1]d:2:2:1.0000000000e+0:1.0000000000e+0:1 ==> 2\n", line)
		}
		fmt.Fprintf(&a, "%d 1\n", line)
		fmt.Fprintf(&b, "%d %s\n", line, value)
		if line%9001 == 0 || line > 60000 && line < 70000 {
			fmt.Fprintf(&wantAligned, "%d:*\n", line)
		} else {
			fmt.Fprintf(&short, "%d 1\n", line)
		}
	}
	const verdict = "\n+++  File \"a\" differs from file \"b\"\n"
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		if got, want := firstDifference(pair("--raw", a.String(), b.String()).run(t).stdout, want.String()+verdict); got != want {
			t.Errorf("%d cores: got %q, want %q", cores, got, want)
		}
	}
	if got, want := firstDifference(pair("--raw -z2", a.String(), short.String()).run(t).stdout, wantAligned.String()+verdict); got != want {
		t.Errorf("aligned: got %q, want %q", got, want)
	}
}

// scientific is the slow way to write an error.
func scientific(r *big.Rat) string {
	exp, ten, m := 0, big.NewRat(10, 1), new(big.Rat).Set(r)
	for ; m.Cmp(big.NewRat(1, 1)) < 0; exp-- {
		m.Mul(m, ten)
	}
	for ; strings.Index(m.FloatString(10), ".") > 1; exp++ {
		m.Quo(m, ten)
	}
	return fmt.Sprintf("%se%+d", m.FloatString(10), exp)
}

// TestAgainstRationals holds the errors' digits and the verdicts at a tolerance to math/big's.
func TestAgainstRationals(t *testing.T) {
	t.Chdir(t.TempDir())
	g, limit := generator{rand.New(rand.NewPCG(3, 4))}, big.NewRat(1, 10)
	var a, b, want strings.Builder
	for line := 1; line <= 10000; line++ {
		u, v := g.numbers([]float64{1e-15, 1e-9, 1e-5, 0.1, 10}[g.IntN(5)])
		if g.oneIn(4) {
			v = fmt.Sprintf("%s%de%d", g.pick("", "-"), g.Uint64()>>g.IntN(64), g.IntN(60)-40)
		}
		fmt.Fprintln(&a, u, u)
		fmt.Fprintln(&b, v, v)
		x, _ := new(big.Rat).SetString(u)
		y, _ := new(big.Rat).SetString(v)
		distance := new(big.Rat).Sub(x, y)
		if distance.Abs(distance).Sign() == 0 {
			continue
		}
		if x.Abs(x).Cmp(y.Abs(y)) > 0 {
			x = y
		}
		relative, fails := "Inf", true
		if x.Sign() != 0 {
			relative, fails = scientific(x.Quo(distance, x)), x.Cmp(limit) > 0
		}
		for position := 1; position == 1 || position == 2 && fails; position++ {
			fmt.Fprintf(&want, "%d:%[1]d:%d:%[2]d:%s:%s:%s ==> %s\n", line, position, scientific(distance), relative, u, v)
		}
	}
	got, _, _ := strings.Cut(pair("--raw -r.1:2", a.String(), b.String()).run(t).stdout, "\n+++")
	if got, want := firstDifference(got, want.String()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

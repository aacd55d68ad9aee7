package growth

import (
	"fmt"
	"io"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

type recorder struct{ message string }

func (*recorder) Helper()                             {}
func (r *recorder) Errorf(format string, args ...any) { r.message = fmt.Sprintf(format, args...) }

func TestAssertAtMost(t *testing.T) {
	square := Measure(Sizes(10, 5000), func(n int, steps *Counter) {
		steps.Add(n * n * n)
		steps.Reset()
		steps.Add(n * n)
	})
	own := Candidate{"edges", func(n float64) float64 { return math.Pow(n, 2.3) }}
	for _, c := range []struct {
		samples []Sample
		limit   Class
		own     []Candidate
		want    string
	}{
		{square, Quadratic, nil, ""},
		{square, "n^2.5", nil, ""},
		{square, "edges", []Candidate{own}, ""},
		{square, NLogN, nil, "grows as n^2, faster than the expected n log n"},
		{square, "n^1.9", nil, "faster than the expected n^1.9"},
		{square[:2], Cubic, nil, "may grow faster than n^3. It has 2 sizes"},
		{nil, Cubic, nil, "It has 0 sizes"},
		{Measure(Sizes(1, 100), func(int, *Counter) {}), Linear, nil, "Nothing was counted"},
		{square, "fast", nil, "no growth class"},
		{square, Linear, []Candidate{{Linear, math.Sqrt}}, "already a class"},
		{square, Linear, []Candidate{{"asin", math.Asin}}, "is NaN at size 10"},
		{[]Sample{{10, math.NaN()}}, Linear, nil, "sample 0"},
	} {
		var r recorder
		if passed := AssertAtMost(&r, c.samples, c.limit, c.own...); passed != (c.want == "") || !strings.Contains(r.message, c.want) {
			t.Errorf("at most %s: got %v and %q, want %q", c.limit, passed, r.message, c.want)
		}
	}
	var none *Counter
	if none.Inc(); none.Count() != 0 {
		t.Error("a nil counter counted")
	}
}

func analyse(t testing.TB, text string, options Options) (*finding.Finding, error) {
	inputs := input.NewSet(input.Options{})
	defer inputs.Close() //nolint:errcheck // it holds only memory
	inputs.Provide("in", func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil })
	file := "in"
	if options.Command != nil {
		file = ""
	}
	request, err := NewRequest(file, options)
	if err != nil {
		return nil, err
	}
	return Run(t.Context(), request, engine.Env{Inputs: inputs})
}

// outcome is the verdict and each series' class, or the error.
func outcome(t *testing.T, text string, options Options) string {
	t.Helper()
	f, err := analyse(t, text, options)
	if err != nil {
		return err.Error()
	}
	parts, words := f.Children, []string{string(f.Verdict)}
	if parts == nil {
		parts = []*finding.Finding{f}
	}
	for _, part := range parts {
		figures, err := finding.FiguresOf[Figures](part)
		if err != nil {
			t.Fatal(err)
		}
		words = append(words, figures.Name+"="+string(figures.Class))
	}
	return strings.Join(words, "; ") + "."
}

// rows repeats a template for six sizes, with N, 3N and N² filled in.
func rows(template string) (text string) {
	for n := 10; n <= 10240; n *= 4 {
		text += strings.NewReplacer("<N>", fmt.Sprint(n), "<3N>", fmt.Sprint(3*n), "<NN>", fmt.Sprint(n*n)).Replace(template)
	}
	return text
}

func googleJSON(entry string) string {
	return `{"context": {}, "benchmarks": [` + rows(entry) + `{"name": "BM_a_BigO", "run_name": "BM_a", "run_type": "aggregate", "aggregate_name": "BigO", "cv": NaN}]}`
}

func TestInputs(t *testing.T) {
	bench := "goos: linux\npkg: x\n" + rows("BenchmarkA/n=<N>-8 \t 100 \t <3N> ns/op \t <NN> B/op \t 0 allocs/op\n")
	google := googleJSON(`{"name": "BM_a/<N>/threads:2", "run_type": "iteration", "cpu_time": <3N>, "time_unit": "us", "swaps": <NN>},`)
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{"n,count\n" + rows("<N>,<NN>\n"), Options{}, "pass; =n^2."},
		{rows("<N> <3N>\n"), Options{Expect: "sqrt n"}, "fail; =n."},
		{rows("size=<N> steps=<NN>\n"), Options{}, "pass; =n^2."},
		{"seed;a;size;b\n" + rows("1;<3N>;<N>;<NN>\n"), Options{Expect: "n"}, "fail; b=n^2; a=n."},
		{"x,a,b\n" + rows("<N>,<3N>,<NN>\n"), Options{Count: "b", Size: "a"}, "pass; =n^2."},
		{"sort,n,steps\n" + rows("radix,<N>,<3N>\nbubble,<N>,<NN>\n"), Options{}, "pass; radix=n; bubble=n^2."},
		{"sort n steps\n" + rows("radix <N> <3N>\nbubble <N> <NN>\n"), Options{Only: "^bub"}, "pass; bubble=n^2."},
		{"n,a,b\n" + rows("<N>,<N>,<N>\n") + "99999,1", Options{}, "inconclusive; a=n; b=n."},
		{"n,count\n" + rows("<N>,<N>\n") + "99999,NaN\n", Options{}, "in: line 8: the cost at size 99999 is NaN"},
		{"n,count\n" + rows("<N>,<N>\n") + "99999,\n", Options{}, "in: line 8: it has no cost"},
		{"n,count\n" + rows("<N>,<N>\n") + "99999,timeout\n", Options{}, "in: line 8: count is \"timeout\""},
		{"n,count\n" + rows("<N>,<N>\n"), Options{Count: "time"}, `no column of numbers is called "time"`},
		{"n,count\n" + rows("<N>,<N>\n"), Options{Only: "z"}, "no series matches"},
		{"n,count\n#DIV/0!,3\n" + rows("<N>,<N>\n"), Options{}, "line 2: "},
		{"n,count\nabout 3,3\n" + rows("<N>,<N>\n"), Options{}, "line 2: a cell is not a number"},
		{"n,count\n" + rows("<N>,<N>\n") + "#NUM!,3\n", Options{}, `line 8: n is "#NUM!"`},
		{"n,count\n512,9\n\"1,024\",18\n", Options{}, `line 3: "1,024" has a thousands separator`},
		{"n;count\n512;9\n1 024;18\n", Options{}, "line 3: 1 024 has a thousands separator"},
		{"n;count\n512;9\n1.024;18\n", Options{}, "line 3: the size is 1.024, after 512"},
		{"loading\n" + google, Options{}, "pass; BM_a/{n}/threads:2=n."},
		{"\n", Options{}, "it is empty"},
		{"n,count\n", Options{}, "found 0 tables"},

		{bench, Options{}, "pass; A/n={n}-8=n."},
		{bench, Options{Count: "B"}, "pass; A/n={n}-8=n^2."},
		{bench, Options{Count: "allocs/op", Expect: "1"}, "pass; A/n={n}-8=1."},
		{bench, Options{Count: "flops"}, "one of B/op, allocs/op, ns/op"},
		{bench + "BenchmarkA/n=99999-8 \t 100 \t 12", Options{Expect: "n"}, "inconclusive; A/n={n}-8=n."},
		{bench + "--- FAIL: BenchmarkA/n=99999\n", Options{}, "line 9: the run failed"},
		{bench + "BenchmarkA/n=99999-8 hello\n", Options{}, "line 9: parsing iteration count"},
		{rows("BenchmarkMD5Sum<N> 1 <3N> ns/op\nBenchmarkB/size-<N> 1 <NN> ns/op\nBenchmarkC-<N> 1 5 ns/op\n"), Options{}, "pass; MD5Sum{n}=n; B/size-{n}=n^2."},
		{rows("BenchmarkA/k=1/<N>KB 1 <3N> ns/op\nBenchmarkA/k=2/<N>KB 1 <NN> ns/op\n"), Options{}, "pass; A/k=1/{n}=n; A/k=2/{n}=n^2."},
		{rows("pkg: x\nBenchmarkA/<N> 1 <3N> ns/op\npkg: y\nBenchmarkA/<N> 1 <NN> ns/op\n"), Options{}, "pass; x.A/{n}=n; y.A/{n}=n^2."},
		{rows(`{"Action":"output","Output":"BenchmarkA/<N> \t"}` + "\n" + `{"Action":"output","Output":"1 <NN> ns/op\n"}` + "\n"), Options{}, "pass; A/{n}=n^2."},
		{"BenchmarkA-8 1 5 ns/op\n", Options{}, "no benchmark was run at several sizes"},

		{google, Options{}, "pass; BM_a/{n}/threads:2=n."},
		{google, Options{Count: "swaps"}, "pass; BM_a/{n}/threads:2=n^2."},
		{googleJSON(`{"run_name": "BM_a/<N>", "run_type": "aggregate", "aggregate_name": "mean", "cpu_time": <NN>},
			{"run_name": "BM_a/<N>", "run_type": "aggregate", "aggregate_name": "stddev", "cpu_time": 1},`), Options{}, "pass; BM_a/{n}=n^2."},
		{googleJSON(`{"name": "BM_a/<N>", "error_occurred": true, "error_message": "no memory"},`), Options{}, "BM_a/10 failed"},
		{googleJSON(`{"name": "BM_a/<N>", "error_occurred": true}, {"name": "BM_b/<N>", "cpu_time": <NN>},`), Options{Only: "_b"}, "pass; BM_b/{n}=n^2."},
		{googleJSON(`{"name": "BM_a/7", "error_occurred": true}, {"name": "BM_a/<N>", "cpu_time": <NN>},`), Options{Only: `a/\{n`}, "BM_a/7 failed"},
		{googleJSON(`{"name": "BM_a", "error_occurred": true}, {"name": "BM_b/<N>", "cpu_time": <NN>},`), Options{}, "BM_a failed"},
		{googleJSON(`{"run_name": "BM_a/<N>", "run_type": "aggregate", "aggregate_name": "mean", "cpu_time": <NN>},
			{"run_name": "BM_a/<N>", "run_type": "aggregate", "aggregate_name": "median", "cpu_time": <3N>},`), Options{}, "pass; BM_a/{n}=n."},
		{googleJSON(`{"name": "BM_a/<N>", "cpu_time": <N>, "items_per_second": 5},`), Options{Count: "items_per_second"}, "is a rate"},
		{google[:300], Options{}, "in: line 1: unexpected end"},
		{"Benchmark   Time   CPU   Iterations\nBM_a/8  1 ns  1 ns  100\n", Options{}, "--benchmark_format=json"},
	} {
		if got := outcome(t, c.text, c.options); !strings.Contains(got, c.want) {
			t.Errorf("%.120q with %+v:\ngot  %s\nwant %s", c.text, c.options, got, c.want)
		}
	}
	for text, want := range map[string]bool{bench: true, google: true, "n,count\n" + rows("<N>,<N>\n"): true, "step,energy\n" + rows("<N>,<N>\n"): false} {
		if Recognise([]byte(text)) != want {
			t.Errorf("Recognise(%.40q) is not %v", text, want)
		}
	}
}

func TestCommands(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	for _, c := range []struct {
		script  string
		options Options
		want    string
	}{
		{"echo size {n} took $(({n} * {n})) steps on x86", Options{Expect: "n"}, "fail; =n^2."},
		{"echo steps: {n} >&2; echo 5 done", Options{Pattern: `steps: (\S+)`}, "pass; =n."},
		{"echo {n},500", Options{}, "it printed 1,500, which may be one number or"},
		{"echo {n}; [ {n} -lt 500 ] || { echo no memory >&2; exit 3; }", Options{}, "it failed (exit status 3): no memory"},
		{"echo size; : {n}", Options{}, "it printed no number"},
		{"echo -{n}", Options{}, "not negative"},
		{"echo {n}; [ {n} -lt 1000 ] || sleep 60", Options{Timeout: "2s", Expect: "n"}, "inconclusive; =n."},
		{"sleep 60; : {n}", Options{Timeout: "50ms"}, "it timed out after 50ms"},
		{"echo 1", Options{}, "has no {n}"},
	} {
		c.options.Command, c.options.Sizes = []string{"sh", "-c", c.script}, "1..1k"
		if got := outcome(t, "", c.options); !strings.Contains(got, c.want) {
			t.Errorf("%s:\ngot  %s\nwant %s", c.script, got, c.want)
		}
	}
}

func TestInstructions(t *testing.T) {
	if _, err := exec.LookPath("valgrind"); err != nil {
		t.Skip("there is no valgrind")
	}
	options := Options{Count: "instructions", Sizes: "20,80,320,1280", Command: []string{"sh", "-c", "i=0; while [ $i -lt {n} ]; do i=$((i+1)); done"}}
	if got := outcome(t, "", options); got != "pass; =n." {
		t.Error(got)
	}
}

func TestSizes(t *testing.T) {
	if got := Sizes(1000, 100_000); !slices.Equal(got, []int{1000, 2000, 4000, 8000, 16000, 32000, 64000, 100000}) || Sizes(0, 5) != nil {
		t.Error(got)
	}
	for text, want := range map[string]string{
		"1k..1M:x10": "[1000 10000 100000 1000000]", "10..16:+2,3": "[3 10 12 14 16]", "1Ki,2^4,1e2,1.5k": "[16 100 1024 1500]", "1..4": "[1 2 3 4]", "7..7": "[7]",
		"0..9": "", "9..1": "", "1..9:x1": "", "1..1M:+1": "", "1.5": "", "1..": "", "2^9999": "",
	} {
		plan, err := Options{Command: []string{"{n}"}, Sizes: text}.plan()
		if (err != nil) != (want == "") || err == nil && fmt.Sprint(plan.Sizes) != want {
			t.Errorf("%s: got %v, %v; want %s", text, plan, err, want)
		}
	}
}

func FuzzRun(f *testing.F) {
	f.Add("a,n,count\n" + rows("x,<N>,<NN>\n"))
	f.Add(rows("BenchmarkA/<N>k-8 1 <3N> ns/op\n"))
	f.Add(googleJSON(`{"name": "BM_a/<N>", "cpu_time": <3N>},`))
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := analyse(t, text, Options{Expect: "n"}); err == nil {
			if figures, err := finding.FiguresOf[Figures](got); err != nil || got.Verdict == finding.Pass && len(figures.Points) < 4 {
				t.Error(got.Headline, err)
			}
		}
	})
}

package printout

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func learn(ignore string, runs ...string) *Model {
	var lines [][]string
	for _, run := range runs {
		lines = append(lines, strings.Split(run, "\n"))
	}
	if ignore == "" {
		return Learn(lines, nil)
	}
	return Learn(lines, regexp.MustCompile(ignore))
}

func TestWhatCountsAsAChange(t *testing.T) {
	for _, c := range []struct {
		name      string
		plain     []string
		run, want string
		varying   bool
	}{
		{"a value", []string{"sum 1.5\nn 3"}, "sum 0\nn 3", "“sum 1.5” became “sum 0”", false},
		{"a lost line", []string{"a\nb"}, "a", "“b” is missing", false},
		{"a repeated line", []string{"a"}, "a\na", "“a” is new", false},
		{"go test", []string{"--- PASS: T (0.00s)\nok  \tp\t0.003s"}, "--- PASS: T (0.01s)\nok  \tp\t1.2s", "", false},
		{"a log's clock", []string{"2026/01/02 10:00:01 x=1"}, "2026/01/02 10:00:09 x=1", "", false},
		{"a stopwatch", []string{"x=1 took 0s"}, "x=1 took 1m2.5s", "", false},
		{"a duration that is the result", []string{"falls for 3.2s"}, "falls for 0s", "“falls for 3.2s” became “falls for 0s”", false},
		{"a learnt timing", []string{"x 1 time:  9.1", "x 1 time: 10.3"}, "x 1 time: 4", "", false},
		{"a value beside one", []string{"x 1 (12ms)", "x 1 (13ms)"}, "x 2 (9ms)", "“x 1 (12ms)” became “x 2 (9ms)”", false},
		{"a random result", []string{"pi 3.14 time 5", "pi 3.15 time 5"}, "pi 9 time 5", "", true},
		{"a NaN in it", []string{"pi 3.14", "pi 3.15"}, "pi NaN", "“pi 3.14” became “pi NaN”", true},
		{"a map's order", []string{"a 1\nb 2\nc 3", "b 2\nc 3\na 1"}, "c 3\na 1\nb 2", "", false},
		{"a sort's order", []string{"a\nb", "a\nb"}, "b\na", "the order changed: “b” stands where “a” did", false},
		{"both", []string{"x\ny\na\nb", "y\nx\na\nb"}, "y\nx\nb\na", "the order changed: “b” stands where “a” did", false},
		{"a rate", []string{"x 1 at 9.1 MB/s", "x 1 at 8 MB/s"}, "x 1 at 7 MB/s", "", false},
		{"progress lines", []string{"at 1\nx 5", "at 1\nat 7\nx 5"}, "at 2\nat 3\nat 4\nx 5", "", true},
		{"workers", []string{"w 1 job 1\nw 2 job 2\nx", "w 2 job 1\nw 1 job 2\nx"}, "w 1 job 1\nw 1 job 2\nx", "", true},
	} {
		m := learn("", c.plain...)
		if got := m.Compare(strings.Split(c.run, "\n")).String(); got != c.want || (m.Varying != "") != c.varying {
			t.Errorf("%s: got %q, varying %q", c.name, got, m.Varying)
		}
	}
	if m := learn(`id \w+`, "id abc", "id xyz"); m.Varying != "" || !m.Mute {
		t.Errorf("ignored text leaves %+v", m)
	}
	if a, b := learn("", "x 1 (1ms)", "x 1 (2ms)"), learn("", "x 1 (3ms)"); a.Digest() != b.Digest() || a.Digest() == learn("", "x 2 (3ms)").Digest() {
		t.Error("the digest must follow results, and not timings")
	}
}

func TestErrorsAndNaNs(t *testing.T) {
	m := learn("", "max error 0.1\nlimit +Inf at 3")
	for run, want := range map[string]string{
		"max error NaN\nlimit +Inf at 3":                   "|max error NaN",
		"max error 0.1\nlimit +Inf at 4":                   "|",
		"max error 0.1\nlimit +Inf at 3\nmass NaNkg":       "|mass NaNkg",
		"max error 0.1\nlimit +Inf at 3\nInfo: TestIsNaN":  "|",
		"max error 0.1\nlimit +Inf at 3\ndid not converge": "did not converge|",
	} {
		if c := m.Compare(strings.Split(run, "\n")); c.Complaint()+"|"+c.NonFinite() != want {
			t.Errorf("%q gives %q and %q", run, c.Complaint(), c.NonFinite())
		}
	}
}

func TestCaptureIsBoundedAndMissesNothing(t *testing.T) {
	capture := func(middle string) []string {
		var c Capture
		for i := range 2 * headLines {
			_, _ = fmt.Fprintln(&c, i)
			if i == headLines+5 {
				_, _ = fmt.Fprintln(&c, middle)
			}
		}
		_, _ = c.Write([]byte(strings.Repeat("x", 3*lineBytes) + "end"))
		return c.Lines()
	}
	usual := capture("1")
	if len(usual) != headLines+1+tailLines || usual[len(usual)-1] != "end" {
		t.Fatalf("%d lines are kept", len(usual))
	}
	m := Learn([][]string{usual[headLines:][:2]}, nil)
	if m.Compare(capture("2")[headLines:][:2]).None() || m.Compare(capture("NaN")[headLines:][:2]).NonFinite() == "" {
		t.Error("a change in the middle is missed")
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("a 1\nb 2ms", "b 3ms\na 1", "a NaN\n# 4")
	f.Add("# 1", "1 #", "1 1")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		m := learn("", a, b)
		change := m.Compare(strings.Split(c, "\n"))
		if _, _ = change.Complaint(), change.NonFinite(); change.None() != (change.String() == "") {
			t.Error("a change has no description")
		}
		if again := m.Compare(strings.Split(a, "\n")); !again.None() {
			t.Errorf("a run differs from itself: %s", again)
		}
	})
}

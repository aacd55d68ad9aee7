package rulebook

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

func anyLimit(Tolerance) error { return nil }

func describe(all []*Rule) (lines []string) {
	for _, r := range all {
		lines = append(lines, strings.Join([]string{r.Name, r.Selects(), r.Does(), r.Reason}, "|"))
	}
	return lines
}

func golden(t testing.TB) string {
	text, err := os.ReadFile("testdata/v1.toml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestVersion1KeepsItsMeaning(t *testing.T) {
	const want = `[3 5 11 17 22 27 30]
||rel 1e-9|
single precision|files 'gpu/**', '*.f32'|ulps 4 as 'f32'|
|label 'Temp', 'E_*'|abs 1000e-15 last_digit 1|It's printed to four places.
|line '(?:^Step)|(?:^Cycle)' column 1, -1|exact|
|from '^Timing' to '^Total'|ignore|
||ignore 'pid \d+'|
|line 'residual'|last rel '.5'|`
	for _, text := range []string{golden(t), "\ufeff" + strings.ReplaceAll(golden(t), "\n", "\r\n")} {
		all, err := Parse(text, anyLimit)
		if err != nil {
			t.Fatal(err)
		}
		var starts []int
		for _, r := range all {
			starts = append(starts, r.At)
		}
		if got := fmt.Sprintln(starts) + strings.Join(describe(all), "\n"); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestMistakesAreNamedByLine(t *testing.T) {
	for text, want := range map[string]string{
		"future = 1\nversion = 2\n???":              "line 2: these rules are in version 2",
		"version = 'one'":                           "line 1: version wants",
		"[[rule]]\nrel = 1\nversion = 1":            "line 3: version belongs at the top",
		"[[rule]]\n\nrtol = 1":                      `line 3: unknown key "rtol"; did you mean rel?`,
		"[[rule]]\nlabels = ['x']":                  "did you mean label?",
		"[[rule]]\nlast-digit = 1":                  "did you mean last_digit?",
		"[[rule]]\nzzz = 1":                         "the keys are files, line",
		"[[rule]]\nrel = 1\nrel = 2":                "line 3: rel is already set on line 2",
		"# rules\n[rule]\nrel = 1":                  "line 2: each rule starts with",
		"rule = [{rel = 1}]":                        "line 1: each rule starts with",
		"\nlabel = 'x'":                             "line 2: label belongs in a rule",
		"[[rule]]\nline = '('":                      "line 2: line is not a regular expression: missing closing )",
		"[[rule]]\nrel = 1\nline = \"\\d\"\n\n":     "line 3: this is not TOML",
		"[[rule]]\nrel = 1\nline = 'x\n\n\n":        "line 3: this is not TOML",
		"[[rule]]\nname = “a”\n":                    "line 2: this is not TOML: U+201C",
		"rel\u00a0= 1\n":                            "line 1: this is not TOML: U+00A0",
		"rel =\u00a01\n":                            "line 1: this is not TOML: U+00A0",
		"[[rule]]\nrel =":                           "line 2: this is not TOML",
		"[[rule]]\nfiles = '[a'":                    "line 2: files '[a' is not a glob",
		"[[rule]]\ncolumn = 'Temp'":                 "for a column's name, use label",
		"[[rule]]\ncolumn = 0":                      "line 2: column counts",
		"[[rule]]\nlabel = []":                      "line 2: label is an empty list",
		"[[rule]]\nrel = true":                      "line 2: rel wants one value",
		"[[rule]]\nignore = 1":                      "line 2: ignore wants true or false",
		"\n[[rule]]\nlabel = 'x'":                   "line 2: the rule that starts here does nothing",
		"[[rule]]\nignore = true\nrel = 1":          "both ignore and a tolerance",
		"[[rule]]\nlast = true":                     "no line or from pattern",
		"[[rule]]\nline = 'x'\nlast=true\ncolumn=1": "picks whole lines",
	} {
		if _, err := Parse(text, anyLimit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzWhatIsReadCanBeWritten(f *testing.F) {
	f.Add(golden(f))
	f.Add("[[rule]]\nlabel = \"it's \\\\ \\u001b\"\nignore = true")
	f.Fuzz(func(t *testing.T, text string) {
		all, err := Parse(text, func(limits Tolerance) error {
			if !regexp.MustCompile(`^\{[\w. -]*\}$`).MatchString(fmt.Sprint(limits)) {
				return errors.New("not a limit")
			}
			return nil
		})
		if err != nil {
			if mistake, ok := errors.AsType[*Mistake](err); !ok || mistake.Line < 1 || mistake.Line > 1+strings.Count(text, "\n") {
				t.Fatalf("%v names no line", err)
			}
			return
		}
		written := ""
		for _, r := range all {
			written += r.TOML()
		}
		again, err := Parse(written, anyLimit)
		if err != nil || fmt.Sprint(describe(again)) != fmt.Sprint(describe(all)) {
			t.Fatalf("%s\nreads as %q, %v", written, describe(again), err)
		}
	})
}

func TestGlobsAndLabels(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		glob, label   bool
	}{
		{"*.log", "a/b/c.log", true, true},
		{"b/*.log", "a/b/c.log", true, false},
		{"/b/*.log", "a/b/c.log", false, false},
		{"a/*.log", "a/b/c.log", false, true},
		{"a/**/c.log", "a/c.log", true, false},
		{"a/", "a/b/c.log", true, false},
		{"x[1]", "x[1]", false, true},
		{`f\*`, "f*", true, true},
		{`f\*`, "fg", false, false},
		{"Temp", "Temp #2", false, false},
	} {
		if glob, label := Glob(c.pattern).Match(c.name), MatchLabel(c.pattern, c.name); glob != c.glob || label != c.label {
			t.Errorf("%+v: got %v, %v", c, glob, label)
		}
	}
}

func FuzzShortcutsKeepTheMeaning(f *testing.F) {
	f.Add(`(?i)time|^a+b`, "TIME 1")
	f.Add("", "\xef\xef0\u00a0x")
	f.Add(`(ab|cd*)e?`, "  12 c: x=-1.5 (\xff)")
	f.Fuzz(func(t *testing.T, pattern, line string) {
		if p, err := Compile(pattern); err == nil && p.Finds([]byte(line)) != p.MatchString(line) {
			t.Errorf("%q on %q", pattern, line)
		}
		if !MatchLabel(QuoteLabel(line), line) {
			t.Errorf("the label %q doesn't match itself", line)
		}
		if like := LinesLike(line); !MustCompile(like).MatchString(line) {
			t.Errorf("%q doesn't match %q", like, line)
		}
	})
}

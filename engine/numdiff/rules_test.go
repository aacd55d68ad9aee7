package numdiff_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// under takes rules with "; " for each newline.
func under(rules ...string) numdiff.Options {
	text := "version = 1\n"
	for _, rule := range rules {
		text += "[[rule]]\n" + strings.ReplaceAll(rule, "; ", "\n") + "\n"
	}
	return numdiff.Options{Rules: &numdiff.Rules{Path: "r.toml", Text: text}}
}

func withRel(rel string, o numdiff.Options) numdiff.Options {
	o.Rel = rel
	return o
}

func TestRules(t *testing.T) {
	const tableA, tableB = "Step T P\n1 1.00 5.0\n", "Step T P\n1 1.01 9.0\n"
	const timed = "x 1\nTiming\nsolve 3\nTotal\n"
	const solves = "Solve\nr 9\nr 1\nSolve\nr 8\nr 2\n"
	const pass, fail, inconclusive = finding.Pass, finding.Fail, finding.Inconclusive
	block := under("from = '^Timing'; to = '^Total'; ignore = true")
	for name, c := range map[string]struct {
		a, b    string
		options numdiff.Options
		verdict finding.Verdict
		says    string
	}{
		"label and column":       {tableA, tableB, under("label = 'T'; rel = 0.01", "column = -1; ignore = true"), pass, "The rules ignore 1 more number"},
		"others must be equal":   {tableA, tableB, under("label = 'P'; ignore = true"), fail, "T on line 2"},
		"selectors all hold":     {tableA, tableB, under("rel = 0.01", "label = 'P'; column = 2; ignore = true"), fail, "line 4 (label 'P' column 2) matched nothing"},
		"the later wins":         {tableA, tableB, under("label = 'P'; exact = true", "line = '1'; rel = 0.5"), pass, "line 2 judged no number"},
		"the later tightens":     {tableA, tableB, under("line = '1'; rel = 0.5", "label = 'P'; exact = true"), fail, "P on line 2"},
		"parts beat files":       {tableA, tableB, under("label = 'P'; exact = true", "files = '*.txt'; rel = 0.5"), fail, "P on line 2"},
		"files beat the default": {tableA, tableB, under("files = 'b.txt'; rel = 0.5", "exact = true"), pass, "rel 0.5"},
		"other files":            {tableA, tableB, under("files = '*.log'; rel = 0.5"), fail, "being for other files"},
		"options beat default":   {tableA, tableB, withRel("1e-9", under("rel = 0.5")), fail, "outside rel 1e-9"},
		"rules beat options":     {tableA, tableB, withRel("0.01", under("label = 'P'; abs = 4")), pass, "what the rules allow"},
		"on the limit":           {"x 1.0\n", "x 1.1\n", under("label = 'x'; abs = 0.1"), pass, ""},
		"no limit covers NaN":    {"x 1\n", "x nan\n", under("label = 'x'; rel = 2"), fail, "NaN"},
		"all numbers ignored":    {tableA, tableB, under("label = '*'; ignore = true"), inconclusive, "No number was compared"},
		"all lines ignored":      {tableA, tableB, under("files = '*'; ignore = true"), inconclusive, "No number was compared"},
		"only these lines":       {"a 1\nE 2\n", "b\nc\nE 2\n", under("ignore = true", "line = '^E'; exact = true"), pass, "The one number"},
		"masked text":            {"at 12:00 x 1\n", "at 13:30 x 2\n", under(`ignore = '\d+:\d+'`), fail, "1 against 2"},
		"masked heading":         {"T P @a\n1 5\nz 1 @c\n", "T P @b\n1 6\nz 1 @d\n", under(`ignore = '@.'`, "label = 'P'; abs = 1"), pass, ""},
		"block of any length":    {timed + "y 2\n", "x 1\nTiming\nio 1\nsolve 4\nTotal 5\ny 2\n", block, pass, "All 2 numbers"},
		"after a block":          {timed + "y 2\n", timed + "y 3\n", block, fail, "y on line 5"},
		"cut off in a block":     {timed, "x 1\nTiming\nsol", block, fail, "b ends inside the block that starts on its line 2"},
		"a block never ends":     {timed + "y 2\n", timed + "y 3\n", under("from = '^Timing'; to = 'Totl'; ignore = true"), inconclusive, "never ends"},
		"up to a pattern":        {"host a\nGo\nx 1\n", "host b\nmore\nGo\nx 1\n", under("to = '^Go'; ignore = true"), pass, ""},
		"tolerance in a block":   {"x 1\n[\nx 1\n]\n", "x 2\n[\nx 2\n]\n", under(`from = '\['; to = '\]'; abs = 1`), fail, "1 of 2 numbers is outside"},
		"last match":             {"r 9\nr 5\nr 1.0\nend\n", "r 7\nr 1.1\nend\n", under("line = '^r'; last = true; abs = 0.1"), pass, "text on"},
		"last match differs":     {"r 9\nr 1\n", "r 9\nr 1\nr 2\n", under("line = '^r'; last = true"), fail, "1 against 2"},
		"no last match in b":     {"x 1\nr 1\n", "x 1\n", under("line = '^r'; last = true"), fail, ""},
		"last of each block":     {solves, "Solve\nr 3\nSolve\nr 2\n", under("from = '^Solve'; line = '^r'; last = true"), fail, "1 of 2 numbers differs"},
		"last block":             {solves, "Solve\nr 8\nr 2\n", under("from = '^Solve'; last = true"), pass, "All 2 numbers"},
	} {
		t.Run(name, func(t *testing.T) {
			r := compare(t, c.a, c.b, c.options)
			said := r.Headline + strings.Join(r.Evidence.Notes, " ")
			if r.Verdict != c.verdict || !strings.Contains(said, c.says) || !strings.Contains(said, "r.toml") {
				t.Errorf("got %s: %s\nwant %s: %s", r.Verdict, said, c.verdict, c.says)
			}
			rowsAgreeWithFigures(t, r)
		})
	}
}

// rowsAgreeWithFigures checks that browsing, live and stored, judges as the run did.
func rowsAgreeWithFigures(t *testing.T, r result) {
	t.Helper()
	live := r.allRows(t)
	var failing, ignored int64
	for _, row := range live {
		for _, pair := range row.Pairs {
			if pair.Failing {
				failing++
			} else if pair.Ignored {
				ignored++
			}
		}
	}
	if failing != r.Failing || ignored != r.Ignored {
		t.Errorf("the rows have %d failing and %d ignored pairs, the figures %d and %d", failing, ignored, r.Failing, r.Ignored)
	}
	var err error
	if r.source, err = numdiff.Stored(r.Finding); err != nil {
		t.Fatal(err)
	}
	for _, row := range r.allRows(t) {
		if row.Pairs != nil && !reflect.DeepEqual(row.Pairs, live[row.Index].Pairs) {
			t.Errorf("stored %+v, live %+v", row.Pairs, live[row.Index].Pairs)
		}
	}
}

// Tables span blocks and swap their columns, so a block that takes the wrong headings fails.
func TestRulesAreTheSameOnAnyNumberOfCores(t *testing.T) {
	const tables, rows = 4, 4000
	var a, b strings.Builder
	for table := range tables {
		heading, format := "Step Loose Tight\n", "%d %.60f %.60f\n"
		if table%2 == 1 {
			heading, format = "Step Tight Loose\n", "%[1]d %.60[3]f %.60[2]f\n"
		}
		a.WriteString("Timing\nio 1\nTotal\n" + heading)
		b.WriteString("Timing\n" + strings.Repeat("io 2\n", 1+table/3*5) + "Total\n" + heading)
		for i := range rows {
			tight := 1 / float64(i+3)
			fmt.Fprintf(&a, format, i, 1.5, tight)
			if i == rows/2 {
				tight *= 1.001
			}
			if table != 2 || i != 3000 {
				fmt.Fprintf(&b, format, i, 1.6, tight)
			}
		}
	}
	options := under("label = 'Loose'; rel = 0.1", "from = '^Timing'; to = '^Total'; ignore = true")
	var first result
	for _, workers := range []int{1, 2, 7} {
		numdiff.SetWorkers(t, workers)
		r := compare(t, a.String(), b.String(), options)
		if r.Failing != tables || r.OnlyInA != 1 || r.OnlyInB != 0 || r.Rules[0].Numbers != tables*rows-1 || r.Rules[0].Failing != 0 {
			t.Fatalf("%d workers: %s %+v", workers, r.Headline, r.Rules)
		}
		if workers == 1 {
			first = r
		} else if !reflect.DeepEqual(r.Figures, first.Figures) || !reflect.DeepEqual(r.Evidence, first.Evidence) {
			t.Errorf("%d workers give another result than 1", workers)
		}
	}
	row, err := first.source.RowOfLine(t.Context(), 0, 2*rows)
	if err != nil {
		t.Fatal(err)
	}
	window, err := first.source.Window(t.Context(), numdiff.Query{Around: row})
	if err != nil || window.Rows[0].Pairs[2].Rule != 2 || window.Rows[0].Pairs[1].Rule != 0 {
		t.Errorf("got %+v, %v", window.Rows, err)
	}
}

func TestLastMatchOfStreamsThatAreNotKept(t *testing.T) {
	inputs := input.NewSet(input.Options{Stdin: strings.NewReader("r 9\nr 1\n")})
	t.Cleanup(func() { _ = inputs.Close() })
	inputs.Provide("b", func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("r 7\nr 4\nr 1\n")), nil })
	request, err := numdiff.NewRequest("-", "b", under("line = 'r'; last = true"))
	if err != nil {
		t.Fatal(err)
	}
	if f, err := numdiff.Run(t.Context(), request, engine.Env{Inputs: inputs}); err != nil || f.Verdict != finding.Pass {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestSavingOnlyAppends(t *testing.T) {
	path := filepath.Join(t.TempDir(), "r.toml")
	options, err := under().WithRule(numdiff.NewRule{Label: "f*", Ignore: true})
	if err != nil {
		t.Fatal(err)
	}
	const added = "\n[[rule]]\nlabel = 'f\\*'\nignore = true\n"
	for before, want := range map[string]string{
		"# mine\nrel = 1 # why":  "# mine\nrel = 1 # why\n" + added,
		"\ufeff# caf\xe9\r\n":    "\ufeff# caf\xe9\r\n" + strings.ReplaceAll(added, "\n", "\r\n"),
		"# saved once\n" + added: "# saved once\n" + added,
		"":                       "version = 1\n" + added,
		"not rules\n":            "not rules\n",
		"\xff\xfe#\x00\n\x00":    "\xff\xfe#\x00\n\x00",
	} {
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := options.Rules.Save(t.Context(), path)
		if after, _ := os.ReadFile(path); string(after) != want || (err == nil) != strings.Contains(want, "[[rule]]") {
			t.Errorf("%q became %q, %v", before, after, err)
		}
	}
	if _, err := options.Rules.Save(t.Context(), path+".sh"); err == nil {
		t.Error("made a file that is not .toml")
	}
}

// Some block ends between a table's names and its units, and the labels must survive that.
func TestLabelsSurviveABlockThatEndsAmongHeadings(t *testing.T) {
	side := func(value string) string {
		return join(generate(1500, func(i int) string { return "Step Loose" + strings.Repeat(" ", 200+i%7) + "\n[s] [K]\n1 " + value }))
	}
	numdiff.SetWorkers(t, 3)
	r := compare(t, side("1.5"), side("1.6"), under("label = 'Loose'; abs = 1"))
	if r.Verdict != finding.Pass || r.Rules[0].Numbers != 1500 {
		t.Error(r.Headline)
	}
	rowsAgreeWithFigures(t, r)
}

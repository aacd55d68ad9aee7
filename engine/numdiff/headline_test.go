package numdiff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/numdiff"
)

func TestHeadlines(t *testing.T) {
	for _, c := range []struct{ a, b, tolerance, want string }{
		{"1 2\n", "1.0 2\n", "exact", "All 2 numbers are equal."},
		{"ok\n", "ok\n", "exact", "The text is the same, and there are no numbers in it."},
		{"-0.0 1\n", "0.0 1\n", "exact", "All 2 numbers are equal; only the sign of zero differs, in 1 place."},
		{"1\nnan\n", "1\nNaN\n", "exact", "All 2 numbers are equal. 1 number is NaN on both sides, on line 2."},
		{"1\n2\n3\n", "1\n", "exact", "b ends early, at line 1; a has 2 more lines. The one number compared is equal."},
		{"", "1\n", "exact", "a is empty; b has 1 line."},
		{"x 1.25\ny 2\n", "x 1.2", "exact", "b ends early, partway through line 1; a has 1 more line."},
		{"gnu\n1\n", "intel\n1\n", "exact", "1 line differs in text (on line 1). The one number compared is equal."},
		{"e 91530.094 181725.41\n", "e 91530.086 181725.42\n", "ulps 1 as f32",
			"2 of 2 numbers differ, each by exactly 1 float32 ULP. All are within 1 float32 ULP, with nothing to spare."},
		{"x 0.3 1\n", "x 0.30000000000000004 1\n", "exact", "1 of 2 numbers differs, by exactly 1 float64 ULP: x on line 1 (0.3 against 0.30000000000000004)."},
		{"p 1.234 q 5.678\n", "p 1.235 q 5.676\n", "exact",
			"2 of 2 numbers differ, each by at most 2 in the last printed digit. The first is p on line 1 (1.234 against 1.235)."},
		{"1200 800\n", "1199 801\n", "abs 4", "2 of 2 numbers differ, each by exactly 1. All are within abs 4, by a factor of 4."},
		{"T 2.0\nT 4.0\n", "T 2.0\nT nan\n", "rel 1", "1 of 2 numbers is outside rel 1. 1 involves NaN or Inf, in T on line 2 (4.0 against nan)."},
		{"E 1.5000000001 Me 4.2e-12\n", "E 1.5000000004 Me -1.1e-13\n", "exact",
			"2 of 2 numbers differ. The large relative errors are all in values below 5e-12 (Me); the rest agree to rel 2e-10."},
		{"q 1.6e-19\nq 3.2e-19\n", "q 3.3e-19\nq 6.4e-19\n", "exact",
			"2 of 2 numbers differ. The first is q on line 1 (1.6e-19 against 3.3e-19); it is also the worst, at 52% (abs 1.7e-19)."},
		{"Step T\n1 3.00000\n2 4.00000\n3 5.00000\nCPU 5.0\n", "Step T\n1 3.00003\n2 4.00200\n3 5.10000\nCPU 9.0\n", "exact",
			"4 of 7 numbers differ. Timings aside, the error in T grows from rel 1e-5 on line 2 to 2% on line 4."},
		{"T 3.00000001\nT 4.0\nT 5.00000001\n", "T 3.00000002\nT 5.0\nT 5.00000002\n", "exact",
			"3 of 3 numbers differ. The first is T on line 1 (3.00000001 against 3.00000002); the one large error is 20%, in T on line 2."},
		{"relaxation time = 1.5\nE = 2.5\n", "relaxation time = 2.9\nE = 2.75\n", "exact",
			"2 of 2 numbers differ. The first is relaxation time on line 1 (1.5 against 2.9); it is also the worst, at 48%."},
		{"E 1.50\nparticles 981\nElapsed 3.5\n", "E 1.51\nparticles 240\nElapsed 1.0\n", "rel 0.1",
			"2 of 3 numbers are outside rel 0.1. All look like counts and timings. Counts differ by up to 76% (particles)."},
		{"f 10.5 r 3.5\nf 2.5 r 1.25\nfinal 2.000001\n", "f 19.5 r 4.5\nf 2.5 r 1.75\nfinal 2.000003\n", "exact",
			"4 of 5 numbers differ. The first is f on line 1 (10.5 against 19.5); it is also the worst, at 46%. f is equal again by line 2, and from line 3 on, they agree to rel 1e-6."},
		{"1\n2\n3\n4\n", "1\nSegmentation fault\n", "exact", `b ends early, at line 2, with "Segmentation fault"; a has 2 more lines. The one number compared is equal.`},
		{"1 2\n", "1 2 3\n", "exact", "1 line differs in text (on line 1: 2 numbers against 3)."},
		{"1.5,2\n", "1.5 2\n", "exact", "1 line differs in text (on line 1: in the separators)."},
		{"1\t\t3\n", "1\t3\t\n", "exact", "1 line differs in text (on line 1: an empty cell is elsewhere)."},
		{"\t3\n", "3\t\n", "exact", "1 line differs in text (on line 1: an empty cell is elsewhere)."},
		{"x 1\ny 2\nz 3\n", "x 1\nz 3\ny 2\n", "exact", "The lines are the same, but in another order, from line 2."},
	} {
		if got := compare(t, c.a, c.b, tolerance(t, c.tolerance)).Headline; got != c.want {
			t.Errorf("%q against %q:\n got %s\nwant %s", c.a, c.b, got, c.want)
		}
	}
}

func TestAdvice(t *testing.T) {
	for want, pair := range map[string][2]string{
		"--decimal-comma a": {"mean 2,75\n", "mean 2.75\n"},
		"--last-digit 1":    {"0.474966\n", "4.749655985280e-01\n"},
	} {
		if notes := compare(t, pair[0], pair[1], numdiff.Options{}).Evidence.Notes; !strings.Contains(strings.Join(notes, " "), want) {
			t.Errorf("%q: the notes are %q, want %s", pair, notes, want)
		}
	}
}

func TestLabels(t *testing.T) {
	for text, want := range map[string]string{
		"1 2\n":                                                                "column 1|column 2",
		"Step Temp\n---- ----\n1 2\n":                                          "Step|Temp",
		"Results\n# t x\n[s] [m]\n0 0\n1 2\n":                                  "t|x",
		"name,\"mean, m\",theta[1]\nalpha,1,2\n":                               "mean, m|theta[1]",
		"Step, Energy\n 72, En 4.5\n":                                          "Step|En",
		"a b\nthe run took about 5 days in all\n1 2\n":                         "column 1|column 2",
		"DEAL::  ||f|| = 1, p_unit = [ 2 3 ] dt=4ms 5\n":                       "||f|||p_unit|p_unit #2|dt|dt #2",
		"Loop time of 0.2 on 4 procs\n":                                        "Loop time|Loop time #2",
		"  \"forces\": [\n 1.5,\n":                                             "forces",
		"   x  y\n0  1.5  2.5\n":                                               "column 1|x|y",
		"Nlocal: 1000 ave 1010 max\n":                                          "Nlocal|Nlocal #2",
		"lp__,mu\n# Adapted\n# Step size = 0.1\n# Diagonal:\n# 1, 2, 3\n1,2\n": "lp__|mu",
		"Results, first run\n# t x\n1 2\n":                                     "t|x",
		"4000 atoms\n":                                                         "atoms",
	} {
		rows := compare(t, text, text, numdiff.Options{}).allRows(t)
		var labels []string
		for _, span := range rows[len(rows)-1].A.Spans {
			labels = append(labels, span.Label)
		}
		if got := strings.Join(labels, "|"); got != want {
			t.Errorf("%q: the labels are %s, want %s", text, got, want)
		}
	}
}

func TestHeadingsReachLaterBlocks(t *testing.T) {
	a, heading := table(20000, 0), []string{"x y z\n"}
	r := compare(t, join(heading, a), join(heading, a[:19000], table(20000, 1e-9)[19000:]), numdiff.Options{})
	var labels []string
	for _, column := range r.Columns {
		labels = append(labels, column.Label)
	}
	if !slices.Equal(labels, []string{"x", "y", "z"}) || r.Columns[2].FirstLine != 19002 || r.Columns[2].Differing != 1000 {
		t.Errorf("the columns are %+v", r.Columns)
	}
}

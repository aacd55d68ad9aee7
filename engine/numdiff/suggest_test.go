package numdiff_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// suggested gives the rules for a pair, and the result under them.
func suggested(t *testing.T, a, b string) (*numdiff.Rules, result) {
	t.Helper()
	request, err := numdiff.NewRequest("a", "b", numdiff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	request.Dir = t.TempDir()
	for name, text := range map[string]string{"a": a, "b": b} {
		if err := os.WriteFile(filepath.Join(request.Dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if request, err = numdiff.Suggest(t.Context(), request, engine.Env{}, "r.toml"); err != nil {
		t.Fatal(err)
	}
	options, err := finding.OptionsOf[numdiff.Options](request)
	if err != nil {
		t.Fatal(err)
	}
	r := compare(t, a, b, options)
	if (r.Verdict == finding.Fail) != (options.Rules.LooksReal != nil) {
		t.Errorf("%s, yet these look real: %q", r.Verdict, options.Rules.LooksReal)
	}
	for _, use := range r.Rules {
		if use.Reason == "" || use.Numbers+use.Lines == 0 {
			t.Errorf("a rule has no reason or no use: %+v", use)
		}
	}
	return options.Rules, r
}

// series is a table of x, which b has as change makes it. noise is between -1 and 1.
func series(format string, x func(i float64) float64, change func(i, x, noise float64) float64) [2]string {
	random := rand.New(rand.NewPCG(3, 3))
	sides := [2]string{"Step x\n", "Step x\n"}
	for i := range 200 {
		value := x(float64(i))
		sides[0] += fmt.Sprintf("%d "+format+"\n", i, value)
		sides[1] += fmt.Sprintf("%d "+format+"\n", i, change(float64(i), value, 2*random.Float64()-1))
	}
	return sides
}

func TestSuggest(t *testing.T) {
	const full = "%.16e"
	smooth := func(i float64) float64 { return 2 + math.Sin(i) }
	noisy := func(rel float64) func(_, x, noise float64) float64 {
		return func(_, x, noise float64) float64 { return x * (1 + rel*noise) }
	}
	except := func(from, to, factor float64) func(i, x, noise float64) float64 {
		return func(i, x, noise float64) float64 {
			if from <= i && i <= to {
				return x * factor
			}
			return x * (1 + 1e-13*noise)
		}
	}
	for name, c := range map[string]struct {
		sides      [2]string
		rule, real string
	}{
		"relative": {series(full, smooth, noisy(2.9e-10)), "label = 'x'\nrel = 3e-10\n", ""},
		"ULPs":     {series(full, smooth, func(_, x, _ float64) float64 { return math.Nextafter(x, 9) }), "ulps = 1\n", ""},
		"float32": {series("%.8e", func(i float64) float64 { return float64(float32(smooth(i))) },
			func(_, x, _ float64) float64 { return float64(math.Nextafter32(float32(x), 9)) }), "ulps = 1\nas = 'f32'", ""},
		"last digit": {series("%.3f", smooth, noisy(1e-4)), "last_digit = 1", ""},
		"floor": {series(full, func(i float64) float64 { return math.Sin(i * math.Pi / 4) },
			func(_, x, noise float64) float64 { return x + 9e-15*noise }), "abs = 9e-15\nrel = 2e-14", ""},
		"cancellation":   {series("%.8e", math.Sin, func(_, x, noise float64) float64 { return x + 9e-7*noise }), "label = 'x'\nabs = 9e-7\nreason", ""},
		"a large offset": {series(full, math.Sin, func(_, x, _ float64) float64 { return x + 9e-7 }), "", "x, in 200 places"},
		"timings":        {[2]string{"E 1.5\nStep 1 CPU = 0.5\nDone in 3 s\n", "E 1.5\nStep 1 CPU = 0.7\nDone in 4 s\n"}, "label = ['CPU', 'Done']\nignore = true", ""},
		"bare time":      {[2]string{"E 1.5\ntime = 0.5\n", "E 1.5\ntime = 0.7\n"}, "label = 'time'", ""},
		"dates":          {[2]string{"Started Mon Jan 15 12:34:56 2024\n2024-01-15T10:00:00Z E 1.500\n", "Started Tue Jan 16 02:00:00 2024\n2024-01-16T11:00:00Z E 1.501\n"}, `line = '^\s*Started'`, ""},
		"processes":      {[2]string{"on 1 procs\nN: 8 ave 8 max 8 min\nE 1.5\n", "on 2 procs\nN: 4 ave 5 max 3 min\nE 1.5\n"}, "'N*'", ""},
		"statistics":     {[2]string{"on 1 procs\nN: 8 ave 8 max 8 min\n", "on 1 procs\nN: 4 ave 5 max 3 min\n"}, "", "N, in 1 place"},

		"one wrong value":        {series(full, smooth, except(50, 50, 1.01)), "rel = ", "x, in 1 place"},
		"one slightly wrong":     {series(full, smooth, except(50, 50, 1+1e-7)), "rel = ", "x, in 1 place"},
		"a jump":                 {series(full, smooth, except(100, 200, 1+1e-6)), "rel = ", "x, in 100 places"},
		"a bias":                 {series(full, smooth, except(0, 200, 1+1e-6)), "", "always the same way"},
		"growth":                 {series(full, smooth, func(i, x, _ float64) float64 { return x * (1 + math.Pow(1.17, i)*1e-15) }), "", "x, in 200 places"},
		"a spike":                {series(full, smooth, except(50, 50, 1+1e-9)), "rel = ", "x, in 1 place"},
		"a factor, both signs":   {series(full, math.Sin, except(0, 200, 1+1e-6)), "", "always the same way"},
		"an offset":              {series(full, math.Cos, func(_, x, _ float64) float64 { return x + 1e-8 }), "", "always the same way"},
		"an offset through zero": {series(full, math.Sin, func(_, x, _ float64) float64 { return x + 1e-8 }), "", "x, in 200 places"},
		"one noisier column": {[2]string{
			series(full, smooth, noisy(0))[0] + strings.Replace(series(full, smooth, noisy(0))[0], "x", "y", 1),
			series(full, smooth, noisy(1e-14))[1] + strings.Replace(series(full, smooth, noisy(1e-6))[1], "x", "y", 1),
		}, "Check this", ""},
		"a drift":           {series(full, smooth, func(i, x, _ float64) float64 { return x * (1 + 2e-8*i) }), "", "always the same way"},
		"all last digits":   {series("%.2f", smooth, func(_, x, _ float64) float64 { return x + 0.01 }), "", "always the same way"},
		"one repeated flip": {series("%.5f", func(float64) float64 { return 1.5 }, func(_, x, _ float64) float64 { return x + 1e-5 }), "last_digit = 1", ""},
		"a doubled tail":    {series(full, func(i float64) float64 { return math.Exp(-i / 4) }, except(100, 200, 2)), "rel = ", "x, in 100 places"},
		"five among equals": {series(full, smooth, func(i, x, _ float64) float64 {
			if int(i)%40 == 0 {
				return x * (1 + 1e-8)
			}
			return x
		}), "", "other values are equal"},
		"a faint shift":        {[2]string{series(full, smooth, noisy(0))[0] + "y 1.0000000000000002\n", series(full, smooth, except(0, 200, 1+1e-10))[1] + "y 1.0000000000000004\n"}, "ulps = ", "always the same way"},
		"a lone energy":        {[2]string{"d 0.81\nE -76.026765673120\n", "d 0.81\nE -76.026865673120\n"}, "", "E, in 1 place"},
		"a setting":            {[2]string{"dt = 0.101\nE 1.5\n", "dt = 0.102\nE 1.5\n"}, "", "changed setting"},
		"a worse error":        {[2]string{"E 76.5\nL2 error 1.2e-14\n", "E 76.5\nL2 error 8.1e-10\n"}, "", "L2 error"},
		"vortex cores":         {[2]string{"E 1.5\nVortex cores 4\n", "E 1.5\nVortex cores 5\n"}, "", "whole numbers"},
		"machine's cores":      {[2]string{"E 1.5\nNumber of cores 4\n", "E 1.5\nNumber of cores 5\n"}, "ignore = true", ""},
		"t in seconds":         {[2]string{"E 1.5\nStep done, t = 1.5 s\n", "E 1.5\nStep done, t = 2.5 s\n"}, "", "t, in 1 place"},
		"a model's date":       {[2]string{"E 1.5\nModel date 2001-01-05\n", "E 1.5\nModel date 2001-01-06\n"}, "", "differs in text"},
		"a shell's time":       {[2]string{"E 1.5\nreal\t0m1.234s\n", "E 1.5\nreal\t1m2.034s\n"}, "real", ""},
		"small units":          {series(full, func(i float64) float64 { return 1e-30 * smooth(i) }, noisy(0.3)), "", "x, in 200 places"},
		"beside a huge value":  {[2]string{"x 1e18\nx 1.5\nx 2.5\n", "x 1e18\nx 1.9\nx 2.5\n"}, "", "1.5 against 1.9"},
		"a count":              {[2]string{"cells 12345678\n", "cells 12345679\n"}, "", "whole numbers"},
		"NaN in a timing":      {[2]string{"E 1\nCPU 1.5\n", "E 1\nCPU nan\n"}, "", "NaN or Inf"},
		"beyond float64":       {[2]string{"x 1e999\ny 1e-999\n", "x 2e999\ny 2e-999\n"}, "", "x, in 1 place"},
		"simulated time":       {[2]string{"E 1.5\ntime = 0.5\n", "E 1.9\ntime = 0.7\n"}, "", "time, in 1 place"},
		"text beside the date": {[2]string{"2024-01-15 converged\n", "2024-01-16 diverged\n"}, "", "differs in text"},
		"an early end":         {[2]string{"x 1\nx 2\n", "x 1\n"}, "", "b ends early"},
	} {
		t.Run(name, func(t *testing.T) {
			rules, r := suggested(t, c.sides[0], c.sides[1])
			listed := strings.Join(rules.LooksReal, " ")
			if !strings.Contains(rules.Text, c.rule) || c.rule == "" && len(r.Rules) > 0 || !strings.Contains(listed, c.real) || (r.Verdict == finding.Pass) != (c.real == "") {
				t.Errorf("%s under\n%s", r.Verdict, rules.Text)
			}
		})
	}
}

func TestSuggestForMoreColumnsThanAreToldApart(t *testing.T) {
	rules, r := suggested(t, strings.Repeat("1.000 ", 3000)+"\n", strings.Repeat("1.001 ", 3000)+"\n")
	if r.Verdict != finding.Pass || len(r.Rules) != 1 {
		t.Errorf("%s under\n%s", r.Verdict, rules.Text)
	}
}

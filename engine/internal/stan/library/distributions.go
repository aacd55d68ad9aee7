package library

import (
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/density"
)

func signature(d *density.Distribution) string {
	patterns := make([]string, len(d.Arguments))
	for i, argument := range d.Arguments {
		patterns[i] = [...]string{
			density.Reals: "rRvw", density.Ints: "iI", density.Vector: "v", density.Vectors: "vwVW", density.Design: "mw",
		}[argument.Form]
	}
	return strings.Join(patterns, " ") + ":r"
}

// distributions defines the log densities. Those named _lupdf and _lupmf drop their constants.
func distributions(all table) {
	for _, d := range density.All() {
		define := func(suffix string, f func(t *tracer, x []tensor) ir.Value) {
			all.add(d.Name+suffix, takes(func(t *tracer, x []tensor) tensor { return t.Scalar(f(t, x)) }, signature(d)))
		}
		kind := "df"
		if d.Discrete() {
			kind = "mf"
		}
		define("_lp"+kind, func(t *tracer, x []tensor) ir.Value { return t.Total(d.Terms(t, x, false)) })
		define("_lup"+kind, func(t *tracer, x []tensor) ir.Value { return t.Total(d.Terms(t, x, true)) })
		if d.HasTails() {
			define("_lcdf", func(t *tracer, x []tensor) ir.Value { return d.LogTail(t, x, false) })
			define("_lccdf", func(t *tracer, x []tensor) ir.Value { return d.LogTail(t, x, true) })
			define("_cdf", func(t *tracer, x []tensor) ir.Value { return t.Exp(d.LogTail(t, x, false)) })
		}
	}
}

//go:build unix

package main

import (
	"os"
	"os/exec"
	"slices"
	"testing"
)

// BenchmarkNumdiff times the stand-in on BenchmarkDiff's files, in turn with the numdiff on PATH.
// Both write their whole report, which is thrown away.
func BenchmarkNumdiff(b *testing.B) {
	const size = 97e6
	binary := buildBinary(b)
	dealII := []string{"-a", "1e-6", "-r", "1e-8", "-s", ` \t\r\n=,:;<>[](){}^`}
	for _, w := range []diffWorkload{
		{name: "dense", bytes: size, format: 'e', every: 1},
		{name: "dense-g", bytes: size, format: 'g', every: 1},
		{name: "sparse", bytes: size, format: 'e', every: 1000},
		{name: "sparse-g", bytes: size, format: 'g', every: 1000},
		{name: "realigned", bytes: size, format: 'e', every: 1, dropped: 1000},
		{name: "unrelated", bytes: size, format: 'e', every: 1, unrelated: true},
	} {
		b.Run(w.name, func(b *testing.B) {
			files := w.write(b)
			measure := func(name string, passes bool, flags ...string) {
				b.Run(name, func(b *testing.B) {
					args, status := slices.Concat(flags, []string{"-o", os.DevNull}, files), 1
					if passes {
						status = 0
					}
					peers := map[string]*contender{}
					if path, err := exec.LookPath("numdiff"); err == nil {
						peers["numdiff"] = &contender{command: append([]string{path}, args...), status: status}
					}
					race(b, &contender{command: append([]string{binary, "numdiff"}, args...), status: status}, peers)
				})
			}
			measure("deal.II", w.passes(), dealII...)
			if w.passes() {
				measure("relative", true, "-r", "1e-9")
				measure("failing", false, slices.Concat(dealII, []string{"-a", "0", "-r", "1e-15"})...)
			}
		})
	}
}

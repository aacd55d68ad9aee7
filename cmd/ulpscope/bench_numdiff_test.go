//go:build unix

package main

import (
	"os"
	"os/exec"
	"slices"
	"testing"
)

// BenchmarkNumdiff times the stand-in on BenchmarkDiff's files, in turn with the numdiff on PATH.
// Both write their whole report, which is thrown away. numdiff takes up to half a minute a case, so they are few.
func BenchmarkNumdiff(b *testing.B) {
	const size = 97e6
	binary := buildBinary(b)
	dense := diffWorkload{name: "dense", bytes: size, format: 'e', every: 1}
	dealII := []string{"-a", "1e-6", "-r", "1e-8", "-s", ` \t\r\n=,:;<>[](){}^`}
	for _, c := range []struct {
		diffWorkload
		way    string
		flags  []string
		status int
	}{
		{dense, "deal.II", dealII, 0},
		{diffWorkload{name: "sparse-g", bytes: size, format: 'g', every: 1000}, "deal.II", dealII, 0},
		{diffWorkload{name: "dense-g", bytes: size, format: 'g', every: 1}, "failing", slices.Concat(dealII, []string{"-a", "0", "-r", "1e-15"}), 1},
		{dense, "aligned", []string{"-z", "@", "-r", "1e-9"}, 0},
	} {
		b.Run(c.name+"/"+c.way, func(b *testing.B) {
			args := slices.Concat(c.flags, []string{"-o", os.DevNull}, c.write(b))
			peers := map[string]*contender{}
			if path, err := exec.LookPath("numdiff"); err == nil {
				peers["numdiff"] = &contender{command: append([]string{path}, args...), status: c.status}
			}
			race(b, &contender{command: append([]string{binary, "numdiff"}, args...), status: c.status}, peers)
		})
	}
}

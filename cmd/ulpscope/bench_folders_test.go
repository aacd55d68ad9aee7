//go:build unix

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// BenchmarkFolders times 10,000 pairs of 30 lines of four numbers, one pair in
// ten a little different. diff -r compares only bytes, so it is the floor.
func BenchmarkFolders(b *testing.B) {
	binary, dir := buildBinary(b), benchDir(b)
	roots := [2]string{filepath.Join(dir, "expected"), filepath.Join(dir, "output")}
	for i := range 10_000 {
		for side, root := range roots {
			random, scale := rand.New(rand.NewPCG(uint64(i), 0)), 1.0
			if side == 1 && i%10 == 0 {
				scale += 1e-12
			}
			var text []byte
			for step := range 30 {
				text = fmt.Appendf(text, "%d %.15g %.15g %.15g\n", step, scale*random.Float64(), random.NormFloat64(), random.Float64())
			}
			path := filepath.Join(root, fmt.Sprint(i%100), fmt.Sprint(i, ".log"))
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text, 0o666)); err != nil {
				b.Fatal(err)
			}
		}
	}
	peers := map[string]*contender{"diff-r": {command: []string{"diff", "-rq", roots[0], roots[1]}, status: 1}}
	if _, err := exec.LookPath("numdiff"); err == nil {
		const loop = `cd "$0" && for f in */*; do numdiff -q -r 1e-9 "$f" "$1/$f" || exit 1; done`
		peers["numdiff-loop"] = &contender{command: []string{"sh", "-c", loop, roots[0], roots[1]}}
	}
	race(b, &contender{command: []string{binary, "diff", "-r", "1e-9", roots[0], roots[1]}}, peers)
}

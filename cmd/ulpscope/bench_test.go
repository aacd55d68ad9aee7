//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// diffWorkload is a pair of files that the benchmark writes: lines of eight
// numbers with 17 digits each.
type diffWorkload struct {
	name   string
	bytes  int
	format byte // strconv's: 'e' as C's %.16e, 'g' as %.17g
	// every is the spacing of the lines whose numbers differ, by about 1e-12.
	every int
	// dropped is the spacing of the lines that b lacks, or 0.
	dropped int
	// unrelated gives b lines of other words, so that the files share none.
	unrelated bool
}

func (w diffWorkload) passes() bool { return w.dropped == 0 && !w.unrelated }

// BenchmarkDiff times the whole command, in turn with the peers on PATH.
func BenchmarkDiff(b *testing.B) {
	const usual, large = 97e6, 1e9
	binary := buildBinary(b)
	for _, w := range []diffWorkload{
		{name: "dense", bytes: usual, format: 'e', every: 1},
		{name: "dense-g", bytes: usual, format: 'g', every: 1},
		{name: "sparse", bytes: usual, format: 'e', every: 1000},
		{name: "sparse-g", bytes: usual, format: 'g', every: 1000},
		{name: "realigned", bytes: usual, format: 'e', every: 1, dropped: 1000},
		{name: "unrelated", bytes: usual, format: 'e', every: 1, unrelated: true},
		{name: "1GB-dense", bytes: large, format: 'e', every: 1},
		{name: "1GB-unrelated", bytes: large, format: 'e', every: 1, unrelated: true},
	} {
		b.Run(w.name, func(b *testing.B) {
			files := w.write(b)
			status := 1
			if w.passes() {
				status = 0
			}
			ours := &contender{command: slices.Concat([]string{binary, "diff", "-r", "1e-9"}, files), status: status}
			peers := map[string]*contender{}
			for name, flags := range map[string][]string{"fpcmp": {"-r", "1e-9"}, "numdiff": {"-q", "-r", "1e-9"}} {
				if path, err := exec.LookPath(name); err == nil && w.passes() && w.bytes == usual {
					peers[name] = &contender{command: slices.Concat([]string{path}, flags, files)}
				}
			}
			race(b, ours, peers)
		})
	}
}

// write makes the two files.
func (w diffWorkload) write(b *testing.B) []string {
	dir := benchDir(b)
	paths := []string{filepath.Join(dir, w.name+".a"), filepath.Join(dir, w.name+".b")}
	for side, path := range paths {
		file, err := os.Create(path)
		if err != nil {
			b.Fatal(err)
		}
		out := bufio.NewWriter(file)
		w.writeSide(out, side == 1)
		if err := errors.Join(out.Flush(), file.Sync(), file.Close()); err != nil {
			b.Fatal(err)
		}
	}
	return paths
}

// writeSide draws the same random numbers for both sides. Errors wait for the flush.
func (w diffWorkload) writeSide(out *bufio.Writer, isB bool) {
	random := rand.New(rand.NewPCG(1, 2))
	digits, lineBytes := 16, 188
	if w.format == 'g' {
		digits, lineBytes = 17, 160
	}
	var text []byte
	for line := 1; line <= w.bytes/lineBytes; line++ {
		text = text[:0]
		if isB && w.unrelated {
			text = fmt.Appendf(text, "id%x ", line)
		}
		for range 8 {
			x, noise := random.NormFloat64()*math.Pow10(random.IntN(7)-3), random.NormFloat64()
			if isB && line%w.every == 0 {
				x *= 1 + 1e-12*noise
			}
			text = append(strconv.AppendFloat(text, x, w.format, digits, 64), ' ')
		}
		text[len(text)-1] = '\n'
		if !isB || w.dropped == 0 || line%w.dropped != 0 {
			_, _ = out.Write(text)
		}
	}
}

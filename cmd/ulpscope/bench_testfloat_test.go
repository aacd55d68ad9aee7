//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// BenchmarkTestFloatCheck times the whole command on 6,133,248 f64_mulAdd lines, in
// turn with testfloat_ver if that is on PATH. TestFloat's own level 1 needs testfloat_gen too.
func BenchmarkTestFloatCheck(b *testing.B) {
	binary := buildBinary(b)
	level1, generated := []string{"testfloat_gen", "f64_mulAdd"}, []string{binary, "testfloat", "gen", "f64_mulAdd", "-n", "6133248"}
	for _, w := range []struct {
		name      string
		generator []string
		unfused   bool
	}{
		{"level1", level1, false},
		{"level1-unfused", level1, true},
		{"generated", generated, false},
		{"generated-unfused", generated, true},
	} {
		b.Run(w.name, func(b *testing.B) {
			if _, err := exec.LookPath(w.generator[0]); err != nil {
				b.Skip(err)
			}
			path := filepath.Join(benchDir(b), w.name+".f64_mulAdd.tv")
			if err := writeMulAdds(path, w.generator, w.unfused); err != nil {
				b.Fatal(err)
			}
			ours, peers := &contender{command: []string{binary, "testfloat", "check", path}}, map[string]*contender{}
			if w.unfused {
				ours.status = 1 // the peer would stop at its twentieth error
			} else if peer, err := exec.LookPath("testfloat_ver"); err == nil {
				peers["testfloat_ver"] = &contender{command: []string{peer, "f64_mulAdd"}, stdin: path}
			}
			race(b, ours, peers)
		})
	}
}

// writeMulAdds saves what a generator prints, or what an unfused mulAdd would answer to it.
func writeMulAdds(path string, generator []string, unfused bool) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	cmd := exec.Command(generator[0], generator[1:]...)
	printed, err := cmd.StdoutPipe()
	if err = errors.Join(err, cmd.Start()); err != nil {
		return errors.Join(err, file.Close())
	}
	lines, out := bufio.NewScanner(printed), bufio.NewWriter(file)
	for lines.Scan() {
		line := lines.Text()
		if unfused {
			line = unfusedLine(line)
		}
		_, _ = out.WriteString(line + "\n") // errors wait for the flush
	}
	return errors.Join(lines.Err(), cmd.Wait(), out.Flush(), file.Sync(), file.Close())
}

func unfusedLine(line string) string {
	const field = 17
	var x [3]uint64
	for i := range x {
		x[i], _ = strconv.ParseUint(line[field*i:][:field-1], 16, 64)
	}
	product, first := softfloat.Mode{}.MulF64(x[0], x[1])
	sum, second := softfloat.Mode{}.AddF64(product, x[2])
	return fmt.Sprintf("%s%016X %02X", line[:3*field], sum, uint8(first|second))
}

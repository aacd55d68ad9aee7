package measure

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// chooseMeter settles which program counts instructions. Many virtual machines have perf but no counters.
func (r *runner) chooseMeter(ctx context.Context) error {
	if r.Meter == Instructions || r.Meter == Perf {
		probe := *r
		probe.Meter = Perf
		_, err := probe.instructions(ctx, []string{"true"})
		if err == nil {
			r.Meter = Perf
			return nil
		}
		if r.Meter == Perf {
			return fmt.Errorf("perf can't count instructions here (%w); give --count valgrind or --count time", err)
		}
		r.Meter = Valgrind
	}
	if r.Meter == Valgrind {
		if _, err := exec.LookPath("valgrind"); err != nil {
			return errors.New("counting instructions needs valgrind, or perf with hardware counters; install one, or give --count time")
		}
	}
	return nil
}

// instructions counts those of the command and of the processes that it starts.
func (r runner) instructions(ctx context.Context, words []string) (float64, error) {
	folder, err := os.MkdirTemp(r.folder, "")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // it goes with r.folder at the latest
	counter := []string{"perf", "stat", "-x", ";", "-e", "instructions:u", "-o", filepath.Join(folder, "counts"), "--"}
	total := `(?m)^(\d+);[^;]*;[^;]*instructions` // a line for each kind of core
	if r.Meter == Valgrind {
		escaped := strings.ReplaceAll(folder, "%", "%%")
		counter = []string{
			"valgrind", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes", "--vgdb=no",
			"--cachegrind-out-file=" + filepath.Join(escaped, "counts.%p"), "--log-file=" + filepath.Join(escaped, "log.%p"), "--",
		}
		total = `(?m)^summary: *(\d+)`
	}
	if _, err := r.execute(ctx, slices.Concat(counter, words)); err != nil {
		return 0, err
	}
	return sumCounts(folder, regexp.MustCompile(total))
}

func sumCounts(folder string, total *regexp.Regexp) (sum float64, err error) {
	files, err := os.ReadDir(folder)
	if err != nil {
		return 0, err
	}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil {
			return 0, err
		}
		for _, match := range total.FindAllSubmatch(text, -1) {
			count, _ := strconv.ParseFloat(string(match[1]), 64) // they are digits
			sum += count
		}
	}
	if sum == 0 {
		return 0, errors.New("no instructions were counted")
	}
	return sum, nil
}

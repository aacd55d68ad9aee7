//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"
)

func buildBinary(b *testing.B) string {
	binary := filepath.Join(b.TempDir(), "ulpscope")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// benchDir is for a benchmark's inputs: ULPSCOPE_BENCH_DIR, if they are to be kept for profiling.
func benchDir(b *testing.B) string {
	if dir := os.Getenv("ULPSCOPE_BENCH_DIR"); dir != "" {
		return dir
	}
	return b.TempDir()
}

// race runs ours and the peers by turns. Each peer's metric is its median time over ours, on the clock and on the CPU.
func race(b *testing.B, ours *contender, peers map[string]*contender) {
	for b.Loop() {
		ours.run(b)
		for _, peer := range peers {
			// One run is enough of a peer that takes many seconds.
			if len(peer.times) == 0 || peer.median() < 5*time.Second {
				peer.run(b)
			}
		}
	}
	b.ReportMetric(float64(ours.median()), "ns/op")
	b.ReportMetric(ours.peakMB, "peak-MB")
	for name, peer := range peers {
		b.ReportMetric(float64(peer.median())/float64(ours.median()), "x-"+name)
		b.ReportMetric(float64(median(peer.cpuTimes))/float64(median(ours.cpuTimes)), "x-"+name+"-cpu")
	}
}

// contender is a command and what its runs took.
type contender struct {
	command []string
	// stdin names the file to redirect, if any.
	stdin           string
	status          int
	times, cpuTimes []time.Duration
	peakMB          float64
}

func (c *contender) run(b *testing.B) {
	cmd := exec.Command(c.command[0], c.command[1:]...)
	if c.stdin != "" {
		file, err := os.Open(c.stdin)
		if err != nil {
			b.Fatal(err)
		}
		defer file.Close() //nolint:errcheck // it is only read
		cmd.Stdin = file
	}
	start := time.Now()
	out, err := cmd.CombinedOutput()
	c.times = append(c.times, time.Since(start))
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != c.status {
		b.Fatalf("%v: %v, want status %d\n%s", c.command, err, c.status, out)
	}
	c.cpuTimes = append(c.cpuTimes, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		unit := 1024.0
		if runtime.GOOS == "darwin" {
			unit = 1
		}
		c.peakMB = max(c.peakMB, float64(usage.Maxrss)*unit/1e6)
	}
}

func (c *contender) median() time.Duration { return median(c.times) }

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

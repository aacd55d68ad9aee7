//go:build unix

package main

import (
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
)

// Nearly all iterations are warm-up, which neither sampler writes out, so no
// time goes to text or to generated quantities.
const benchWarmup, benchDraws = "2000", "20"

// BenchmarkGradient times one chain of `ulpscope sample`, in turn with CmdStan
// if $CMDSTAN names its folder. A gradient's cost is the process's CPU time over
// its leapfrog steps. The models are the regime example, and each NAME.stan
// beside a NAME.json in $ULPSCOPE_BENCH_MODELS.
func BenchmarkGradient(b *testing.B) {
	binary := buildBinary(b)
	var logRatios []float64
	for _, m := range benchModels(b) {
		b.Run(m.name, func(b *testing.B) {
			ours, peer := m.ours(b, binary), m.cmdStan(b)
			for b.Loop() {
				ours.run(b)
				if peer != nil {
					peer.run(b)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.microseconds(), "µs/gradient")
			if peer != nil {
				ratio := peer.microseconds() / ours.microseconds()
				logRatios = append(logRatios, math.Log(ratio))
				b.ReportMetric(peer.microseconds(), "CmdStan-µs/gradient")
				b.ReportMetric(ratio, "x-CmdStan")
			}
		})
	}
	if len(logRatios) > 0 {
		fmt.Printf("geometric mean: %.2f x-CmdStan\n", math.Exp(stat.Mean(logRatios, nil)))
	}
}

type benchModel struct {
	name, program, data string
}

func benchModels(b *testing.B) []benchModel {
	models := []benchModel{{"regime", "../../examples/regime/model.stan", "../../examples/regime/data.json"}}
	folder := os.Getenv("ULPSCOPE_BENCH_MODELS")
	if folder == "" {
		return models
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		b.Fatal(err)
	}
	for _, entry := range entries {
		if name, found := strings.CutSuffix(entry.Name(), ".stan"); found {
			models = append(models, benchModel{name, filepath.Join(folder, entry.Name()), filepath.Join(folder, name+".json")})
		}
	}
	return models
}

// chainRuns is a seeded command, which takes the same steps each time, and what its runs took.
type chainRuns struct {
	command   []string
	gradients int
	times     []time.Duration
}

func (c *chainRuns) run(b *testing.B) []byte {
	cmd := exec.Command(c.command[0], c.command[1:]...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
	var trouble strings.Builder
	cmd.Stderr = &trouble
	out, err := cmd.Output()
	// So few draws are inconclusive.
	if err != nil && cmd.ProcessState.ExitCode() != 3 {
		b.Fatalf("%v: %v\n%s", c.command, err, &trouble)
	}
	c.times = append(c.times, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	return out
}

func (c *chainRuns) microseconds() float64 {
	return median(c.times).Seconds() * 1e6 / float64(c.gradients)
}

func (m benchModel) ours(b *testing.B, binary string) *chainRuns {
	c := chainRuns{command: []string{
		binary, "sample", m.program, "--data", m.data, "--chains", "1", "--warmup", benchWarmup, "--draws", benchDraws,
		"--seed", "1", "--json",
	}}
	var finding struct{ Gradients int }
	if err := json.Unmarshal(c.run(b), &finding); err != nil || finding.Gradients == 0 {
		b.Fatalf("%v counted no gradients: %v", c.command, err)
	}
	return &chainRuns{command: c.command, gradients: finding.Gradients}
}

// cmdStan is nil if there is none. A first run, which is not timed, saves the warm-up to count its steps.
func (m benchModel) cmdStan(b *testing.B) *chainRuns {
	home := os.Getenv("CMDSTAN")
	if home == "" {
		return nil
	}
	binary, draws := m.buildWithCmdStan(b, home), filepath.Join(b.TempDir(), "draws.csv")
	command := func(saveWarmup string) []string {
		return []string{
			binary, "sample", "num_warmup=" + benchWarmup, "num_samples=" + benchDraws, "save_warmup=" + saveWarmup,
			"data", "file=" + m.data, "random", "seed=1", "output", "file=" + draws, "refresh=0",
		}
	}
	(&chainRuns{command: command("true")}).run(b)
	return &chainRuns{command: command("false"), gradients: leapfrogSteps(b, draws)}
}

// buildWithCmdStan keeps its builds in the user's cache, since each takes half a minute.
func (m benchModel) buildWithCmdStan(b *testing.B, home string) string {
	text, readErr := os.ReadFile(m.program)
	cache, cacheErr := os.UserCacheDir()
	if err := errors.Join(readErr, cacheErr); err != nil {
		b.Fatal(err)
	}
	key := sha256.Sum256(append([]byte(home), text...))
	binary := filepath.Join(cache, "ulpscope-bench", fmt.Sprintf("%x", key[:8]), "model")
	if _, err := os.Stat(binary); err == nil {
		return binary
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(binary), 0o755), os.WriteFile(binary+".stan", text, 0o644)); err != nil {
		b.Fatal(err)
	}
	if out, err := exec.Command("make", "-C", home, binary).CombinedOutput(); err != nil {
		b.Fatalf("CmdStan can't build %s: %v\n%s", m.program, err, out)
	}
	return binary
}

func leapfrogSteps(b *testing.B, draws string) (steps int) {
	text, err := os.ReadFile(draws)
	if err != nil {
		b.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 || !slices.Contains(rows[0], "n_leapfrog__") {
		b.Fatalf("%s has no n_leapfrog__ to count: %v", draws, err)
	}
	column := slices.Index(rows[0], "n_leapfrog__")
	for _, row := range rows[1:] {
		n, err := strconv.Atoi(row[column])
		if err != nil {
			b.Fatal(err)
		}
		steps += n
	}
	return steps
}

package instrument

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// BenchmarkNBody reports the tracked program's least CPU time over the plain one's.
func BenchmarkNBody(b *testing.B) {
	dir := unpack(b, "nbody")
	plain := filepath.Join(b.TempDir(), "plain.exe")
	plainGo(b, dir, "build", "-o", plain, ".")
	tracked := build(b, dir, "go run .")
	least := [2]time.Duration{time.Hour, time.Hour}
	for b.Loop() {
		var outputs [2]string
		for i, binary := range []string{plain, tracked.binary} {
			cmd := exec.Command(binary)
			outputs[i] = string(must(cmd.Output()))
			least[i] = min(least[i], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
		if outputs[0] != outputs[1] && runtime.GOARCH == "amd64" {
			b.Fatal("tracking changed the result")
		}
	}
	b.ReportMetric(least[0].Seconds(), "plain-s")
	b.ReportMetric(least[1].Seconds()/least[0].Seconds(), "x-plain")
}

// BenchmarkGonum checks that gonum's own tests pass when tracked. It compiles too much to be a test.
func BenchmarkGonum(b *testing.B) {
	for b.Loop() {
		p := must(Build(b.Context(), Options{Command: strings.Fields("go test -tags noasm gonum.org/v1/gonum/stat gonum.org/v1/gonum/floats")}))
		r := track(b, p, recorder.Injection{}, RunOptions{})
		p.Close()
		for _, gap := range p.Gaps {
			if gap.Reason == Untracked {
				b.Errorf("%s was not tracked", gap.Package)
			}
		}
		if !r.Succeeded() || len(r.events) == 0 {
			b.Fatalf("%+v, with %d events:\n%s", r.Outcome, len(r.events), r.output)
		}
		b.ReportMetric(float64(p.Operations), "operations")
	}
}

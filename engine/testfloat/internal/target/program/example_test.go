package program

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
)

func TestTheManualsExample(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("no C compiler")
	}
	page, err := os.ReadFile("../../../../../docs/targets.md")
	if err != nil {
		t.Fatal(err)
	}
	_, source, _ := strings.Cut(strings.ReplaceAll(string(page), "\r", ""), "```c\n")
	source, _, _ = strings.Cut(source, "```")
	sim := filepath.Join(t.TempDir(), "sim.exe")
	cc := exec.Command("cc", "-Wall", "-O2", "-frounding-math", "-o", sim, "-x", "c", "-", "-lm")
	cc.Stdin = strings.NewReader(source)
	if said, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	on, err := Open(Options{Command: sim})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"f32_div", "f32_div.rmin", "f32_div.rmax", "f32_sqrt.rminMag", "f32_rem"} {
		agree(t, on, name, 1000)
	}
	spec, vectors := counting("f32_div.rodd", 1)
	if reason, _ := target.NotRun(on.Run(t.Context(), spec, vectors)); reason != "C has no such rounding" {
		t.Errorf("round to odd is not run for %q", reason)
	}
}

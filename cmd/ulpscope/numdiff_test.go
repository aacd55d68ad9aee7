package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestProgramName(t *testing.T) {
	for name, want := range map[string][]string{
		"numdiff": {"numdiff", "a"}, "bin/numdiff": {"numdiff", "a"}, "NumDiff.EXE": {"numdiff", "a"},
		"ulpscope": {"a"}, "numdiff/ulpscope": {"a"},
	} {
		if got := commandLine([]string{name, "a"}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestCTestThroughLink(t *testing.T) {
	if _, err := exec.LookPath("ctest"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs CMake and symbolic links")
	}
	// The test binary can't stand in, since it goes by its own name too.
	bin, build := t.TempDir(), t.TempDir()
	run := func(command ...string) string {
		out, err := exec.Command(command[0], command[1:]...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", command, err, out)
		}
		return string(out)
	}
	run("go", "build", "-o", filepath.Join(bin, "ulpscope"), ".")
	link := filepath.Join(bin, "numdiff")
	if err := os.Symlink("ulpscope", link); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	run("cmake", "-S", filepath.Join("..", "..", "examples", "cmake"), "-B", build)
	log := run("ctest", "--test-dir", build, "--verbose")
	for _, want := range []string{"Test command: " + link, "are equal", "Absolute error = 2.3809523810e-2", "0 tests failed out of 4"} {
		if !strings.Contains(log, want) {
			t.Errorf("ctest's log lacks %q:\n%s", want, log)
		}
	}
}

//go:build unix

package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/verify"
)

// then forgets what has been printed, and types keys.
func (s *screen) then(keys string) *screen {
	s.t.Helper()
	s.printed = nil
	_, err := s.terminal.WriteString(keys)
	noErrors(s.t, err)
	return s
}

func TestAloneOnATerminalItShowsTheStartScreen(t *testing.T) {
	inputFolder(t)
	s := onTerminal(t, program(t))
	s.await("Files in")
	s.finish("q", 0)
	if printed := onTerminal(t, program(t, "--json")).finish("", 2); strings.Contains(printed, alternateScreen) {
		t.Errorf("--json opened the workbench: %q", printed)
	}
}

func TestWatchingAPrintedDiffOfFolders(t *testing.T) {
	inputFolder(t)
	write := func(name, text string) { noErrors(t, os.WriteFile(name, []byte(text), 0o666)) }
	noErrors(t, os.Mkdir("x", 0o777), os.Mkdir("y", 0o777))
	write("x/1.log", "e 1.0\n")
	write("y/1.log", "e 1.01\n")
	write("r.toml", "rel = 1e-9\n")
	s := onTerminal(t, program(t, "diff", "x", "y", "--watch", "--rules", "r.toml", "--report", "y/r.xml", "--exclude", "r.xml"), "NO_COLOR=1")
	s.await("Ctrl-C stops")
	for _, step := range []struct{ name, text, want, report string }{
		{"r.toml", "rel = 0.1\n", "PASS", `failures="0"`},
		{"r.toml", "rel = \n", "r.toml: line 1", "<error"},
		{"r.toml", "rel = 0.2\n", "PASS", `errors="0"`},
		{"y/2.log", "1\n", "2.log changed", "<failure"},
	} {
		write(step.name, step.text)
		s.then("").await("Ctrl-C stops")
		if !strings.Contains(string(s.printed), step.want) {
			t.Fatalf("after %s became %q, it printed %q", step.name, step.text, s.printed)
		}
		wantInFile(t, "y/r.xml", step.report)
	}
	s.finish("\x03", 1)
}

func TestWatchingInTheWorkbenchSeesNewFilesInAFolder(t *testing.T) {
	inputFolder(t)
	noErrors(t, os.Mkdir("v", 0o777), os.WriteFile("v/f32_add.tv", []byte("3F800000 3F800000 40000000 00\n"), 0o666))
	s := onTerminal(t, program(t, "testfloat", "check", "v", "-i", "--watch"))
	s.await("✓")
	noErrors(t, os.WriteFile("v/f32_mul.tv", []byte("3F800000 3F800000 40000000 00\n"), 0o666))
	s.await("✗")
	s.finish("q", 1)
}

func TestAPairTakesItsToleranceRoundTheRing(t *testing.T) {
	inputFolder(t)
	request := finding.Request{Kind: "diff", Inputs: []string{"a", "b"}, Options: []byte(`{"rel":"1e-9","ulps":"4"}`)}
	for _, want := range []string{"trajectory --rel 1e-9 a b", "parity a b", "diff a b"} {
		from, err := analysisFor(request)
		next, missing := analysisFor(finding.Request{Kind: from.Then})
		noErrors(t, err, missing)
		if request, err = next.TakePair(request); err != nil || request.CommandLine() != "ulpscope "+want {
			t.Fatalf("after %s comes %s, %v; want %s", from.Kind, request.CommandLine(), err, want)
		}
	}
}

func TestTheVerifyFormGivesBackTheRequestThatFilledItIn(t *testing.T) {
	options := verify.Defaults()
	options.Backends, options.Sampling.Data, options.Sampling.Draws, options.Sampling.Seed = "cpu+fma,vulkan:1", "d.json", 77, 4294967295
	want, err := verify.NewRequest("m.stan", options)
	var values []string
	for _, field := range verifyFields(want) {
		values = append(values, field.Value)
	}
	got, again := verifyRequestOf(values)
	if noErrors(t, err, again); !slices.Equal(got.Command, want.Command) {
		t.Errorf("the form gives %q, want %q", got.Command, want.Command)
	}
	for field, bad := range map[int]string{modelField: "", backendBField: "gpu", chainsField: "0", drawsField: "many"} {
		wrong := slices.Clone(values)
		wrong[field] = bad
		if _, err := verifyRequestOf(wrong); err == nil {
			t.Errorf("field %d takes %q", field, bad)
		}
	}
}

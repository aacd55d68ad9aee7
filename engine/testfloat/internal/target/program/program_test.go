package program

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// culprit is the first operand of the vector at which a simulator misbehaves, and its index.
const culprit = 700

// TestMain lets the test binary play the user's simulator.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "simulate" {
		simulate(os.Args[2], os.Args[3:])
		return
	}
	// The race detector otherwise sleeps for a second as each child exits.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	m.Run()
}

func simulate(manner string, args []string) {
	args = args[len(args)-5:]
	settings, _ := vector.Named(fmt.Sprintf("%s.r%s.tininess%s.%s.precision%s", args[0], args[1], args[2], args[3], args[4]))
	spec, out := settings.Spec, bufio.NewWriter(os.Stdout)
	begin(manner, out)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var v vector.Vector
		if (vector.Layout{Function: spec.Function, Columns: vector.OperandsOnly}).Parse(lines.Bytes(), &v) != nil {
			os.Exit(9)
		}
		v.Result, v.Flags = spec.Function.Eval(spec.Mode, v.Operands[0], v.Operands[1], v.Operands[2])
		answer := spell(manner, spec, &v)
		if v.Operands[0].Lo == culprit {
			answer = misbehave(manner, answer, out)
		}
		_, _ = out.WriteString(answer)
		if manner == "flushes" {
			_ = out.Flush()
		}
	}
	_ = out.Flush()
	switch manner {
	case "lingers":
		time.Sleep(time.Hour)
	case "fails-at-end":
		os.Exit(4)
	}
}

func begin(manner string, out *bufio.Writer) {
	switch manner {
	case "hoards":
		*out = *bufio.NewWriterSize(os.Stdout, 1<<24)
	case "noisy":
		_, _ = os.Stderr.Write(make([]byte, 1<<20))
	case "refuses":
		fmt.Fprintln(os.Stderr, "sim 1.0\nno multiplier in this core.")
		os.Exit(exitUnsupported)
	case "stillborn":
		fmt.Fprintln(os.Stderr, "usage: sim FILE")
		os.Exit(2)
	case "mute":
		os.Exit(0)
	case "babbles":
		for {
			fmt.Println("# still thinking")
			time.Sleep(time.Millisecond)
		}
	case "waits", "spawns", "abandons":
		spawn(manner)
	}
}

// spawn starts a child that holds on to the pipes, and to the FIFO that the arguments name.
func spawn(manner string) {
	if manner != "waits" {
		child := exec.Command(os.Args[0], append([]string{"simulate", "waits"}, os.Args[3:]...)...)
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		lifeline, _ := os.OpenFile(os.Args[3], os.O_WRONLY, 0)
		child.ExtraFiles = []*os.File{lifeline}
		_ = child.Start()
	} else {
		lifeline := os.NewFile(3, "lifeline")
		defer runtime.KeepAlive(lifeline)
		_, _ = lifeline.WriteString("alive")
	}
	if manner != "abandons" {
		time.Sleep(time.Hour)
	}
}

func spell(manner string, spec vector.Spec, v *vector.Vector) string {
	result := spec.Function.Result.Hex(v.Result)
	switch manner {
	case "echoes", "echoes-and-skips":
		return spec.Layout().Format(v) + "\n"
	case "flagless":
		return result + "\n"
	case "loose":
		return fmt.Sprintf("\n# cycle\r\n 0x%s\t%02x\r", strings.ToLower(result), uint8(v.Flags))
	}
	return fmt.Sprintf("%s %02X\n", result, uint8(v.Flags))
}

func misbehave(manner, answer string, out *bufio.Writer) string {
	switch manner {
	case "crashes":
		fmt.Fprintln(os.Stderr, "assertion failed:\n\x1b[31mcarry")
		os.Exit(134)
	case "refuses-late":
		_ = out.Flush()
		os.Exit(exitUnsupported)
	case "quits":
		_ = out.Flush()
		os.Exit(0)
	case "hangs":
		_ = out.Flush()
		fmt.Fprintln(os.Stderr, "waiting for the bus")
		time.Sleep(time.Hour)
	case "garbles":
		return "XXXXXXXX 00\n"
	case "bad-flags":
		return "00000000 20\n"
	case "repeats":
		return answer + answer
	case "skips", "echoes-and-skips":
		return ""
	case "floods":
		for {
			_, _ = out.Write(make([]byte, 4096))
		}
	}
	return answer
}

func simulator(t *testing.T, manner string, options Options) target.Target {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	options.Command = finding.ShellQuote(filepath.ToSlash(self)) + " simulate " + manner
	on, err := Open(options)
	if err != nil {
		t.Fatal(err)
	}
	return on
}

func counting(name string, n int) (vector.Spec, []vector.Vector) {
	settings, _ := vector.Named(name)
	vectors := make([]vector.Vector, n)
	for i := range vectors {
		vectors[i].Operands[0].Lo = uint64(i)
		if settings.Spec.Function.Arity() > 1 {
			vectors[i].Operands[1].Lo = 0x3EAAAAAB
		}
	}
	return settings.Spec, vectors
}

func agree(t *testing.T, on target.Target, name string, n int) {
	t.Helper()
	spec, got := counting(name, n)
	want := slices.Clone(got)
	if err := errors.Join(on.Run(t.Context(), spec, got), target.Soft().Run(t.Context(), spec, want)); err != nil {
		t.Fatal(err)
	}
	for i := range want {
		if on.Info().NoFlags {
			want[i].Flags = 0
		}
		if got[i] != want[i] {
			t.Fatalf("%s: got %s, want %s", name, spec.Layout().Format(&got[i]), spec.Layout().Format(&want[i]))
		}
	}
}

// The vectors fill the pipes both ways several times over.
func TestAnyBufferingWorks(t *testing.T) {
	for _, manner := range []string{"buffers", "flushes", "hoards", "echoes", "loose", "noisy", "flagless"} {
		t.Run(manner, func(t *testing.T) {
			agree(t, simulator(t, manner, Options{NoFlags: manner == "flagless"}), "f32_mul.rmax", 20_000)
		})
	}
}

func TestTheProgramIsToldTheSpec(t *testing.T) {
	on := simulator(t, "buffers", Options{})
	for _, name := range []string{"f128_mulAdd.rodd", "f16_to_i64.rmax.exact", "extF80_div.precision32", "f64_lt", "ui32_to_f16"} {
		agree(t, on, name, 100)
	}
	f, _ := softfloat.FunctionNamed("f32_mul")
	got := arguments(vector.Spec{Function: f, Mode: softfloat.Mode{Rounding: softfloat.MinMag, Tininess: softfloat.BeforeRounding}})
	if want := "f32_mul minMag before notexact 80"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMisbehaviourIsTrouble(t *testing.T) {
	const n, nowhere, short = 1000, -1, 2 * time.Second
	for _, c := range []struct {
		manner  string
		timeout time.Duration
		at      int
		says    []string
	}{
		{"crashes", 0, culprit, []string{"000002BC 3EAAAAAB", "exit status 134", "only this vector", `assertion failed: \x1b[31mcarry`}},
		{"refuses-late", 0, culprit, []string{"exit status 77"}},
		{"quits", 0, culprit, []string{"000002BC 3EAAAAAB", "answering 700 of 1,000 lines"}},
		{"stillborn", 0, nowhere, []string{"even with no input", "usage: sim FILE"}},
		{"mute", 0, 0, []string{"answering 0 of 1,000 lines"}},
		{"garbles", 0, culprit, []string{`"XXXXXXXX 00"`, "8 hex digits"}},
		{"bad-flags", 0, culprit, []string{"00 to 1F"}},
		{"flagless", 0, 0, []string{"--no-flags"}},
		{"floods", 0, culprit, []string{"a line of over"}},
		{"skips", 0, n - 1, []string{"answering 999 of 1,000 lines"}},
		{"echoes-and-skips", 0, culprit, []string{"other operands"}},
		{"repeats", 0, nowhere, []string{"after its last answer"}},
		{"fails-at-end", 0, nowhere, []string{"exit status 4", "1,000 of 1,000"}},
		{"hangs", short, culprit, []string{"nothing for 2s", "--timeout", "waiting for the bus"}},
		{"babbles", short, 0, []string{"nothing for 2s"}},
		{"lingers", short, nowhere, []string{"must exit"}},
	} {
		t.Run(c.manner, func(t *testing.T) {
			t.Parallel()
			spec, vectors := counting("f32_mul", n)
			err := simulator(t, c.manner, Options{Timeout: c.timeout}).Run(t.Context(), spec, vectors)
			if _, notRun := target.NotRun(err); err == nil || notRun {
				t.Fatalf("got %v, want trouble", err)
			}
			at := nowhere
			if blamed, ok := errors.AsType[*target.VectorError](err); ok {
				at = blamed.Index
			}
			if at != c.at {
				t.Errorf("blamed vector %d, want %d: %v", at, c.at, err)
			}
			for _, want := range c.says {
				if !strings.Contains(err.Error(), want) {
					t.Errorf("%q lacks %q", err, want)
				}
			}
		})
	}
}

func TestAProgramMayRefuseAFunction(t *testing.T) {
	spec, vectors := counting("f32_mul", 20_000)
	err := simulator(t, "refuses", Options{}).Run(t.Context(), spec, vectors)
	if reason, ok := target.NotRun(err); !ok || reason != "no multiplier in this core" {
		t.Errorf("got %v", err)
	}
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	for command, want := range map[string]string{
		"": "names no program", "  ": "names no program", "./absent": "can't run ./absent",
		"no-such-simulator": "cmd:./no-such-simulator", `sim "half`: "quotation",
	} {
		if _, err := Open(Options{Command: command, Dir: t.TempDir()}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", command, err, want)
		}
	}
}

package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	// Otherwise the race detector makes each of the hundreds of runs sleep for a second.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	testscript.Main(m, map[string]func(){"ulpscope": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, "state"))
			for name, value := range goSettings() {
				env.Setenv(name, value)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": scriptStatus, "field": scriptField, "xml": scriptXML},
	})
}

// goSettings lets scripts that build Go programs use the warm caches, though they have no home folder.
var goSettings = sync.OnceValue(func() (settings map[string]string) {
	if text, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOFLAGS").Output(); err == nil {
		_ = json.Unmarshal(text, &settings) // such scripts then fail, and say why
	}
	return settings
})

// scriptStatus is "status N COMMAND...". It runs the command and requires that
// exit status. Trouble must also print nothing but its error.
func scriptStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
	if got == 2 && (ts.ReadFile("stdout") != "" || !strings.Contains(ts.ReadFile("stderr"), "ulpscope: ")) {
		ts.Fatalf("trouble must print an error, and nothing on standard output")
	}
}

// scriptField is "field FILE PATH VALUE". It checks one value of a JSON
// document. A path is written as children.0.verdict, or children.length.
func scriptField(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	for step := range strings.SplitSeq(args[1], ".") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		} else if value = object[step]; step == "length" {
			value = len(list)
		}
	}
	if got := fmt.Sprint(value); got != args[2] {
		ts.Fatalf("%s is %s, want %s", args[1], got, args[2])
	}
}

// scriptXML is "xml FILE". It requires a well-formed document.
func scriptXML(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(xml.Unmarshal([]byte(ts.ReadFile(args[0])), new(struct{})))
}

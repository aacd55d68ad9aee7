//go:build unix && !race

package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anmitsu/go-shlex"
	"github.com/yuin/goldmark/ast"
	"golang.org/x/tools/txtar"

	"github.com/ulpscope/ulpscope/engine/input"
)

// TestDocsExamplesRun gives each page a folder of the files in
// testdata/docs.txtar, and runs its ulpscope commands there in order, through
// bash. Any verdict will do, but trouble won't. whyOnlyParsed has the exceptions.
func TestDocsExamplesRun(t *testing.T) {
	var audited atomic.Bool
	for _, page := range docPages(t) {
		examples := page.examples(t)
		if len(examples) == 0 {
			continue
		}
		t.Run(filepath.Base(page.path), func(t *testing.T) {
			t.Parallel()
			shell := newExampleShell(t, page)
			for _, e := range examples {
				// Several pages show this one. It is slow, and reads none of their files.
				if strings.Join(slices.Concat(e.commands...), " ") == "testfloat audit --on vulkan" && audited.Swap(true) {
					continue
				}
				if err := e.check(t, shell); err != nil {
					t.Errorf("%s:%d: %s\n%v", page.path, e.line, e.text, err)
				}
			}
		})
	}
}

func TestDocsMistakesAreCaught(t *testing.T) {
	shell := newExampleShell(t, docPage{tree: ast.NewDocument()})
	for line, wrong := range map[string]bool{
		"ulpscope float 0.1 | cat":                      false,
		"ulpscope diff absent.log absent.log | cat":     true,
		"for i in 1; do ulpscope flaot 1 & done; wait":  true,
		"ulpscope serve s.ulp --read-only":              false,
		"ulpscope serve s.ulp --readonly":               true,
		submitScript + " 8 run sample m.stan --chain 4": true,
		"ulpscope serve":                                true,
		"srun -n 4 ulpscope testfloat chek v.tv":        true,
		"sbatch --wrap 'ulpscope diff --shards 1 a b'":  true,
	} {
		e := parseExample(t, line)
		if err := e.check(t, shell); len(e.commands) != 1 || (err != nil) != wrong {
			t.Errorf("%s: %d commands, and the error is %v", line, len(e.commands), err)
		}
	}
}

// example is a line of shell with ulpscope commands in it.
type example struct {
	line     int
	text     string
	commands [][]string // each one's arguments
	// handedOn says that another program, such as srun or git, is given the commands to run.
	handedOn bool
}

// examples finds them in sh blocks, in indented blocks, and after a "$ " prompt in any block.
func (p docPage) examples(t *testing.T) (examples []example) {
	for _, block := range nodesOf[ast.Node](p.tree) {
		fenced, isFenced := block.(*ast.FencedCodeBlock)
		if !isFenced && block.Kind() != ast.KindCodeBlock {
			continue
		}
		lines := block.Lines()
		allShell := isFenced && string(fenced.Language(p.source)) == "sh" || !isFenced && !bytes.HasPrefix(lines.Value(p.source), []byte("$ "))
		pending := ""
		for _, line := range lines.Sliced(0, lines.Len()) {
			text, continued := strings.CutSuffix(pending+strings.TrimSpace(string(line.Value(p.source))), `\`)
			if pending = ""; continued {
				pending = text
				continue
			}
			if text, prompted := strings.CutPrefix(text, "$ "); (allShell || prompted) && (strings.Contains(text, "ulpscope") || strings.HasPrefix(text, submitScript)) {
				e := parseExample(t, text)
				if e.line = 1 + bytes.Count(p.source[:line.Start], []byte("\n")); len(e.commands) > 0 {
					examples = append(examples, e)
				}
			}
		}
	}
	return examples
}

// submitScript takes a number of shards, a folder, and then ulpscope's arguments.
const submitScript = "examples/slurm/submit.sh"

var (
	shellComment  = regexp.MustCompile(`(^|\s)#.*`)
	commandStart  = regexp.MustCompile(`^(\||&&?|\|\||do|then|time|exec|\w+=.*|.*;)$`)
	commandEnd    = regexp.MustCompile(`^(\||&|\d?>|<|;)`)
	shellVariable = regexp.MustCompile(`\$\{?\w+\}?`)
)

func parseExample(t *testing.T, text string) example {
	e := example{text: text}
	// These words are only parsed, so any value will do for a variable.
	plain := shellVariable.ReplaceAllString(shellComment.ReplaceAllString(text, ""), "1")
	words, err := shlex.Split(strings.NewReplacer("; ", " ; ", "<(", "; ", ")", " ").Replace(plain), true)
	if err != nil {
		t.Errorf("%s: %v", text, err)
	}
	if len(words) > 3 && words[0] == submitScript {
		return example{text: text, commands: [][]string{words[3:]}, handedOn: true}
	}
	e.handedOn = slices.Contains(words, "srun") || slices.Contains(words, "sbatch")
	for i, word := range words {
		if _, quoted, _ := strings.Cut("="+word, "=ulpscope "); quoted != "" {
			e.handedOn = true
			e.commands = append(e.commands, parseExample(t, "ulpscope "+quoted).commands...)
		} else if word == "ulpscope" && (i == 0 || e.handedOn || commandStart.MatchString(words[i-1])) {
			args := words[i+1:]
			if end := slices.IndexFunc(args, commandEnd.MatchString); end >= 0 {
				args = args[:end]
			}
			e.commands = append(e.commands, args)
		}
	}
	return e
}

// whyOnlyParsed is the whole rule for what is not run.
func (e example) whyOnlyParsed() string {
	args := slices.Concat(e.commands...)
	mentions := func(text string) bool { return strings.Contains(strings.Join(args, " "), text) }
	switch {
	case e.handedOn:
		return "another program runs it"
	case len(args) == 0:
		return "it needs a terminal"
	case args[0] == "serve":
		return "it is a server"
	case mentions("--shard auto"):
		return "it needs a cluster"
	case mentions("vulkan:1"):
		return "it needs a second device"
	case mentions("vulkan") || args[0] == "probe" || args[0] == "verify":
		if !hasVulkanDevice() {
			return "there is no Vulkan device"
		}
	case mentions("--count instructions"):
		if _, err := exec.LookPath("valgrind"); err != nil {
			return "there is no valgrind"
		}
	}
	if slices.ContainsFunc(args, func(arg string) bool {
		return input.IsRemote("", arg) && !strings.HasPrefix(arg, "cmd:") && !isSiteOrDevice(arg)
	}) {
		return "it needs another host"
	}
	return ""
}

func isSiteOrDevice(arg string) bool {
	return strings.Contains(arg, ".go:") || strings.Contains(arg, "vulkan:")
}

var hasVulkanDevice = sync.OnceValue(func() bool {
	listed, _ := exec.Command("ulpscope", "devices").Output()
	return bytes.Contains(listed, []byte("vulkan:0"))
})

func (e example) check(t *testing.T, shell exampleShell) (err error) {
	// Even what is run is parsed first, since shell.sh drops some flags.
	for _, args := range e.commands {
		err = errors.Join(err, parseOnly(args))
	}
	if reason := e.whyOnlyParsed(); reason != "" {
		t.Logf("only parsed, since %s: %s", reason, e.text)
		return err
	}
	return errors.Join(err, shell.runExample(e.text))
}

// parseOnly holds a command line to the real commands, flags and counts of arguments.
func parseOnly(args []string) error {
	cmd, rest, err := new(app).rootCommand().Find(shieldNegativeValues(respellTestFloat(args)))
	if err != nil || cmd.DisableFlagParsing {
		return err
	}
	if err := cmd.ParseFlags(rest); err != nil {
		return err
	}
	words := cmd.Flags().Args()
	if cmd.HasSubCommands() && (cmd.HasParent() || len(words) > 2) {
		return fmt.Errorf("%s has no command %v", cmd.Name(), words)
	}
	return errors.Join(cmd.ValidateArgs(words), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}

// exampleShell runs bash in a page's folder, which is also the home folder.
type exampleShell struct {
	t   *testing.T
	dir string
}

func newExampleShell(t *testing.T, page docPage) exampleShell {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the examples need bash")
	}
	fixtures, err := txtar.ParseFile(filepath.Join("testdata", "docs.txtar"))
	noErrors(t, err)
	shell := exampleShell{t, t.TempDir()}
	files, err := txtar.FS(fixtures)
	noErrors(t, err)
	noErrors(t, os.CopyFS(shell.dir, files), os.CopyFS(filepath.Join(shell.dir, "examples"), os.DirFS(filepath.Join(checkout, "examples"))))
	// A page's own listings are there too, the first in each language, as listing.c or listing.toml.
	for _, block := range slices.Backward(nodesOf[*ast.FencedCodeBlock](page.tree)) {
		if language := string(block.Language(page.source)); language == "c" || language == "toml" {
			noErrors(t, os.WriteFile(filepath.Join(shell.dir, "listing."+language), block.Lines().Value(page.source), 0o666))
		}
	}
	if output, err := shell.run("set -e; . ./setup.sh " + filepath.Base(page.path)); err != nil {
		t.Fatalf("setup.sh: %v\n%s", err, output)
	}
	return shell
}

func (s exampleShell) run(script string) ([]byte, error) {
	cmd := exec.CommandContext(s.t.Context(), "bash", "-c", script)
	cmd.Dir = s.dir
	cmd.Env = append(os.Environ(), "HOME="+s.dir, "XDG_STATE_HOME=", "XDG_DATA_HOME=", "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=", "GOTOOLCHAIN=local")
	for name, value := range goSettings() {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd.CombinedOutput()
}

func (s exampleShell) runExample(line string) error {
	log := filepath.Join(s.dir, ".statuses")
	noErrors(s.t, os.WriteFile(log, nil, 0o666))
	output, _ := s.run(". ./shell.sh\n" + line) // a line's own status is only its last command's
	logged, err := os.ReadFile(log)
	statuses := strings.Fields(string(logged))
	isTrouble := func(status string) bool { return status != "0" && status != "1" && status != "3" }
	if len(statuses) == 0 || slices.ContainsFunc(statuses, isTrouble) || bytes.Contains(output, []byte("command not found")) {
		return cmp.Or(err, fmt.Errorf("exit statuses %v\n%s", statuses, output))
	}
	return nil
}

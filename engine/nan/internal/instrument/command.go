package instrument

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// command is a "go run" or "go test" command line, taken apart.
type command struct {
	tool, verb string
	// dir, overlay, modfile and exec are the values of -C and of the flags so named.
	dir, overlay, modfile, exec string
	// build has the flags that choose or compile packages.
	build   []string
	targets []string
	// rest is the program's arguments for "run". For "test" it is the whole line, less the flags that are set anew.
	rest []string
	// counted means that -count was given, which turns off the cache of test results.
	counted bool
}

// The go command's flags, by what they mean here.
const (
	buildValues   = "p asmflags compiler buildmode gcflags gccgoflags mod installsuffix ldflags pgo pkgdir tags toolexec"
	buildSwitches = "asan buildvcs linkshared modcacherw msan race trimpath"
	otherValues   = "C overlay modfile exec vet count o covermode coverpkg coverprofile debug-actiongraph debug-runtime-trace debug-trace " +
		"bench benchtime blockprofile blockprofilerate cpu cpuprofile fuzz fuzztime fuzzminimizetime list memprofile memprofilerate " +
		"mutexprofile mutexprofilefraction outputdir parallel run shuffle skip timeout trace"
	otherSwitches = "a c cover json n v work x artifacts benchmem failfast fullpath short"
)

func among(name string, lists ...string) bool {
	return slices.ContainsFunc(lists, func(list string) bool { return slices.Contains(strings.Fields(list), name) })
}

// flag is one flag with its value.
type flag struct {
	name, value string
	words       []string
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func flagAt(words []string) (flag, error) {
	name, value, joined := strings.Cut(strings.TrimLeft(words[0], "-"), "=")
	f := flag{strings.TrimPrefix(name, "test."), value, words[:1]}
	if !joined && among(f.name, buildValues, otherValues) {
		if len(words) < 2 {
			return f, fmt.Errorf("go's flag %s needs a value", words[0])
		}
		f.value, f.words = words[1], words[:2]
	}
	return f, nil
}

// Check says what is wrong with a command line, without running anything.
func Check(words []string) error {
	_, err := parseCommand(words)
	return err
}

func parseCommand(words []string) (*command, error) {
	usage := errors.New(`the command must be "go run …" or "go test …", since the program is tracked by rebuilding it from source`)
	if len(words) < 2 {
		return nil, usage
	}
	c := &command{tool: words[0]}
	words = words[1:]
	if f, err := flagAt(words); err == nil && isFlag(words[0]) && f.name == "C" {
		c.dir, words = f.value, words[len(f.words):]
	}
	name := c.tool[strings.LastIndexAny(c.tool, `/\`)+1:]
	if len(words) == 0 || !strings.HasPrefix(name, "go") || words[0] != "run" && words[0] != "test" {
		return nil, usage
	}
	parse := c.parseRun
	if c.verb = words[0]; c.verb == "test" {
		parse = c.parseTest
	}
	if err := parse(words[1:]); err != nil {
		return nil, err
	}
	for _, target := range c.targets {
		if path, _, pinned := strings.Cut(target, "@"); pinned && !strings.HasSuffix(target, ".go") && path != "" && !strings.ContainsAny(path[:1], `./\`) {
			return nil, fmt.Errorf(`%s is built outside any module, where it can't be tracked; "go get" it in a module, then name %s`, target, path)
		}
	}
	return c, nil
}

func (c *command) parseRun(words []string) error {
	for len(words) > 0 && isFlag(words[0]) {
		if words[0] == "--" {
			words = words[1:]
			break
		}
		f, err := flagAt(words)
		if err != nil {
			return err
		}
		passOn, err := c.take(f)
		if err != nil {
			return err
		}
		if passOn && !among(f.name, buildValues, buildSwitches, "a v x work exec") {
			return fmt.Errorf("go run has no flag %s; ulpscope's flags go before \"go\", and the program's after the package", words[0])
		}
		words = words[len(f.words):]
	}
	if len(words) == 0 {
		return errors.New(`"go run" needs a package or files, as in "go run ."`)
	}
	n := 1
	for strings.HasSuffix(words[0], ".go") && n < len(words) && strings.HasSuffix(words[n], ".go") {
		n++
	}
	c.targets, c.rest = words[:n], words[n:]
	return nil
}

// parseTest follows go test: the packages are the first run of words that are no flags, if no unknown flag comes before it.
func (c *command) parseTest(words []string) error {
	listEnded, mayBeValue := false, false
	for len(words) > 0 && words[0] != "--" && words[0] != "-args" && words[0] != "--args" {
		if !isFlag(words[0]) {
			if listEnded && !mayBeValue {
				break
			}
			if !listEnded {
				c.targets = append(c.targets, words[0])
			}
			c.rest, words, mayBeValue = append(c.rest, words[0]), words[1:], false
			continue
		}
		f, err := flagAt(words)
		if err != nil {
			return err
		}
		passOn, err := c.take(f)
		if err != nil {
			return err
		}
		if passOn {
			c.rest = append(c.rest, f.words...)
		}
		unknown := !among(f.name, buildValues, buildSwitches, otherValues, otherSwitches)
		listEnded = listEnded || unknown || c.targets != nil
		mayBeValue, words = unknown && !strings.Contains(words[0], "="), words[len(f.words):]
	}
	c.rest = append(c.rest, words...)
	return nil
}

// take notes a flag, and reports whether go should still get it.
func (c *command) take(f flag) (passOn bool, err error) {
	switch f.name {
	case "C":
		c.dir = f.value
	case "overlay":
		c.overlay = f.value
	case "modfile":
		c.modfile = f.value
	case "vet":
	case "exec":
		c.exec, passOn = f.value, true
	case "count":
		c.counted, passOn = true, true
	case "cover", "covermode", "coverpkg", "coverprofile":
		if f.value != "false" {
			err = fmt.Errorf("go's -%s can't be tracked, because coverage ignores the rewritten source; leave it out", f.name)
		}
	case "c", "n":
		if f.value != "false" {
			err = fmt.Errorf("go's -%s runs nothing, so there would be nothing to track; leave it out", f.name)
		}
	default:
		if passOn = true; among(f.name, buildValues, buildSwitches) {
			c.build = append(c.build, f.words...)
		}
	}
	return passOn, err
}

// inherit takes from GOFLAGS what the command line has not set.
func (c *command) inherit(goflags string) error {
	var defaults command
	for _, word := range splitQuoted(goflags) {
		f, err := flagAt([]string{word})
		if err == nil {
			_, err = defaults.take(f)
		}
		if err != nil {
			return fmt.Errorf("in GOFLAGS: %w", err)
		}
	}
	c.counted = c.counted || defaults.counted
	for into, value := range map[*string]string{&c.overlay: defaults.overlay, &c.modfile: defaults.modfile, &c.exec: defaults.exec} {
		if *into == "" {
			*into = value
		}
	}
	return nil
}

// splitQuoted splits at spaces as the go command does: a word may be in quotes, with no escapes.
func splitQuoted(text string) (words []string) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		end := " "
		if text[0] == '"' || text[0] == '\'' {
			end, text = text[:1], text[1:]
		}
		var word string
		word, text, _ = strings.Cut(text, end)
		words = append(words, word)
	}
	return words
}

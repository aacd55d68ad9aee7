package numdiff

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
)

// RulesName is the name of the rules file that [FindRules] looks for.
const RulesName = ".ulpscope.toml"

// Rules is a rules file, as docs/rules.md describes it. A request carries the
// text, so that it means the same on a machine without the file.
type Rules struct {
	// Path names the file. A comparison never reads it.
	Path string `json:"path"`
	Text string `json:"text"`
	// Problem says why a file that was found could not be read. A comparison ends in that trouble.
	Problem string `json:"problem,omitempty"`
	// Added holds further rules that are not in the file, each as TOML.
	Added []string `json:"added,omitempty"`
	// Suggested marks rules that [Suggest] has just made for this pair, and
	// LooksReal lists the differences that it left failing.
	Suggested bool     `json:"suggested,omitempty"`
	LooksReal []string `json:"looks_real,omitempty"`
}

// FindRules looks for a [RulesName] at or above each file or folder in turn.
// It returns "" if there is none.
func FindRules(paths ...string) string {
	for _, path := range paths {
		folder, err := filepath.Abs(path)
		if info, statErr := os.Stat(path); err != nil || statErr != nil || !info.IsDir() && !info.Mode().IsRegular() {
			continue
		}
		for below := ""; folder != below; folder, below = filepath.Dir(folder), folder {
			// A broken link counts, so that it is reported and not passed over.
			if _, err := os.Lstat(filepath.Join(folder, RulesName)); err == nil {
				return relativeTo(".", filepath.Join(folder, RulesName))
			}
		}
	}
	return ""
}

// relativeTo is path as seen from a folder, or else path as it is.
func relativeTo(folder, path string) string {
	from, errFrom := filepath.Abs(folder)
	to, errTo := filepath.Abs(path)
	if relative, err := filepath.Rel(from, to); errors.Join(errFrom, errTo, err) == nil {
		return relative
	}
	return path
}

// ReadRules reads and checks a rules file. An error names the line of the mistake.
func ReadRules(ctx context.Context, path string) (*Rules, error) {
	inputs := input.NewSet(input.Options{})
	defer inputs.Close() //nolint:errcheck // it was only read
	file, err := inputs.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	reader, err := file.Text(ctx)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(reader, rulebook.MostBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > rulebook.MostBytes {
		return nil, fmt.Errorf("%s is over 1 MiB, which is too large for a rules file", path)
	}
	// A comment may be in an 8-bit encoding, which TOML and JSON refuse.
	r := &Rules{Path: path, Text: strings.ToValidUTF8(string(text), "\uFFFD")}
	if _, err := r.parse(); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Rules) whole() string {
	if len(r.Added) > 0 && !strings.HasSuffix(r.Text, "\n") {
		return r.Text + "\n" + strings.Join(r.Added, "")
	}
	return r.Text + strings.Join(r.Added, "")
}

// parsedRules is a text and its rules, which are read-only.
type parsedRules struct {
	text string
	all  []*rulebook.Rule
}

// lastParsed lets a folder's thousands of comparisons parse their rules once.
var lastParsed atomic.Pointer[parsedRules]

func (r *Rules) parse() ([]*rulebook.Rule, error) {
	if r.Problem != "" {
		return nil, errors.New(r.Problem)
	}
	text := r.whole()
	if last := lastParsed.Load(); last != nil && last.text == text {
		return last.all, nil
	}
	all, err := rulebook.Parse(text, func(t rulebook.Tolerance) error {
		_, err := newLimits(Options{Tolerance: Tolerance(t)})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Path, err)
	}
	lastParsed.Store(&parsedRules{text, all})
	return all, nil
}

// NamesOf gives the names under which the rules' globs see some inputs, for
// [Options.Names]: each from the folder of the rules file, if it lies there.
func (r *Rules) NamesOf(inputs ...string) []string {
	names := make([]string, len(inputs))
	for i, name := range inputs {
		if below := relativeTo(filepath.Dir(r.Path), name); filepath.IsLocal(below) {
			name = below
		}
		names[i] = filepath.ToSlash(name)
	}
	return slices.Compact(names)
}

// Save adds the rules that were added to the end of the file at path, and
// changes nothing else in it. A file that doesn't exist gets all the rules.
// It refuses a file that holds anything but rules, and returns what is now there.
func (r *Rules) Save(ctx context.Context, path string) (*Rules, error) {
	text, flags := r.whole(), os.O_CREATE|os.O_EXCL
	if info, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		if err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a plain file", path)
		}
		if text, err = r.addition(ctx, path); err != nil {
			return nil, err
		}
		flags = os.O_APPEND
	} else if filepath.Ext(path) != ".toml" {
		// The name may come from someone else's session.
		return nil, fmt.Errorf("nothing was saved: %s is not there, and a new rules file must end in .toml", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o666)
	if err != nil {
		return nil, err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return ReadRules(ctx, path)
}

// addition is what Save puts after a file that exists, with that file's line ends.
func (r *Rules) addition(ctx context.Context, path string) (string, error) {
	present, err := ReadRules(ctx, path)
	if err != nil {
		return "", fmt.Errorf("nothing was saved: %w", err)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if strings.ToValidUTF8(string(bytes.TrimPrefix(raw, []byte("\ufeff"))), string(utf8.RuneError)) != present.Text {
		return "", fmt.Errorf("nothing was saved: %s is compressed, or not in UTF-8 with LF or CRLF", path)
	}
	if len(raw) == 0 {
		return r.whole(), nil
	}
	present.Added = r.Added
	text := strings.TrimPrefix(present.whole(), present.Text)
	if strings.Contains(present.Text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if strings.HasSuffix(present.Text, text) { // a session can hold rules that were saved after it
		return "", nil
	}
	return text, nil
}

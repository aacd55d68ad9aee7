package rulebook

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Mistake is something wrong in a rules file.
type Mistake struct {
	Line int
	Err  error
}

func (m *Mistake) Error() string { return fmt.Sprintf("line %d: %v", m.Line, m.Err) }
func (m *Mistake) Unwrap() error { return m.Err }

// statement is a table's header, or a key and its value.
type statement struct {
	line int
	kind unstable.Kind
	key  string
	value
}

// value is a TOML value as it was written, but for a string's quotes and escapes.
type value struct {
	kind  unstable.Kind
	text  string
	items []value
}

// Parse reads a rules file. Its errors are each a [*Mistake]. It calls check on
// every limit, which only the comparison can vouch for.
func Parse(text string, check func(Tolerance) error) ([]*Rule, error) {
	statements, syntaxErr := statementsOf([]byte(strings.TrimPrefix(text, "\ufeff")))
	// A newer file may hold anything, so its version is the thing to report.
	if err := checkVersion(statements); err != nil {
		return nil, err
	}
	top := &Rule{}
	all, current, seen := []*Rule{top}, top, map[string]int{}
	for _, s := range statements {
		var err error
		switch {
		case s.kind == unstable.ArrayTable && s.key == "rule":
			current, seen = &Rule{At: s.line}, map[string]int{}
			all = append(all, current)
		case s.kind != unstable.KeyValue || s.key == "rule":
			err = errors.New("each rule starts with a line that says [[rule]], and there are no other tables")
		case seen[s.key] > 0:
			err = fmt.Errorf("%s is already set on line %d; start another rule with [[rule]]", s.key, seen[s.key])
		case s.key == "version" && current == top:
			seen[s.key] = s.line
		default:
			seen[s.key] = s.line
			if err = current.set(s.key, s.value, check); err == nil && current == top && !slices.Contains(toleranceKeys, s.key) {
				err = fmt.Errorf("%s belongs in a rule; put a line that says [[rule]] above it", s.key)
			}
			if current.At == 0 {
				current.At = s.line
			}
		}
		if err != nil {
			return nil, &Mistake{s.line, err}
		}
	}
	if syntaxErr != nil {
		return nil, syntaxErr
	}
	if top.At == 0 {
		all = all[1:]
	}
	for _, r := range all {
		if err := r.check(); err != nil {
			return nil, &Mistake{r.At, err}
		}
	}
	return all, nil
}

// statementsOf gives the statements up to the first that is not TOML.
func statementsOf(text []byte) ([]statement, error) {
	var parser unstable.Parser
	parser.Reset(text)
	var all []statement
	line, counted := 1, 0
	lineAt := func(offset int) int {
		offset = max(counted, min(offset, len(text)))
		line, counted = line+bytes.Count(text[counted:offset], []byte{'\n'}), offset
		return line
	}
	for parser.NextExpression() {
		node := parser.Expression()
		s := statement{kind: node.Kind}
		var parts []string
		for key := node.Key(); key.Next(); {
			parts, s.line = append(parts, string(key.Node().Data)), lineAt(int(key.Node().Raw.Offset))
		}
		if s.key = strings.Join(parts, "."); node.Kind == unstable.KeyValue {
			s.value = valueOf(node.Value())
		}
		all = append(all, s)
	}
	err := parser.Error()
	if err == nil {
		return all, nil
	}
	// The highlight is part of the text, so what it has left to grow into tells its place.
	offset := len(text)
	if mistake, ok := errors.AsType[*unstable.ParserError](err); ok && len(mistake.Highlight) > 0 {
		offset = cap(text) - cap(mistake.Highlight)
	}
	// The parser would name only the first byte of a curly quote or a no-break space.
	if r, size := utf8.DecodeRune(text[min(offset, len(text)):]); size > 1 {
		return all, &Mistake{lineAt(offset), fmt.Errorf("this is not TOML: %#U can stand only within quotes; type plain spaces and quotes", r)}
	}
	advice := ""
	if strings.Contains(err.Error(), "escape") {
		advice = "; put a pattern in 'single quotes', where \\ is an ordinary character"
	}
	return all, &Mistake{lineAt(min(offset, len(text)-1)), fmt.Errorf("this is not TOML: %w%s", err, advice)}
}

func valueOf(node *unstable.Node) value {
	v := value{kind: node.Kind, text: string(node.Data)}
	for children := node.Children(); node.Kind == unstable.Array && children.Next(); {
		v.items = append(v.items, valueOf(children.Node()))
	}
	return v
}

func checkVersion(statements []statement) error {
	for _, s := range statements {
		if s.kind != unstable.KeyValue {
			break
		}
		if s.key != "version" {
			continue
		}
		switch version, err := strconv.Atoi(s.text); {
		case err != nil || s.value.kind != unstable.Integer || version < 1:
			return &Mistake{s.line, fmt.Errorf("version wants a whole number, such as %d", Version)}
		case version > Version:
			return &Mistake{s.line, fmt.Errorf("these rules are in version %d of the format, and this ulpscope reads up to version %d; upgrade it", version, Version)}
		}
	}
	return nil
}

// check finds keys that make no sense together.
func (r *Rule) check() error {
	var problem string
	switch {
	case !r.Judges() && !r.Last && r.Mask == nil:
		problem = "does nothing; give it abs, rel, ulps, last_digit, as, exact, ignore or last"
	case r.Exact && r.Tolerance != Tolerance{}:
		problem = "has both exact and a tolerance"
	case r.Ignore && r.HasTolerance():
		problem = "has both ignore and a tolerance"
	case r.Ignore && r.Last:
		problem = "has both ignore and last, which would leave nothing to compare"
	case r.Last && r.Line == nil && r.From == nil:
		problem = "has last, but no line or from pattern to take the last match of"
	case r.Last && r.PicksNumbers():
		problem = "has last, which picks whole lines; put label or column in a rule of its own"
	case r.Mask != nil && r.PicksNumbers():
		problem = "ignores a pattern, which can't go with label or column; use ignore = true for those"
	default:
		return nil
	}
	return errors.New("the rule that starts here " + problem)
}

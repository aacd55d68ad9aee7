package draws

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// jsonReader streams posteriordb's form: an array of chains, each an object that maps names to arrays of draws.
// Unlike encoding/json, it takes the bare NaN and Infinity that Python writes.
type jsonReader struct {
	source
	text *bufio.Reader
	line int
	// err is what ended the text.
	err    error
	token  []byte
	values []float64
}

const (
	jsonForm = `draws in JSON are an array of chains, each like {"mu": [0.1, 0.2]}`
	// maxToken bounds a name or a number.
	maxToken = 64 << 10
)

func (s source) readJSON(text *bufio.Reader) error {
	r := jsonReader{source: s, text: text, line: 1}
	if r.peek() != '[' {
		return r.refuse("this is not an array; " + jsonForm)
	}
	var chains []*Chain
	err := r.items(']', func() error {
		chain := &Chain{Label: strconv.Itoa(len(chains) + 1)}
		chains = append(chains, chain)
		return r.chain(chain)
	})
	switch {
	case err != nil:
		return err
	case len(chains) == 0:
		return r.refuse("there are no chains; " + jsonForm)
	}
	if r.peek(); !errors.Is(r.err, io.EOF) {
		return r.refuse("there is text after the array of chains")
	}
	return s.add(chains)
}

// refuse blames the end of the text instead, if that has been met.
func (r *jsonReader) refuse(message string) error {
	if errors.Is(r.err, io.EOF) {
		message = "unexpected end of JSON input; it is truncated or damaged"
	} else if r.err != nil {
		return r.err
	}
	return r.errorAt(r.line, "%s", message)
}

// next gives 0 once the text has ended.
func (r *jsonReader) next() (c byte) {
	if r.err == nil {
		c, r.err = r.text.ReadByte()
	}
	return c
}

func (r *jsonReader) back() {
	if r.err == nil {
		_ = r.text.UnreadByte() // one was just read
	}
}

// peek skips white space.
func (r *jsonReader) peek() byte {
	for {
		switch c := r.next(); c {
		case '\n':
			r.line++
		case ' ', '\t', '\r':
		default:
			r.back()
			return c
		}
	}
}

func (r *jsonReader) accept(c byte) bool { return r.peek() == c && r.next() == c }

// items reads from an opening bracket to its closing one.
func (r *jsonReader) items(closing byte, item func() error) error {
	r.next()
	for more := r.peek() != closing; more; more = r.accept(',') {
		if err := item(); err != nil {
			return err
		}
	}
	if !r.accept(closing) {
		return r.refuse(fmt.Sprintf(`"," or "%c" is missing; the JSON is damaged`, closing))
	}
	return nil
}

// scalar reads a string with its quotes, or a bare word. It is empty at punctuation, or if it is too long.
func (r *jsonReader) scalar() []byte {
	r.peek()
	r.token = r.token[:0]
	for quoted, escaped := false, false; len(r.token) < maxToken; {
		c := r.next()
		if r.err != nil || c == '\n' || !quoted && (c <= ' ' || c == ',' || c == ':' || c == '[' || c == ']' || c == '{' || c == '}') {
			r.back()
			return r.token
		}
		quoted, escaped = quoted != (c == '"' && !escaped), c == '\\' && !escaped
		r.token = append(r.token, c)
	}
	return nil
}

func (r *jsonReader) chain(c *Chain) error {
	if r.peek() != '{' {
		return r.refuse("a chain is not an object; " + jsonForm)
	}
	seen := map[string]bool{}
	err := r.items('}', func() error {
		var name string
		if r.peek() != '"' || json.Unmarshal(r.scalar(), &name) != nil || !r.accept(':') {
			return r.refuse("a name in quotes, or its colon, is missing; " + jsonForm)
		}
		values, err := r.numbers(name)
		switch {
		case err != nil:
			return err
		case seen[name]:
			return r.refuse("a chain has " + clip(name) + " twice")
		case len(c.Names) > 0 && len(values) != c.Len():
			return r.refuse(fmt.Sprintf("%s has %s, but %s has %d in the same chain",
				clip(name), finding.Plural(len(values), "draw"), clip(c.Names[0]), c.Len()))
		}
		if seen[name] = true; !strings.HasSuffix(name, "__") {
			c.Names, c.Values = append(c.Names, name), append(c.Values, values)
		} else if into := c.statistic(statisticRole(name)); into != nil {
			*into = values
		}
		return nil
	})
	if err == nil && len(c.Names) == 0 {
		return r.refuse("a chain has no parameters; " + jsonForm)
	}
	return err
}

func (r *jsonReader) numbers(name string) ([]float64, error) {
	if r.peek() != '[' {
		return nil, r.refuse(clip(name) + " is not an array; " + jsonForm)
	}
	r.values = r.values[:0]
	err := r.items(']', func() error {
		text := string(r.scalar())
		if text == "" {
			return r.refuse(fmt.Sprintf("draw %d of %s is not a number; %s", len(r.values)+1, clip(name), jsonForm))
		}
		x, ok := parseValue(strings.Trim(text, `"`), false)
		if !ok {
			return r.refuse(fmt.Sprintf("draw %d of %s is %s, which is not a number", len(r.values)+1, clip(name), clip(text)))
		}
		r.values = append(r.values, x)
		return r.affordDraws(len(r.values))
	})
	return slices.Clone(r.values), err
}

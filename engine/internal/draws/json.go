package draws

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

const (
	zipMagic = "PK\x03\x04"
	// maxUnzipped bounds what a small archive can make us hold.
	maxUnzipped = 2 << 30
)

// readZip reads the JSON and CSV files in an archive.
func (s source) readZip(stored io.Reader) error {
	content, err := io.ReadAll(stored)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damagedZip(s.name, err)
	}
	var members []*zip.File
	room := uint64(maxUnzipped)
	for _, member := range archive.File {
		base := strings.ToLower(path.Base(member.Name))
		if extension := path.Ext(base); base[0] == '.' || extension != ".json" && extension != ".csv" {
			continue
		}
		if member.UncompressedSize64 > room {
			return fmt.Errorf("%s: the zip archive holds over %d GB; unpack it and name the files inside", s.name, maxUnzipped>>30)
		}
		members, room = append(members, member), room-member.UncompressedSize64
	}
	if len(members) == 0 {
		return fmt.Errorf("%s: no draws: nothing in the zip archive ends in .json or .csv", s.name)
	}
	s.alone = s.alone && len(members) == 1
	for _, member := range members {
		if err := s.readMember(member); err != nil {
			return err
		}
	}
	return nil
}

func damagedZip(name string, err error) error {
	return fmt.Errorf("%s: the zip archive is truncated or damaged (%w); copy it again", name, err)
}

func (s source) readMember(member *zip.File) error {
	opened, err := member.Open()
	if err != nil {
		return damagedZip(s.name, err)
	}
	defer opened.Close() //nolint:errcheck // it was only read
	content, err := io.ReadAll(opened)
	if err != nil {
		return damagedZip(s.name, err)
	}
	s.name += "(" + clip(member.Name) + ")"
	return s.readText(bytes.NewReader(bytes.TrimPrefix(content, []byte("\ufeff"))))
}

// jsonReader reads posteriordb's form: an array of chains, each an object that maps names to arrays of draws.
type jsonReader struct {
	source
	text    []byte
	decoder *json.Decoder
}

const jsonForm = `draws in JSON are an array of chains, each like {"mu": [0.1, 0.2]}`

func (s source) readJSON(text io.Reader) error {
	content, err := io.ReadAll(text)
	if err != nil {
		return err
	}
	r := jsonReader{source: s, text: content, decoder: json.NewDecoder(bytes.NewReader(content))}
	if syntax, is := errors.AsType[*json.SyntaxError](json.Unmarshal(content, new(json.RawMessage))); is {
		return s.errorAt(r.lineAt(syntax.Offset-1), "%v; the JSON is truncated or damaged", syntax)
	}
	if !r.opens('[') {
		return r.refuse("this is not an array; " + jsonForm)
	}
	var chains []*Chain
	for r.decoder.More() {
		chain, err := r.chain()
		if err != nil {
			return err
		}
		chains = append(chains, chain)
		chain.Label = strconv.Itoa(len(chains))
	}
	if len(chains) == 0 {
		return r.refuse("there are no chains; " + jsonForm)
	}
	return s.add(chains)
}

func (r *jsonReader) lineAt(offset int64) int {
	return 1 + lines.Count(r.text[:max(0, min(offset, int64(len(r.text))))])
}

func (r *jsonReader) refuse(message string) error {
	return r.errorAt(r.lineAt(r.decoder.InputOffset()), "%s", message)
}

// token can't fail, since the syntax has been checked, except on a number too large for a float64.
func (r *jsonReader) token() json.Token {
	token, _ := r.decoder.Token()
	return token
}

func (r *jsonReader) opens(bracket json.Delim) bool { return r.token() == bracket }

func (r *jsonReader) chain() (*Chain, error) {
	if !r.opens('{') {
		return nil, r.refuse("a chain is not an object; " + jsonForm)
	}
	c, seen := &Chain{}, map[string]bool{}
	for r.decoder.More() {
		name, _ := r.token().(string)
		values, err := r.numbers(name)
		switch {
		case err != nil:
			return nil, err
		case seen[name]:
			return nil, r.refuse("a chain has " + clip(name) + " twice")
		case len(c.Names) > 0 && len(values) != c.Len():
			return nil, r.refuse(fmt.Sprintf("%s has %s, but %s has %d in the same chain",
				clip(name), finding.Plural(len(values), "draw"), clip(c.Names[0]), c.Len()))
		}
		if seen[name] = true; !strings.HasSuffix(name, "__") {
			c.Names, c.Values = append(c.Names, name), append(c.Values, values)
		} else if into := c.statistic(statisticRole(name)); into != nil {
			*into = values
		}
	}
	if r.token(); len(c.Names) == 0 {
		return nil, r.refuse("a chain has no parameters; " + jsonForm)
	}
	return c, nil
}

func (r *jsonReader) numbers(name string) ([]float64, error) {
	start := r.decoder.InputOffset()
	var array json.RawMessage
	if err := r.decoder.Decode(&array); err != nil || array[0] != '[' {
		return nil, r.refuse(clip(name) + " is not an array; " + jsonForm)
	}
	// The decoder's tokens cost ten times as much as splitting an array that is known to be well formed.
	elements := string(array[1 : len(array)-1])
	if strings.TrimSpace(elements) == "" {
		return nil, nil
	}
	var values []float64
	offset := max(start, r.decoder.InputOffset()-int64(len(array))) + 1
	for element := range strings.SplitSeq(elements, ",") {
		offset += int64(len(element))
		text := strings.TrimSpace(element)
		x, ok := parseValue(strings.Trim(text, `"`), false)
		if !ok {
			line := r.lineAt(offset - int64(len(strings.TrimLeft(element, " \t\r\n"))))
			return nil, r.errorAt(line, "draw %d of %s is %s, which is not a number", len(values)+1, clip(name), clip(text))
		}
		values, offset = append(values, x), offset+1
	}
	return values, nil
}

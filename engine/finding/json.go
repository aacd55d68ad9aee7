package finding

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Schema is the version of a finding's JSON form.
const Schema = 1

// ownFields are the top-level JSON fields that are not figures.
var ownFields = []string{"schema", "kind", "verdict", "headline", "request", "inputs", "device", "evidence", "children", "carry"}

// plainFinding is a Finding without its JSON methods.
type plainFinding Finding

// MarshalJSON writes one object: schema, kind, verdict and headline, then the
// figures at top level, then the rest.
func (f Finding) MarshalJSON() ([]byte, error) {
	encoded, err := json.Marshal(plainFinding(f))
	if err != nil {
		return nil, err
	}
	own, err := members(encoded)
	if err != nil {
		return nil, err
	}
	figures, err := members(f.Figures)
	if err != nil {
		return nil, fmt.Errorf("figures: %w", err)
	}
	for _, m := range figures {
		if m.isOwn() {
			return nil, fmt.Errorf("a figure may not be called %q", m.name)
		}
	}
	const leading = 3 // kind, verdict, headline
	schema := []member{{"schema", fmt.Append(nil, Schema)}}
	return object(slices.Concat(schema, own[:leading], figures, own[leading:]))
}

// UnmarshalJSON reads what MarshalJSON wrote. Fields that it doesn't know are figures.
func (f *Finding) UnmarshalJSON(data []byte) error {
	all, err := members(data)
	if err != nil {
		return err
	}
	var version struct{ Schema int }
	if err := json.Unmarshal(data, &version); err != nil {
		return err
	}
	if version.Schema > Schema {
		return fmt.Errorf("the finding has schema %d, and this ulpscope reads up to %d; upgrade it", version.Schema, Schema)
	}
	*f = Finding{}
	if err := json.Unmarshal(data, (*plainFinding)(f)); err != nil {
		return err
	}
	f.Children = slices.DeleteFunc(f.Children, func(child *Finding) bool { return child == nil })
	if figures := slices.DeleteFunc(all, member.isOwn); len(figures) > 0 {
		f.Figures, err = object(figures)
	}
	return err
}

// member is one field of a JSON object. A slice of them keeps the order, which a map would lose.
type member struct {
	name  string
	value json.RawMessage
}

func (m member) isOwn() bool { return slices.Contains(ownFields, m.name) }

func members(object []byte) ([]member, error) {
	if len(object) == 0 {
		return nil, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return nil, errors.New("not a JSON object")
	}
	var all []member
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		m := member{name: fmt.Sprint(name)}
		if err := decoder.Decode(&m.value); err != nil {
			return nil, err
		}
		all = append(all, m)
	}
	return all, nil
}

func object(all []member) ([]byte, error) {
	out := []byte{'{'}
	for i, m := range all {
		name, err := json.Marshal(m.name)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, name...), ':'), m.value...)
	}
	return append(out, '}'), nil
}

// Float is a float64 whose JSON form covers every value: those that JSON lacks
// are the strings "NaN", "+Inf" and "-Inf".
type Float float64

// MarshalJSON implements [json.Marshaler].
func (x Float) MarshalJSON() ([]byte, error) {
	if v := float64(x); math.IsNaN(v) || math.IsInf(v, 0) {
		return fmt.Appendf(nil, `"%v"`, v), nil
	}
	return json.Marshal(float64(x))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (x *Float) UnmarshalJSON(data []byte) error {
	switch string(data) {
	case `"NaN"`:
		*x = Float(math.NaN())
	case `"+Inf"`:
		*x = Float(math.Inf(1))
	case `"-Inf"`:
		*x = Float(math.Inf(-1))
	default:
		return json.Unmarshal(data, (*float64)(x))
	}
	return nil
}

package shard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
)

const (
	// option is the name that every analysis gives its shard in a request's options, and flag in its command.
	option, flag = "shard", "--shard"
	// mostNamed bounds an error about an array job of thousands.
	mostNamed = 8
)

// Part is one shard's finding.
type Part struct {
	*finding.Finding
	Place Shard

	from, version string
	options       map[string]json.RawMessage
	traits        []Trait
}

// String names it for an error: "shard 1/4 in s1.ulp".
func (p Part) String() string {
	name := "a finding"
	if p.Place.Count > 0 {
		name = "shard " + p.Place.String()
	}
	if p.from == "" {
		return name
	}
	return name + " in " + p.from
}

// Damaged is the error for a part that holds what no run would have saved.
func (p Part) Damaged(why error) error {
	return fmt.Errorf("%v is damaged (%w); run it again", p, why)
}

// Trait is something that all the shards of a run have in common.
type Trait struct {
	// Differs completes "shard 1/4 … than shard 0/4": "ran on another device".
	Differs string
	Value   string
	// Quoted is set where Value means something to people.
	Quoted bool
}

// Rules say what makes shards those of one run, besides their number, options and inputs.
type Rules struct {
	Kind string
	// Free are the options, by their JSON names, that may differ.
	Free []string
	// Traits may be nil.
	Traits func(*finding.Finding) ([]Trait, error)
}

// Gather checks that shards are all those of one run, each once, and puts them
// in order. Its error has a line for each thing that is wrong.
func (r Rules) Gather(shards []engine.Shard) ([]Part, error) {
	if len(shards) == 0 {
		return nil, errors.New("there are no shards to merge")
	}
	var parts []Part
	var problems []error
	// accounted are the shards that are there, or that a problem names already.
	accounted, finished := map[Shard]bool{}, map[Shard]bool{}
	for _, s := range slices.Backward(shards) {
		p, err := r.read(s)
		if p.OnlyTrouble() && p.Kind == r.Kind && finished[p.Place] {
			continue // it was run again
		}
		if accounted[p.Place] = true; err != nil {
			problems = append(problems, err)
		} else {
			parts, finished[p.Place] = append(parts, p), true
		}
	}
	slices.Reverse(problems)
	slices.Reverse(parts)
	slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Compare(a.Place.Index, b.Place.Index) })
	if len(parts) > 0 {
		usual := commonest(parts)
		problems = slices.Concat(missing(usual.Place.Count, accounted), problems, misfits(parts, usual))
	}
	if more := len(problems) - mostNamed; more > 1 {
		problems = append(problems[:mostNamed], fmt.Errorf("and there are %d more such faults", more))
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	return parts, nil
}

func (r Rules) read(s engine.Shard) (Part, error) {
	p := Part{Finding: s.Finding, from: s.From, version: s.Version}
	var err error
	var place string
	if p.options, err = finding.OptionsOf[map[string]json.RawMessage](p.Request); json.Unmarshal(p.options[option], &place) == nil {
		p.Place, err = Parse(place)
	}
	switch {
	case p.OnlyTrouble():
		first, _, _ := strings.Cut(p.Headline, "\n")
		return p, fmt.Errorf("%v ended in trouble: %s", p, first)
	case p.Kind != r.Kind:
		return p, fmt.Errorf("%v is of %s, and the others are of %s", p, p.Kind, r.Kind)
	case err != nil:
		return p, p.Damaged(err)
	case p.Place.Count == 0:
		return p, fmt.Errorf("%v is not a shard: it was run without %s", p, flag)
	}
	for _, name := range append([]string{option}, r.Free...) {
		delete(p.options, name)
	}
	p.traits = inputTraits(p.Inputs)
	if r.Traits != nil {
		own, err := r.Traits(p.Finding)
		if p.traits = append(p.traits, own...); err != nil {
			return p, p.Damaged(err)
		}
	}
	return p, nil
}

// inputTraits go by content, so that each node may read a copy of its own. A
// folder's hash covers only the shard's files, so it goes by its path.
func inputTraits(inputs []finding.Input) []Trait {
	traits := []Trait{{"read another number of inputs", fmt.Sprint(len(inputs)), true}}
	for _, in := range inputs {
		if in.Origin == finding.Folder {
			traits = append(traits, Trait{"read another folder", in.Path, true})
		} else {
			traits = append(traits, Trait{"read other contents in " + in.Name, fmt.Sprint(in.Size, " ", in.SHA256), false})
		}
	}
	return traits
}

// commonest finds a part like most others, so that it is the odd one that gets the blame.
func commonest(parts []Part) Part {
	alike := map[string]int{}
	usual, most := parts[0], 0
	for _, p := range parts {
		key := fmt.Appendf(nil, "%d %q %s", p.Place.Count, p.version, p.options)
		for _, t := range p.traits {
			key = append(append(key, 0), t.Value...)
		}
		if alike[string(key)]++; alike[string(key)] > most {
			usual, most = p, alike[string(key)]
		}
	}
	return usual
}

// misfits takes parts that are in order.
func misfits(parts []Part, usual Part) (problems []error) {
	var last *Part
	for i, p := range parts {
		if err := p.matches(usual); err != nil {
			problems = append(problems, err)
			continue
		}
		if last != nil && last.Place == p.Place {
			problems = append(problems, repeated(*last, p))
		}
		last = &parts[i]
	}
	return problems
}

func repeated(first, second Part) error {
	if first.from == second.from {
		return fmt.Errorf("%v is there twice; name each session once, and give each run sessions of its own", second)
	}
	return fmt.Errorf("shard %v is there twice, in %s and in %s; leave one out", first.Place, first.from, second.from)
}

func (p Part) matches(usual Part) error {
	switch {
	case p.Place.Count != usual.Place.Count:
		return fmt.Errorf("%v is from a run with another number of shards than %v", p, usual)
	case p.version != usual.version:
		return fmt.Errorf("%v is from ulpscope %s, and %v from %s; run them all with one version", p, p.version, usual, usual.version)
	}
	both := maps.Clone(p.options)
	maps.Copy(both, usual.options)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if own, other := string(p.options[name]), string(usual.options[name]); own != other {
			return fmt.Errorf("%v has other options than %v: %s %s", p, usual, name, contrast(own, other))
		}
	}
	// The number of inputs comes first, so the traits line up as far as this goes.
	for i, t := range p.traits[:min(len(p.traits), len(usual.traits))] {
		switch other := usual.traits[i]; {
		case t.Value == other.Value:
		case t.Quoted:
			return fmt.Errorf("%v %s than %v: it %s", p, t.Differs, usual, contrast(t.Value, other.Value))
		default:
			return fmt.Errorf("%v %s than %v", p, t.Differs, usual)
		}
	}
	return nil
}

func contrast(own, other string) string {
	const longest = 120
	if max(len(own), len(other)) > longest {
		return "differs"
	}
	return fmt.Sprintf("is %s, not %s", cmp.Or(own, "unset"), cmp.Or(other, "unset"))
}

func missing(count int64, accounted map[Shard]bool) []error {
	absent := count
	for s := range accounted {
		if s.Count == count {
			absent--
		}
	}
	var names []string
	for s := (Shard{0, count}); int64(len(names)) < min(absent, mostNamed); s.Index++ {
		if !accounted[s] {
			names = append(names, s.String())
		}
	}
	if more := absent - int64(len(names)); more > 0 {
		names = append(names, finding.Count(more)+" more")
	}
	switch last := len(names) - 1; absent {
	case 0:
		return nil
	case 1:
		return []error{fmt.Errorf("shard %s is missing; name its session too, or run it with %s %[1]s", names[0], flag)}
	default:
		return []error{fmt.Errorf("shards %s and %s are missing; name their sessions too, or run each with %s I/%d", strings.Join(names[:last], ", "), names[last], flag, count)}
	}
}

// Whole is the request that a single process would have been given, and its options.
func Whole[Options any](p Part) (request finding.Request, options Options, err error) {
	request = p.Request
	fields, err := finding.OptionsOf[map[string]json.RawMessage](request)
	if err != nil {
		return request, options, p.Damaged(err)
	}
	delete(fields, option)
	if request.Options, err = json.Marshal(fields); err != nil {
		return request, options, err
	}
	if options, err = finding.OptionsOf[Options](request); err != nil {
		return request, options, p.Damaged(err)
	}
	if at := slices.Index(request.Command, flag); at >= 0 && at+1 < len(request.Command) {
		request.Command = slices.Concat(request.Command[:at], request.Command[at+2:])
	}
	request.Options, err = json.Marshal(options) // in the analysis's own order
	return request, options, err
}

// CarryOf decodes what a part keeps for merging.
func CarryOf[T any](p Part) (carry T, err error) {
	if len(p.Carry) == 0 {
		return carry, fmt.Errorf("%v lacks what merging needs, as shards from older versions do; run it again", p)
	}
	if err := json.Unmarshal(p.Carry, &carry); err != nil {
		return carry, p.Damaged(err)
	}
	return carry, nil
}

package nan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

// firsts are the events that a story is told from.
type firsts struct {
	// fault is the first event of any class, and nan the first about a NaN. Neither is deliberate.
	fault, nan *Event
	// born is the first NaN that an operation or an injection made, and bornInf the first such Inf before it.
	born, bornInf *Event
	// source is the Inf, or the NaN made on purpose, that most likely lies behind nan.
	source *Event
	// program is the one in which nan was met.
	program string
}

func isBirth(kind EventKind) bool { return kind == Gen || kind == Injected }

func (f *firsts) note(r *logs.Record, at position, before []*group) {
	if f.born != nil || r.Deliberate || r.Echo || r.Class == Subnormal {
		return
	}
	if f.fault == nil {
		f.fault = new(keep(r, at))
	}
	if r.Class == Inf && isBirth(r.Kind) && f.bornInf == nil {
		f.bornInf = new(keep(r, at))
	}
	if r.Class != NaN {
		return
	}
	if f.nan == nil {
		f.nan, f.program = new(keep(r, at)), strings.Clone(r.Program)
		f.source = sourceOf(f.nan, before)
	}
	if isBirth(r.Kind) {
		f.born = new(keep(r, at))
	}
}

// lead is the event to start with. An Inf that was there from the start, as a search's is, must not hide a NaN or an overflow.
func (f *firsts) lead() *Event { return cmp.Or(f.nan, f.bornInf, f.fault) }

// sourceOf looks among the earlier births. It prefers one on the same line, and then the latest to appear.
func sourceOf(first *Event, before []*group) *Event {
	wanted := Inf
	switch {
	case first.Kind == Injected:
		return nil
	case first.Kind == Prop || first.Kind == Kill:
		wanted = NaN
	case len(first.Operands) > 0 && !slices.ContainsFunc(first.Operands, isInf):
		return nil
	}
	site, _ := first.Site()
	var source *Event
	for _, g := range before {
		if g.class == wanted && (isBirth(g.kind) || g.kind == Seen) {
			if source = &g.first; placeOf(g.site) == placeOf(site) {
				break
			}
		}
	}
	return source
}

func isInf(value string) bool { return strings.Contains(value, "Inf") }

func isZero(value string) bool {
	x, err := strconv.ParseFloat(strings.Replace(value, "f", "e", 1), 64) // Julia writes 0.0f0
	return err == nil && x == 0
}

// causeOfInf names how an Inf came about, as far as its operands show.
func causeOfInf(e *Event) string {
	op := strings.ToLower(strings.TrimPrefix(e.Op, "math."))
	known := len(e.Operands) > 0 && e.Operands[0] != "finite"
	switch {
	case e.Kind == Injected:
		return "an injected Inf"
	case e.Op == logs.DivisionByZero, op == "/" && len(e.Operands) == 2 && isZero(e.Operands[1]), op == "inv" && known && isZero(e.Operands[0]):
		return "a division by zero"
	case e.Kind == Seen || e.Op == "":
		return "an Inf"
	case slices.Contains([]string{"+", "-", "*", "exp", "exp2", "exp10", "expm1", "sinh", "cosh", "hypot", "fma", "abs2", "float32", "float16"}, op),
		slices.Contains([]string{"/", "^", "pow"}, op) && known && !isZero(e.Operands[0]):
		return "an overflow"
	case known:
		return "an Inf from " + e.Expression()
	}
	return "an Inf from " + quoted(e.Op)
}

func quoted(op string) string { return "`" + op + "`" }

// operation is what an event did, or empty where the log doesn't say.
func operation(e *Event) string {
	if len(e.Operands) == 0 && e.Op != "" && e.Op != logs.DivisionByZero {
		return quoted(e.Op)
	}
	return e.Expression()
}

func where(e *Event) string {
	switch site, ok := e.Site(); {
	case !ok:
		return fmt.Sprintf("on line %s of the log, which has no place for it", finding.Count(e.LogLine))
	case site.File == "":
		return "in " + site.Function
	default:
		return "at " + site.Place()
	}
}

const sameLine = "on the same line"

// whereFrom is as short as it can be for a reader who has just been told of another event.
func whereFrom(e, other *Event) string {
	site, ok := e.Site()
	told, _ := other.Site()
	switch {
	case !ok || site.File != told.File:
	case site.File == "" && site.Function == told.Function:
		return "in the same kernel"
	case site.File == "" || site.Line == 0:
	case site.Line == told.Line:
		return sameLine
	default:
		return "on line " + strconv.Itoa(site.Line)
	}
	return where(e)
}

// describe is an event in full: "20.0 * 2.7e37 → Inf at models.jl:16, in step!".
func describe(e *Event) string {
	text := operation(e)
	if e.Result != "" && len(e.Operands) > 0 {
		text += " → " + strings.Replace(e.Result, "-I", "−I", 1)
	}
	text = strings.TrimSpace(text + " " + where(e))
	if site, _ := e.Site(); site.File != "" && site.Function != "" {
		text += ", in " + shortFunction(site.Function)
	}
	return text
}

// story is the headline of a run with a fault, and the steps behind it.
type story struct {
	sentences []string
	steps     []Step
	facts     []finding.Fact
}

func (s *story) say(format string, arguments ...any) {
	s.sentences = append(s.sentences, fmt.Sprintf(format, arguments...))
}

func (s *story) step(role, label, text string, likely bool, e *Event) {
	s.steps = append(s.steps, Step{Role: role, Text: text, Likely: likely, Event: *e})
	s.facts = append(s.facts, finding.Fact{Label: label, Value: text})
}

func (t *tally) tell() *story {
	s := &story{}
	first := t.firsts.lead()
	label := "First " + first.Class.String()
	if first.Class == Inf && first.Index != t.firsts.fault.Index {
		label += " made"
	}
	opening := label + ": " + arrival(first)
	if source := t.firsts.source; source != nil {
		opening += link(source, first)
		s.step("source", "Likely source", describe(source), true, source)
	} else if first.Kind == Gen && first.Class == Inf && !strings.HasPrefix(causeOfInf(first), "an Inf") {
		opening += ", " + causeOfInf(first)
	}
	s.say("%s.", opening)
	s.step("first", label, describe(first), false, first)

	switch born := t.firsts.born; {
	case first.Kind == Seen:
		s.say("%s in all.", finding.Plural(t.faults, "report"))
	case isBirth(first.Kind):
	case born != nil && t.firsts.source != nil:
		s.say("The first that an operation made is %s.", arrival(born))
	case born != nil:
		s.say("It likely came from input or untracked code; the first one made is %s.", arrival(born))
	case t.firsts.source != nil:
	case t.onlyComparesInf():
		s.say("It is only ever compared, as a search's starting value would be, and there is no NaN.")
		return s
	default:
		s.say("Its birth is not in the log.")
	}
	if t.injections > 1 {
		s.say("%s in all.", finding.Plural(t.injections, "injection"))
	}
	t.tellKills(s, first)
	return s
}

// onlyComparesInf reports whether all the faults are what best := math.Inf(1) leads to.
func (t *tally) onlyComparesInf() bool {
	comparisons := []string{"<", "<=", ">", ">=", "==", "!=", "min", "max", "math.Min", "math.Max"}
	return t.withoutSite == 0 && t.unlisted == 0 && !slices.ContainsFunc(t.groups, func(g *group) bool {
		return !g.deliberate && (g.class != Inf || !slices.Contains(comparisons, g.op))
	})
}

// arrival is how the first value of its class turned up.
func arrival(e *Event) string {
	var text string
	switch what := operation(e); {
	case e.Kind == Gen && len(e.Operands) > 0:
		text = what
	case e.Kind == Gen:
		text = withWord("made", "by", what)
	case e.Kind == Injected:
		text = withWord("injected", "into", what)
	case e.Kind == Seen && e.Op == logs.DivisionByZero:
		text = "a division by zero"
	case e.Kind == Seen:
		text = withWord("seen", "at", what)
		if site, _ := e.Site(); site.File != "" {
			text = withWord("seen", "in", what)
		}
	default:
		text = withWord("already there", "in", what)
	}
	return text + " " + where(e)
}

func withWord(verb, preposition, what string) string {
	if what == "" {
		return verb
	}
	return verb + " " + preposition + " " + what
}

// link joins the first NaN to its source. "After" is only the log's order; without operands, even an Inf's part is a guess.
func link(source, first *Event) string {
	switch {
	case source.Class == NaN:
		return fmt.Sprintf(", likely from %s %s", operation(source), whereFrom(source, first))
	case slices.ContainsFunc(first.Operands, isInf) && source.Input == first.Input:
		return fmt.Sprintf(", after %s %s", causeOfInf(source), whereFrom(source, first))
	}
	return fmt.Sprintf(", likely from %s %s", causeOfInf(source), whereFrom(source, first))
}

// tellKills tells where values of the first event's class vanished, or failing that, those of its source's.
func (t *tally) tellKills(s *story, first *Event) {
	source := t.firsts.source
	if !t.tellKillsOf(s, first, first.Class) && source != nil && source.Class != first.Class {
		t.tellKillsOf(s, first, source.Class)
	}
}

// tellKillsOf names the operation that most often made a class of value vanish, if any did.
func (t *tally) tellKillsOf(s *story, first *Event, class Class) bool {
	type killer struct {
		place Frame
		op    string
	}
	counts, examples := map[killer]uint64{}, map[killer]*group{}
	ofSource := map[killer]uint64{}
	var worst killer
	var all uint64
	for _, g := range t.groups {
		if g.kind != Kill || g.deliberate || g.converted || g.class == Subnormal || g.count == g.foreign {
			continue
		}
		k := killer{placeOf(g.site), g.op}
		if g.class != class && g.class != event.Unknown && class != event.Unknown {
			if source := t.firsts.source; source != nil && g.class == source.Class {
				ofSource[k] = logs.Sum(ofSource[k], g.count-g.foreign)
			}
			continue
		}
		counts[k], all = logs.Sum(counts[k], g.count-g.foreign), logs.Sum(all, g.count-g.foreign)
		if example := examples[k]; example == nil || example.class != class && g.class == class {
			examples[k] = g
		}
		if counts[k] > counts[worst] {
			worst = k
		}
	}
	if all == 0 {
		return false
	}
	// Where the NaN's killer also took the Inf behind it, that is one fault.
	counts[worst], all = logs.Sum(counts[worst], ofSource[worst]), logs.Sum(all, ofSource[worst])
	example := &examples[worst].first
	sentence, label := "Killed "+times(counts[worst]), "Likely end"
	if class != first.Class {
		sentence, label = "An Inf was killed "+times(counts[worst]), "Likely end of Inf"
	}
	if example.Op != "" {
		sentence += " by " + quoted(example.Op)
	}
	place := whereFrom(example, first)
	if place == sameLine { // which could be taken for the source's
		place = "on line " + strconv.Itoa(worst.place.Line)
	}
	if sentence += " " + place; all > counts[worst] {
		sentence += ", and " + times(all-counts[worst]) + " elsewhere"
	}
	s.say("%s.", sentence)
	if example.Index != first.Index {
		s.step("kill", label, describe(example), true, example)
	}
	return true
}

// tellUnordered is the story of a log that has only counts.
func tellUnordered(sites []Site) *story {
	s := &story{}
	for _, class := range [...]Class{NaN, Inf} {
		var top *Site
		var most uint64
		var places int64
		for i := range sites {
			count := sites[i].NaN
			if class == Inf {
				count = sites[i].Inf
			}
			if count > 0 {
				places++
			}
			if count > most {
				top, most = &sites[i], count
			}
		}
		if places == 1 {
			s.say("%s at %s, %s.", class, top.Place(), times(most))
		} else if places > 1 {
			s.say("%s at %s, most often at %s (%s).", class, finding.Plural(places, "site"), top.Place(), times(most))
		}
	}
	return s
}

func times(n uint64) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return finding.Count(n) + " times"
}

package fault

import (
	"fmt"
	"slices"
	"strings"
)

// Diagnosis is the simplest model that reproduces every vector.
type Diagnosis struct {
	// Cause joins its faults' causes with "+", and Phrase their phrases with "and".
	Cause, Phrase string
	// Model is Phrase with the form of each fault.
	Model string
	// Alternatives are the phrases of the other models that do, with no more faults.
	Alternatives []string
	// Variants counts the other forms of the same faults that do.
	Variants int
	// Faults are its own.
	Faults []Fault
}

// Diagnose is for vectors of which some failed. It returns false if no suspect is left.
func (l *Lineup) Diagnose() (d Diagnosis, ok bool) {
	var simplest uint8
	for i := range l.suspects {
		s := &l.suspects[i]
		if s.cleared.Load() || simplest > 0 && s.count > simplest {
			continue
		}
		switch found := l.describe(s); {
		case simplest == 0:
			d, simplest = found, s.count
		case found.Phrase == d.Phrase:
			d.Variants++
		case !slices.Contains(d.Alternatives, found.Phrase):
			d.Alternatives = append(d.Alternatives, found.Phrase)
		}
	}
	return d, simplest > 0
}

func (l *Lineup) describe(s *suspect) Diagnosis {
	var faults []Fault
	for _, index := range s.faults[:s.count] {
		faults = append(faults, l.faults[index])
	}
	return Describe(faults)
}

const modelSeparator = "; "

// Describe names a device with these faults, of which there is at least one.
func Describe(faults []Fault) Diagnosis {
	var causes, phrases, models []string
	for _, f := range faults {
		causes, phrases = append(causes, f.Cause), append(phrases, f.Phrase)
		models = append(models, f.model())
	}
	slices.Sort(causes)
	and := " and "
	if len(faults) > 2 || strings.Contains(phrases[0], ",") {
		and = ", and "
	}
	return Diagnosis{Faults: faults, Cause: strings.Join(slices.Compact(causes), "+"), Phrase: strings.Join(phrases, and), Model: strings.Join(models, modelSeparator)}
}

// Unrevealed is for vectors that all passed. It labels the faults under which they would have passed too.
func (l *Lineup) Unrevealed() []string {
	var labels []string
	forms, left := map[string]int{}, map[string]int{}
	for i, f := range l.faults {
		if forms[f.Label]++; f.harmless || l.suspects[i].cleared.Load() {
			continue
		}
		if left[f.Label]++; left[f.Label] == 1 {
			labels = append(labels, f.Label)
		}
	}
	for i, label := range labels {
		if left[label] < forms[label] {
			labels[i] = fmt.Sprintf("%s (%d of its %d forms)", label, left[label], forms[label])
		}
	}
	if l.strict.NoFlags {
		labels = append(labels, "any fault in the flags")
	}
	return labels
}

package draws

import (
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// checkOrigins refuses chains whose digests show different posteriors. Names
// and settings prove nothing either way, so a difference in those gets a note.
func (s *Set) checkOrigins() error {
	for _, origin := range []struct{ what, digest, name string }{
		{"models", modelDigestSetting, "model"}, {"data", dataDigestSetting, dataFileSetting},
	} {
		if a, b := s.disagreement(origin.digest); b != nil {
			return fmt.Errorf("%s and %s were drawn from different %s, by the digests in their comments; summarise each run by itself", a.Label, b.Label, origin.what)
		}
		if slices.ContainsFunc(s.Chains, func(c *Chain) bool { return c.stated[origin.digest] == "" }) {
			s.noteDisagreement(origin.name, "If they are of different posteriors, this summary means nothing.")
		}
	}
	for _, setting := range []string{"num_warmup", "thin", "delta", "max_depth", "metric"} {
		s.noteDisagreement(setting, "They are not of one run.")
	}
	return nil
}

func (s *Set) noteDisagreement(setting, meaning string) {
	if a, b := s.disagreement(setting); b != nil {
		// It goes first, and is never left out for want of room.
		s.Notes = slices.Insert(s.Notes, 0, finding.Visible(fmt.Sprintf("%s has %s = %s, but %s has %s. %s",
			a.Label, setting, a.stated[setting], b.Label, b.stated[setting], meaning)))
	}
}

// disagreement finds two chains that state different values for a setting. If none do, other is nil.
func (s *Set) disagreement(setting string) (first, other *Chain) {
	for _, c := range s.Chains {
		switch {
		case c.stated[setting] == "":
		case first == nil:
			first = c
		case c.stated[setting] != first.stated[setting]:
			return first, c
		}
	}
	return first, nil
}

// OtherOrigin is "models" or "data" if digests show that another set was drawn from different ones, and is otherwise empty.
func (s *Set) OtherOrigin(other *Set) string {
	both := Set{Chains: slices.Concat(s.Chains, other.Chains)}
	if _, differing := both.disagreement(modelDigestSetting); differing != nil {
		return "models"
	}
	if _, differing := both.disagreement(dataDigestSetting); differing != nil {
		return "data"
	}
	return ""
}

package testfloat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func notesOf(f Figures) []string {
	var notes []string
	if len(f.Files) == 1 {
		notes = f.Files[0].notes(f.Target != "")
	} else if blind := f.where(func(file File) bool { return len(file.Unrevealed) > 0 }); len(blind) > 0 && f.Failed == 0 {
		notes = append(notes, fmt.Sprintf("%s of the %ss would pass under some fault too, so could not have revealed it.", finding.Count(int64(len(blind))), f.fileNoun()))
	}
	if disputed := f.where(func(file File) bool { return file.Disputed > 0 }); len(disputed) > 0 {
		notes = append(notes, fmt.Sprintf("%s was judged by IEEE 754, not by the results in %s, which may be for another mode or from a faulty device. Check it without --on to see why.",
			f.Target, disputed[0].Name))
	}
	return notes
}

// notes are for a file that was checked on its own.
func (f File) notes(onTarget bool) []string {
	var notes []string
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	switch {
	case f.Cases == 0:
		return nil
	case f.Failed == 0:
		add(len(f.Unrevealed) > 0, "These vectors could not have revealed: %s.", strings.Join(f.Unrevealed, ", "))
		add(len(f.Unrevealed) > 0 && f.leeway != "", "Nor would they show a fault in %s.", f.leeway)
		add(len(f.Unrevealed) == 0 && f.leeway != "", "These vectors would have revealed the faults that ulpscope models, except in %s.", f.leeway)
		add(len(f.Unrevealed) == 0 && f.leeway == "", "These vectors would have revealed every fault that ulpscope models.")
	case f.Explanation == "":
		add(f.lookalike == "", "No fault that ulpscope models, nor any pair of them, reproduces every vector.")
		add(f.Nearest != "", "Closest: %s.", f.Nearest)
	default:
		rivals := f.Alternatives[:min(len(f.Alternatives), 8)]
		add(len(rivals) > 1, "These vectors can't tell that from: %s%s.", strings.Join(rivals, "; "), strings.Repeat("; …", min(1, len(f.Alternatives)-len(rivals))))
		add(f.Variants > 0, "The vectors fit the form of this fault that is named below, and %s just as well.", finding.Plural(int64(f.Variants), "other"))
		add(len(rivals) > 0, "To narrow it down, run the vectors from ulpscope testfloat gen too.")
		add(slices.Contains(causeParts(f), "sticky-flags"), "Clear the flags before each vector: that is the harness's job, as with feclearexcept.")
		advice := modeAdvice(f)
		add(advice != "" && !onTarget, "If that is intended, say so with %s.", advice)
	}
	add(f.NotRun > 0, "%s not run: %s.", finding.Plural(f.NotRun, "vector")+agree(f.NotRun, " was", " were"), f.NotRunReason)
	return notes
}

// modeAdvice names the option for a cause that may be only a setting that the user left out.
func modeAdvice(f File) string {
	switch cause := *f.Cause; {
	case cause == "rounding-mode":
		return "--round"
	case cause == "tininess":
		return "--tininess (IEEE 754 allows either rule)"
	case cause == "nan-convention":
		return "--specialization"
	case strings.Contains(f.Explanation, "--exact") && cause == "extra-flag":
		return "--exact"
	case strings.Contains(f.Explanation, "precision control") && cause == "precision":
		return "--precision"
	}
	return ""
}

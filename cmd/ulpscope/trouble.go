package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/sessions/report"
)

// attempt is what trouble needs to know to replace the reports.
type attempt struct {
	request finding.Request
	reports []string
	// protected are inputs besides the request's: those of a session's findings.
	protected []string
	// claimed says that the reports were checked, and are ours to write.
	claimed bool
}

// guessAttempt finds the reports on a command line that may not parse. Any
// other word may be an input, and is protected as one.
func guessAttempt(args []string) attempt {
	guess := attempt{request: finding.Request{Command: append([]string{"ulpscope"}, args...)}}
	isReportCommand := len(args) > 0 && args[0] == "report"
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		namesReport := flag == "--report" || isReportCommand && (flag == "-o" || flag == "--output")
		switch {
		case args[i] == "--":
			guess.request.Inputs = append(guess.request.Inputs, args[i+1:]...)
			return guess
		case namesReport && joined:
			guess.reports = append(guess.reports, value)
		case namesReport && i+1 < len(args):
			i++
			guess.reports = append(guess.reports, args[i])
		case args[i] == "-" || !strings.HasPrefix(args[i], "-"):
			guess.request.Inputs = append(guess.request.Inputs, args[i])
		}
	}
	return guess
}

// reportTrouble tells the user, and puts the trouble in place of each report.
func (a *app) reportTrouble(trouble error) {
	for line := range strings.Lines(trouble.Error()) {
		a.warn("%s", strings.TrimSuffix(line, "\n"))
	}
	inputs := a.inputPlaces()
	for _, path := range a.attempt.reports {
		_, err := os.Stat(path)
		isNew, isStale := errors.Is(err, fs.ErrNotExist), report.IsReport(path)
		// In "diff --report a.txt b.txt", a.txt was meant as an input.
		if _, isInput := placeOf(path).among(inputs); isInput || !a.attempt.claimed && !isNew && !isStale {
			continue
		}
		if err := a.attempt.writeTrouble(path, trouble); err != nil && isStale && os.Remove(path) != nil {
			a.warn("%s is left from an earlier run, and can't be replaced or removed", path)
		}
	}
}

func (at attempt) writeTrouble(path string, trouble error) error {
	at.request.Kind = cmp.Or(at.request.Kind, "unknown")
	entry := sessions.NewEntry(finding.Troubled(at.request, trouble))
	return report.WriteFile(path, &sessions.Session{Entries: []sessions.Entry{entry}}, report.Options{})
}

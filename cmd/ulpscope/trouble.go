package main

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/sessions/report"
)

// attempt is what trouble needs to know to replace the reports.
type attempt struct {
	request finding.Request
	reports []string
	// save is the session that is still owed a finding, if any.
	save string
	// protected are inputs besides the request's: those of a session's findings.
	protected []string
	// claimed says that the reports were checked, and are ours to write.
	claimed bool
}

// guessAttempt finds the reports on a command line that may not parse. Any
// other word may be an input, and is protected as one.
func guessAttempt(args []string) attempt {
	guess := attempt{request: finding.Request{Command: append([]string{"ulpscope"}, args...)}}
	outputIsReport := len(args) > 0 && (args[0] == "report" || args[0] == mergeKind)
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		namesReport := flag == "--report" || outputIsReport && (flag == "-o" || flag == "--output")
		switch {
		case args[i] == "--":
			guess.request.Inputs = append(guess.request.Inputs, args[i+1:]...)
			return guess
		case namesReport && joined:
			guess.reports = append(guess.reports, value)
		case namesReport && i+1 < len(args):
			i++
			guess.reports = append(guess.reports, args[i])
		case flag == "--save" && joined:
			guess.save = value
		case flag == "--save" && i+1 < len(args):
			i++
			guess.save = args[i]
		case args[i] == "-" || !strings.HasPrefix(args[i], "-"):
			guess.request.Inputs = append(guess.request.Inputs, args[i])
		}
	}
	return guess
}

// reportTrouble tells the user, and puts the trouble in the session and in place of each report.
func (a *app) reportTrouble(ctx context.Context, trouble error) {
	// This comes after a signal too, and must not wait long for a lock.
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	for line := range strings.Lines(trouble.Error()) {
		a.warn("%s", strings.TrimSuffix(line, "\n"))
	}
	trouble = errors.New(asHeadline(trouble))
	a.saveTrouble(ctx, trouble)
	for _, name := range append([]string{a.attempt.save}, a.attempt.request.Inputs...) {
		a.protectSession(ctx, name)
	}
	inputs := append(a.inputPlaces(), placeOf(a.attempt.save))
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

// asHeadline runs together the errors that [errors.Join] has put on lines of their own.
func asHeadline(trouble error) string {
	joined, ok := trouble.(interface{ Unwrap() []error })
	if !ok || trouble.Error() != errors.Join(joined.Unwrap()...).Error() {
		return trouble.Error()
	}
	var sentences []string
	for _, err := range joined.Unwrap() {
		sentences = append(sentences, asHeadline(err))
	}
	return strings.Join(sentences, ". Also, ")
}

func (at attempt) writeTrouble(path string, trouble error) error {
	at.request.Kind = cmp.Or(at.request.Kind, "unknown")
	entry := sessions.NewEntry(finding.Troubled(at.request, trouble))
	return report.WriteFile(path, &sessions.Session{Entries: []sessions.Entry{entry}}, report.Options{})
}

// saveTrouble adds the trouble to the session, whose report would otherwise pass with a job missing.
func (a *app) saveTrouble(ctx context.Context, trouble error) {
	path, request := a.attempt.save, a.attempt.request
	if path == "" {
		return
	}
	if !a.attempt.claimed {
		// After a usage error the name may have been meant as an input, and the run as a session's copy.
		_, isInput := placeOf(path).among(a.inputPlaces())
		isOurs := sessions.IsSession(path) || strings.HasSuffix(path, ".ulp")
		if isInput || !isOurs || sessions.CheckDestination(path) != nil || slices.ContainsFunc(request.Inputs, sessions.IsSession) {
			return
		}
		if request.Kind == "" {
			request.Kind, request.Inputs = "unknown", nil
		}
	}
	store := sessions.New()
	err := store.PutFinding(ctx, sessions.NewID(), finding.Troubled(request, trouble), nil)
	if err = cmp.Or(err, store.SaveAs(ctx, path)); err != nil {
		a.warn("%s has no record of this run: %v", path, err)
	}
}

// protectSession keeps the reports off the inputs of a session's findings, if path is a session.
func (a *app) protectSession(ctx context.Context, path string) {
	if len(a.attempt.reports) == 0 || !sessions.IsSession(path) {
		return
	}
	if store, err := sessions.Open(ctx, path); err == nil { // whatever needs the session will say why it doesn't open
		a.attempt.protected = append(a.attempt.protected, store.InputPaths()...)
		_ = store.Close() // nothing was changed
	}
}

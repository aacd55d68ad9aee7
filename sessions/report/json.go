package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

// sessionKind is the kind of the finding that stands for a whole session.
const sessionKind = "session"

type sessionFigures struct {
	// Entries[i] says where and when the finding's child i was made.
	Entries  []entryFigures  `json:"entries"`
	Marks    []sessions.Mark `json:"marks"`
	Warnings []string        `json:"warnings"`
}

type entryFigures struct {
	ID      string        `json:"id"`
	Created time.Time     `json:"created,omitzero"`
	Host    sessions.Host `json:"host"`
}

func renderJSON(session *sessions.Session) ([]byte, error) {
	whole, err := asFinding(session)
	if err != nil {
		return nil, err
	}
	encoded, err := json.MarshalIndent(whole, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("encoding the finding: %w", err)
	}
	return append(escapeHidden(encoded), '\n'), nil
}

func asFinding(session *sessions.Session) (*finding.Finding, error) {
	entries := entriesOf(session)
	if len(entries) == 1 && len(session.Marks) == 0 && len(session.Warnings) == 0 {
		return withoutCarry(entries[0].Finding), nil
	}
	whole := &finding.Finding{Kind: sessionKind, Request: finding.Request{Kind: sessionKind}}
	whole.Verdict, whole.Headline = sumUp(session)
	figures := sessionFigures{
		Entries:  []entryFigures{},
		Marks:    append([]sessions.Mark{}, session.Marks...),
		Warnings: append([]string{}, session.Warnings...),
	}
	for _, entry := range entries {
		whole.Children = append(whole.Children, withoutCarry(entry.Finding))
		figures.Entries = append(figures.Entries, entryFigures{entry.ID, entry.Created, entry.Host})
	}
	return whole, whole.SetFigures(figures)
}

func withoutCarry(f *finding.Finding) *finding.Finding {
	shown := *f
	shown.Carry = nil
	return &shown
}

// escapeHidden escapes the characters that JSON allows and a terminal may act
// on, such as U+009B. They occur only inside strings, so the value is the same.
func escapeHidden(encoded []byte) []byte {
	var out bytes.Buffer
	for _, r := range string(encoded) {
		if r < 0x7f || r != utf8.RuneError && finding.Visible(string(r)) == string(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.Bytes()
}

package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/memory"
	"github.com/ulpscope/ulpscope/sessions"
)

func TestAReportTooLargeForMemoryIsRefused(t *testing.T) {
	large := finding.Troubled(finding.Request{Kind: "diff"}, errors.New("trouble"))
	large.Headline = strings.Repeat("x", 2<<20)
	session := &sessions.Session{Entries: []sessions.Entry{sessions.NewEntry(large)}}
	if err := affordReport(memory.WithLimit(t.Context(), 8<<20, "the test"), session); !errors.Is(err, memory.ErrExceeded) {
		t.Errorf("got %v", err)
	}
}

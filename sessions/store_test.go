package sessions

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions/internal/journal"
)

func TestEverythingComesBack(t *testing.T) {
	sandbox(t)
	s, ctx := saveFindings(t, "s.ulp", "one", "two"), t.Context()
	cursor := Cursor{Entry: "two", Panes: map[string]json.RawMessage{"two": json.RawMessage("{\n\"row\": 7}")}}
	must(t,
		s.PutMark(ctx, Mark{ID: "m", Entry: "one", Note: "draft"}),
		s.PutMark(ctx, Mark{ID: "gone", Entry: "one"}),
		s.PutMark(ctx, Mark{Entry: "two", Note: "two\nlines", Place: finding.Place{Input: 1, Line: 41}}),
		s.PutMark(ctx, Mark{ID: "m", Entry: "one", Note: "final"}),
		s.RemoveMark(ctx, "gone"),
		s.PutFinding(ctx, "one", passing("rerun"), nil),
	)
	// Nothing waits for Close but the cursor.
	wantContent(t, open(t, "s.ulp"), "rerun two | final two\nlines")
	must(t, s.SetCursor(cursor), s.Close())
	got := open(t, "s.ulp").Snapshot()
	if !reflect.DeepEqual(got, s.Snapshot()) || string(got.Cursor.Panes["two"]) != `{"row":7}` {
		t.Errorf("read back %+v, but the store showed %+v", got, s.Snapshot())
	}
	if entry := got.Entries[0]; entry.Host != ThisHost() || entry.Created.IsZero() || entry.Finding.Request.Dir == "" {
		t.Errorf("the entry doesn't say where and when it was made: %+v", entry)
	}
}

func TestLookingChangesNothing(t *testing.T) {
	sandbox(t)
	s := saveFindings(t, "s.ulp", "one")
	must(t, s.SetCursor(Cursor{Entry: "one"}), s.Close())
	before := readFile(t, "s.ulp")
	s = open(t, "s.ulp")
	must(t, s.SetCursor(Cursor{Entry: "one"}), s.Refresh(t.Context()), s.Save(t.Context()), s.SaveAs(t.Context(), "./s.ulp"), s.Close())
	if readFile(t, "s.ulp") != before {
		t.Error("the file changed")
	}
}

func TestWhatCannotBeStoredIsRefused(t *testing.T) {
	sandbox(t)
	s, bad := saveFindings(t, "s.ulp", "one"), passing("bad")
	bad.Figures = json.RawMessage("[")
	wantError(t, s.PutFinding(t.Context(), "one", bad, nil), "encoding")
	wantError(t, s.PutFinding(t.Context(), "one", nil, nil), "no finding")
	wantError(t, s.SetCursor(Cursor{Panes: map[string]json.RawMessage{"one": bad.Figures}}), "encoding")
	wantContent(t, s, "one |")
}

func TestTwoStoresShareAFile(t *testing.T) {
	sandbox(t)
	first, second, ctx := saveFindings(t, "s.ulp", "one"), saveFindings(t, "s.ulp", "two"), t.Context()
	changed, cancel := first.Subscribe()
	must(t, second.PutMark(ctx, Mark{Entry: "one", Note: "theirs"}), first.Refresh(ctx))
	<-changed
	wantContent(t, first, "one two | theirs")
	if must(t, first.Refresh(ctx)); len(changed) > 0 {
		t.Error("subscribers were woken with nothing new")
	}
	cancel()
	if _, more := <-changed; more {
		t.Error("cancelling left the channel open")
	}
	must(t, first.PutMark(ctx, Mark{Entry: "two", Note: "mine"}), second.PutMark(ctx, Mark{Entry: "two", Note: "last"}))
	wantContent(t, second, "one two | theirs mine last")
}

func TestThirtyGuestsAtOnce(t *testing.T) {
	sandbox(t)
	s, ctx := New(), t.Context()
	defer closeRead(s)
	var guests sync.WaitGroup
	for i := range 30 {
		guests.Go(func() {
			changed, cancel := s.Subscribe()
			defer cancel()
			id := fmt.Sprint(i)
			errs := []error{s.PutMark(ctx, Mark{ID: id, Note: "draft"}), s.SetCursor(Cursor{Entry: id}), s.Refresh(ctx)}
			if i == 15 {
				errs = append(errs, s.SaveAs(ctx, "s.ulp"))
			}
			<-changed
			for _, err := range append(errs, s.PutMark(ctx, Mark{ID: id, Note: "x"})) {
				if err != nil {
					t.Error(err)
				}
			}
			s.Snapshot()
		})
	}
	guests.Wait()
	wantContent(t, open(t, "s.ulp"), "|"+strings.Repeat(" x", 30))
	if s.Unsaved() || s.RecoveryPath() != "" {
		t.Error("notes are left unsaved")
	}
}

func TestOnlySessionsAreOpenedOrSavedTo(t *testing.T) {
	sandbox(t)
	writeFile(t, "results.log", "1 2 3\n")
	writeFile(t, "newer.ulp", "ulpscope session 2\n")
	must(t, os.Mkdir("folder", 0o777))
	for path, want := range map[string]string{
		"results.log": "not a ulpscope session",
		"newer.ulp":   "format version 2, and this ulpscope reads up to version 1",
		"folder":      "not a regular file",
		"no/such.ulp": "no/such.ulp",
	} {
		s := New()
		_, err := Open(t.Context(), path)
		for _, err := range []error{err, CheckDestination(path), s.SaveAs(t.Context(), path)} {
			wantError(t, err, want)
		}
		if s.Path() != "" || IsSession(path) != (path == "newer.ulp") {
			t.Errorf("%s: the store is at %q, and IsSession is %v", path, s.Path(), IsSession(path))
		}
	}
	if readFile(t, "results.log") != "1 2 3\n" {
		t.Error("a log was written to")
	}

	writeFile(t, "mktemp", "")
	_, err := Open(t.Context(), "mktemp")
	wantError(t, err, "empty")
	must(t, CheckDestination("mktemp"), CheckDestination("new.ulp"))
	wantContent(t, saveFindings(t, "mktemp", "one"), "one |")
	if names, _ := os.ReadDir("."); len(names) != 4 {
		t.Errorf("checking left something behind: %v", names)
	}
}

func TestTruncationAtEveryByte(t *testing.T) {
	sandbox(t)
	s := saveFindings(t, "whole.ulp", "one", "two")
	must(t, s.PutMark(t.Context(), Mark{Entry: "one", Note: "note"}))
	whole := readFile(t, "whole.ulp")
	for size := len(journal.Header); size < len(whole); size++ {
		cut := whole[:size]
		writeFile(t, "cut.ulp", cut)
		s, err := Open(t.Context(), "cut.ulp")
		must(t, err)
		records := strings.Count(whole[:size+1], "}\n")
		wantContent(t, s, []string{"|", "one |", "one two |", "one two | note"}[records])
		if session := s.Snapshot(); whole[size] == '\n' || whole[size-1] == '\n' {
			wantWarnings(t, s)
		} else if wantWarnings(t, s, "cut short on line"); session.Verdict() != finding.Inconclusive {
			t.Errorf("cut at %d, the verdict is %s", size, session.Verdict())
		}
	}
}

func TestDamageIsReportedAndItsCopyStillSaysSo(t *testing.T) {
	sandbox(t)
	must(t, saveFindings(t, "s.ulp", "one", "two", "three").PutMark(t.Context(), Mark{Entry: "two", Note: "orphan"}))
	writeFile(t, "s.ulp", strings.Replace(readFile(t, "s.ulp"), `"headline":"two"`, `"headline":"tw0"`, 1)+"\n1234abcd entry {")
	wantWarnings(t, open(t, "s.ulp"), "Line 5 ", "cut short on line 11")
	s := saveFindings(t, "s.ulp", "four")
	wantContent(t, s, "one three four | orphan")
	wantWarnings(t, s, "Line 5 ", "Line 11 ")
	must(t, s.SaveAs(t.Context(), "clean.ulp"))
	wantContent(t, open(t, "clean.ulp"), "one three four | orphan")
	wantWarnings(t, open(t, "clean.ulp"), "Of the original: Line 5 ", "Of the original: Line 11 ")

	writeFile(t, "s.ulp", journal.Header+strings.Repeat("junk\n", 1000))
	if warnings := open(t, "s.ulp").Snapshot().Warnings; len(warnings) != 11 || !strings.Contains(warnings[10], "990 more lines") {
		t.Errorf("got %q", warnings)
	}
}

func line(recordType, payload string) string {
	return string(journal.Record{Type: recordType, Payload: []byte(payload)}.AppendTo(nil))
}

func TestWhatALaterReleaseWroteSurvives(t *testing.T) {
	sandbox(t)
	later := []string{
		line("layout", `{"split":true}`),
		line("mark", `{"id":"m","note":"kept","colour":"red"}`),
		line("entry", `{"id":"e","finding":{"schema":2}}`),
	}
	writeFile(t, "s.ulp", journal.Header+strings.Join(later, ""))
	s := saveFindings(t, "s.ulp", "one")
	wantWarnings(t, s, "schema 2")
	must(t, s.PutMark(t.Context(), Mark{ID: "x", Note: "secret"}), s.RemoveMark(t.Context(), "x"), s.SaveAs(t.Context(), "copy.ulp"))
	wantContent(t, s, "one | kept")
	for _, record := range later {
		if !strings.Contains(readFile(t, "s.ulp"), record) || !strings.Contains(readFile(t, "copy.ulp"), record) {
			t.Errorf("lost %q", record)
		}
	}
	if strings.Contains(readFile(t, "copy.ulp"), "secret") {
		t.Error("a deleted note was copied")
	}
}

func TestFileRemovedOrReplacedUnderTheStore(t *testing.T) {
	for _, c := range []struct {
		meanwhile func()
		want      string
	}{
		{func() {}, "one | before after"},
		{func() { saveFindings(t, "s.ulp", "other") }, "other one | before after"},
	} {
		sandbox(t)
		s := saveFindings(t, "s.ulp", "one")
		must(t, s.PutMark(t.Context(), Mark{ID: "1", Note: "before"}), os.Remove("s.ulp"))
		c.meanwhile()
		must(t, s.PutMark(t.Context(), Mark{ID: "2", Note: "after"}))
		wantContent(t, open(t, "s.ulp"), c.want)
	}
}

// FuzzOpen gives the reader records with sound checksums and any content.
func FuzzOpen(f *testing.F) {
	f.Add(`entry {"id":"e","finding":{"request":{"inputs":["a"]},"inputs":[{"name":"a","sha256":"00"}],"children":[null]}}
chunk x 0 KLUv/QQAGQAAMSAyAA==
embed {"id":"x","sha256":"00","size":3,"chunks":1}
mark {"id":"m","entry":"e"}
unmark {"id":"m"}
cursor {"panes":{"e":1}}`)
	f.Add("entry null\nmark []\ncursor 1\nchunk x -1 \nembed {\"chunks\":-1}\n x")
	f.Fuzz(func(t *testing.T, text string) {
		content := journal.Header
		for record := range strings.SplitSeq(text, "\n") {
			recordType, payload, _ := strings.Cut(record, " ")
			content += line(recordType, payload)
		}
		path := t.TempDir() + "/s.ulp"
		writeFile(t, path, content)
		s := open(t, path)
		session := s.Snapshot()
		if len(session.Warnings) > 0 && session.Verdict() == finding.Pass {
			t.Error("a session with something unread passes")
		}
		for _, in := range s.embedded {
			if content, err := readEmbedded(in, path); err == nil && sum(content) != in.SHA256 {
				t.Errorf("an embedded input with the wrong hash was read: %q", content)
			}
		}
	})
}

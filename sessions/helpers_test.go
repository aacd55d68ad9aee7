package sessions

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

// sandbox moves a test into an empty folder, with a state folder of its own.
func sandbox(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	for i, err := range errs {
		if err != nil {
			t.Fatalf("step %d: %v", i+1, err)
		}
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func open(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func passing(headline string) *finding.Finding {
	return &finding.Finding{Kind: "diff", Verdict: finding.Pass, Headline: headline}
}

// saveFindings adds one finding for each headline, with the headline as its ID.
func saveFindings(t *testing.T, path string, headlines ...string) *Store {
	t.Helper()
	s := New()
	for _, headline := range headlines {
		must(t, s.PutFinding(t.Context(), headline, passing(headline), nil))
	}
	must(t, s.SaveAs(t.Context(), path))
	return s
}

// wantContent checks the headlines, then the notes after a "|", all joined by spaces.
func wantContent(t *testing.T, s *Store, want string) {
	t.Helper()
	session := s.Snapshot()
	var words []string
	for _, entry := range session.Entries {
		words = append(words, entry.Finding.Headline)
	}
	words = append(words, "|")
	for _, mark := range session.Marks {
		words = append(words, mark.Note)
	}
	if got := strings.Join(words, " "); got != want {
		t.Errorf("the session holds %q, want %q (warnings: %q)", got, want, session.Warnings)
	}
}

func wantWarnings(t *testing.T, s *Store, want ...string) {
	t.Helper()
	if got := s.Snapshot().Warnings; !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("got the warnings %q, want %q", got, want)
	}
}

// readThrough reads inputs as an analysis would, and returns a finding about them.
func readThrough(t testing.TB, options input.Options, names ...string) (*finding.Finding, *input.Set) {
	t.Helper()
	set := input.NewSet(options)
	t.Cleanup(func() { _ = set.Close() })
	f := passing("read")
	f.Request.Inputs = names
	for _, name := range names {
		file, err := set.Open(t.Context(), name)
		must(t, err)
		text, err := file.Text(t.Context())
		must(t, err)
		_, err = io.Copy(io.Discard, text)
		must(t, err)
		f.Inputs = append(f.Inputs, file.Info())
	}
	return f, set
}

// reopenedTexts reads the inputs of a session's first finding again.
func reopenedTexts(t *testing.T, s *Store) ([]string, error) {
	t.Helper()
	f := s.Snapshot().Entries[0].Finding
	checks, err := s.CheckInputs(t.Context(), s.Snapshot().Entries[0])
	must(t, err)
	request, set := s.Reopen(f, checks)
	defer closeRead(set)
	var texts []string
	for _, name := range request.Inputs {
		file, err := set.Open(t.Context(), name)
		if err != nil {
			return nil, err
		}
		text, err := file.Text(t.Context())
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(text)
		if err != nil {
			return nil, err
		}
		texts = append(texts, string(content))
	}
	return texts, nil
}

func wantTexts(t *testing.T, s *Store, want ...string) {
	t.Helper()
	if got, err := reopenedTexts(t, s); err != nil || !slices.Equal(got, want) {
		t.Errorf("reopened the inputs as %.40q, %v; want %.40q", got, err, want)
	}
}

func wantStates(t *testing.T, s *Store, want ...InputState) InputChecks {
	t.Helper()
	checks, err := s.CheckInputs(t.Context(), s.Snapshot().Entries[0])
	must(t, err)
	if !slices.EqualFunc(checks, want, func(c InputCheck, state InputState) bool { return c.State == state }) {
		t.Fatalf("got %q, want %v", checks, want)
	}
	return checks
}

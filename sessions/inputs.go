package sessions

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/sessions/internal/journal"
)

// InputState says what has become of an input since its finding was made.
type InputState string

// The states of an input.
const (
	Unchanged InputState = "unchanged" // a local file has the same bytes
	Embedded  InputState = "embedded"  // no local file has them, but the session does
	Changed   InputState = "changed"
	Missing   InputState = "missing"   // or unreadable, or no longer a regular file
	Unchecked InputState = "unchecked" // remote, a stream or generated
	Found     InputState = "found"     // a folder is there; only reading it again tells whether it has changed
)

// InputCheck is the state of one input.
type InputCheck struct {
	Input finding.Input
	State InputState
	// Path is the local file that was found. For an embedded input, it is one that has changed.
	Path string
	// LeftBehind says that the session has moved, and that Path is where the input always was.
	LeftBehind bool
}

// Elsewhere reports whether Path is worth telling: the input has moved, or the session has moved away from it.
func (c InputCheck) Elsewhere() bool { return c.Path != "" && (c.LeftBehind || c.Path != c.Input.Path) }

// String says the state in a sentence, without its full stop. It holds users' text.
func (c InputCheck) String() string {
	name := c.Input.Name
	switch {
	case c.State == Unchanged && c.LeftBehind:
		return name + " is unchanged, and still at " + c.Path
	case c.State == Unchanged && c.Elsewhere():
		return name + " is unchanged, and now at " + c.Path
	case c.State == Unchanged:
		return name + " is unchanged"
	case c.State == Embedded && c.Path != "":
		return name + " has changed on disk, so its embedded copy is shown"
	case c.State == Embedded:
		return name + " is embedded in the session"
	case c.State == Changed && c.Elsewhere():
		return name + " has changed since it was read, and is at " + c.Path
	case c.State == Changed:
		return name + " has changed since it was read"
	case c.State == Found:
		return name + " is a folder, at " + c.Path
	case c.State == Missing:
		return name + " is missing or unreadable"
	case c.Input.Origin == finding.Remote:
		return name + " is on another host, which was not contacted"
	case name == "-":
		return "standard input was not kept"
	default:
		return name + " was not a local file, and was not kept"
	}
}

// InputChecks are the states of a request's inputs, in order.
type InputChecks []InputCheck

// Intact reports whether every input can be read just as it was, with no host contacted. A folder need only be there.
func (checks InputChecks) Intact() bool {
	return !slices.ContainsFunc(checks, func(c InputCheck) bool { return c.State != Unchanged && c.State != Embedded && c.State != Found })
}

// CheckInputs finds out what has become of the inputs of an entry's request. It looks
// where they were and around the session's file, and compares SHA-256 (size and
// time, for a recovered finding that was never hashed). It opens only regular
// local files. The only error is ctx's.
func (s *Store) CheckInputs(ctx context.Context, entry Entry) (InputChecks, error) {
	f := entry.Finding
	checks := make(InputChecks, len(f.Request.Inputs))
	for i, name := range f.Request.Inputs {
		in := finding.Input{Name: name}
		if at := slices.IndexFunc(f.Inputs, func(in finding.Input) bool { return in.Name == name }); at >= 0 {
			in = f.Inputs[at]
		}
		checks[i] = InputCheck{Input: in, State: Unchecked}
		switch in.Origin {
		case finding.LocalFile:
			checks[i] = s.checkLocal(ctx, in, entry)
		case finding.Folder:
			checks[i] = s.findFolder(in, entry)
		}
		if _, embedded := s.embeddedCopy(in); embedded && checks[i].State != Unchanged {
			checks[i].State = Embedded
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return checks, nil
}

// Reopen returns f's request pointed at what CheckInputs found, and a set for
// browsing it, which reads embedded inputs from the session. The caller closes
// the set. Unless checks are Intact, running the request reads other bytes than
// f was made from, and may contact a host.
func (s *Store) Reopen(f *finding.Finding, checks InputChecks) (finding.Request, *input.Set) {
	request := f.Request
	request.Inputs = make([]string, len(checks))
	set := input.NewSet(input.Options{Dir: request.Dir, Stdin: noStdin{}, Keep: true})
	for i, check := range checks {
		name := check.Input.Name
		stored, embedded := s.embeddedCopy(check.Input)
		if check.State == Embedded && embedded {
			s.mu.Lock()
			path := s.embeddedIn
			s.mu.Unlock()
			set.Provide(name, func() (io.ReadCloser, error) { return stored.open(path) })
		} else if check.Path != "" && !leadsTo(request.Dir, name, check.Path) {
			name = check.Path
		}
		request.Inputs[i] = name
	}
	return request, set
}

var errStdinGone = errors.New("it was not kept in the session; run the command again, with --embed to keep it")

// noStdin keeps a stored "-" from reading the keyboard.
type noStdin struct{}

func (noStdin) Read([]byte) (int, error) { return 0, errStdinGone }

// leadsTo reports whether opening name is sure to open the checked file. A
// session can pair any name with any path, a host:path among them.
func leadsTo(dir, name, path string) bool {
	if name == "-" || strings.Contains(name[len(filepath.VolumeName(name)):], ":") {
		return false
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	return name == path
}

func (s *Store) checkLocal(ctx context.Context, in finding.Input, of Entry) InputCheck {
	at := s.placesFor(in, of)
	for _, path := range at.carried {
		if state := s.compareFile(ctx, path, in); state != Missing {
			return InputCheck{Input: in, State: state, Path: path}
		}
	}
	check := InputCheck{Input: in, State: Missing}
	for i, path := range slices.Concat(at.likely, at.possible) {
		state := s.compareFile(ctx, path, in)
		if state == Unchanged || state == Changed && i < len(at.likely) && check.State == Missing {
			check = InputCheck{Input: in, State: state, Path: path, LeftBehind: len(at.carried) > 0 && path == in.Path}
		}
		if state == Unchanged {
			break
		}
	}
	return check
}

func (s *Store) findFolder(in finding.Input, of Entry) InputCheck {
	at := s.placesFor(in, of)
	for _, path := range slices.Concat(at.carried, at.likely) {
		if isShare(path) {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return InputCheck{Input: in, State: Found, Path: path}
		}
	}
	return InputCheck{Input: in, State: Missing}
}

// isShare reports whether path starts with \\host\share, so that looking at it would contact a host.
func isShare(path string) bool { return len(filepath.VolumeName(path)) > len("C:") }

// FlagInputs adds a note to each of a snapshot's findings for each of its inputs
// that has changed, so that a report says so. It returns the notes, each once.
func (s *Store) FlagInputs(ctx context.Context, session *Session) (all []string, err error) {
	for i, entry := range session.Entries {
		checks, err := s.CheckInputs(ctx, entry)
		if err != nil {
			return nil, err
		}
		var notes []string
		for _, check := range checks {
			note := check.Input.Name + " has changed since it was read; the report shows what was found then."
			if check.State != Unchanged && check.State != Found && check.Path != "" && !slices.Contains(notes, note) {
				if notes = append(notes, note); !slices.Contains(all, note) {
					all = append(all, note)
				}
			}
		}
		flagged := *entry.Finding
		flagged.Evidence.Notes = append(notes, flagged.Evidence.Notes...)
		session.Entries[i].Finding = &flagged
	}
	return all, nil
}

func (s *Store) compareFile(ctx context.Context, path string, in finding.Input) InputState {
	if isShare(path) {
		return Missing
	}
	f, err := journal.OpenRegular(path, os.O_RDONLY)
	if err != nil {
		return Missing
	}
	defer closeRead(f)
	info, err := f.Stat()
	switch {
	case err != nil:
		return Missing
	case info.Size() != in.Size, in.SHA256 == "" && !info.ModTime().Equal(in.Modified):
		return Changed
	case in.SHA256 == "":
		return Unchanged
	}
	switch sum, ok := s.hashFile(ctx, f, info); {
	case !ok:
		return Missing
	case sum != in.SHA256:
		return Changed
	default:
		return Unchanged
	}
}

// hashedFile remembers a large file's hash, since many findings may share one reference.
type hashedFile struct {
	info os.FileInfo
	sum  string
}

func (s *Store) hashFile(ctx context.Context, f *os.File, info os.FileInfo) (sum string, ok bool) {
	const worthRemembering = 16 << 20
	s.mu.Lock()
	known := s.hashed[f.Name()]
	s.mu.Unlock()
	if os.SameFile(known.info, info) && known.info.Size() == info.Size() && known.info.ModTime().Equal(info.ModTime()) {
		return known.sum, true
	}
	// Reading no more than the size keeps clear of the endless "empty" files in /proc.
	hash := sha256.New()
	for left := info.Size(); left > 0; left -= chunkSize {
		if _, err := io.CopyN(hash, f, min(left, chunkSize)); err != nil || ctx.Err() != nil {
			return "", false
		}
	}
	sum = hex.EncodeToString(hash.Sum(nil))
	if info.Size() >= worthRemembering {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.hashed[f.Name()] = hashedFile{info, sum}
	}
	return sum, true
}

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
)

// InputCheck is the state of one input.
type InputCheck struct {
	Input finding.Input
	State InputState
	// Path is the local file that was found. For an embedded input, it is one that has changed.
	Path string
}

// String says the state in a sentence, without its full stop. It holds users' text.
func (c InputCheck) String() string {
	name := c.Input.Name
	switch {
	case c.State == Unchanged && c.Path != c.Input.Path:
		return name + " is unchanged, and now at " + c.Path
	case c.State == Unchanged:
		return name + " is unchanged"
	case c.State == Embedded && c.Path != "":
		return name + " has changed on disk, so its embedded copy is shown"
	case c.State == Embedded:
		return name + " is embedded in the session"
	case c.State == Changed:
		return name + " has changed since it was read"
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

// Intact reports whether every input can be read just as it was, with no host contacted.
func (checks InputChecks) Intact() bool {
	return !slices.ContainsFunc(checks, func(c InputCheck) bool { return c.State != Unchanged && c.State != Embedded })
}

// CheckInputs finds out what has become of the inputs of f's request. It looks
// where they were and around the session's file, and compares SHA-256 (size and
// time, for a recovered finding that was never hashed). It opens only regular
// local files. The only error is ctx's.
func (s *Store) CheckInputs(ctx context.Context, f *finding.Finding) (InputChecks, error) {
	checks := make(InputChecks, len(f.Request.Inputs))
	for i, name := range f.Request.Inputs {
		in := finding.Input{Name: name}
		if at := slices.IndexFunc(f.Inputs, func(in finding.Input) bool { return in.Name == name }); at >= 0 {
			in = f.Inputs[at]
		}
		checks[i] = InputCheck{Input: in, State: Unchecked}
		if in.Origin == finding.LocalFile {
			checks[i] = s.checkLocal(ctx, in)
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
			path := s.Path()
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

func (s *Store) checkLocal(ctx context.Context, in finding.Input) InputCheck {
	check := InputCheck{Input: in, State: Missing}
	likely, possible := placesFor(in, s.Path())
	for i, path := range slices.Concat(likely, possible) {
		state := s.compareFile(ctx, path, in)
		if state == Unchanged {
			return InputCheck{Input: in, State: Unchanged, Path: path}
		}
		if state == Changed && i < len(likely) && check.State == Missing {
			check.State, check.Path = Changed, path
		}
	}
	return check
}

// placesFor lists where an input may be now. A file with other bytes in a
// likely place is that input, changed; in a possible place it is a stranger.
func placesFor(in finding.Input, session string) (likely, possible []string) {
	if filepath.IsAbs(in.Path) {
		likely = append(likely, in.Path)
	}
	if session == "" {
		return likely, nil
	}
	folder := filepath.Dir(session)
	if beside := filepath.Join(folder, in.Name); !filepath.IsAbs(in.Name) && beside != in.Path {
		likely = append(likely, beside)
	}
	// Some folder above the input was moved, with the session in it or one level down.
	const deepest = 8
	parts := strings.FieldsFunc(in.Path, func(r rune) bool { return r == '/' || r == '\\' })
	for n := 1; n <= min(len(parts), deepest); n++ {
		tail := filepath.Join(parts[len(parts)-n:]...)
		possible = append(possible, filepath.Join(folder, tail), filepath.Join(folder, "..", tail))
	}
	return likely, slices.DeleteFunc(possible, func(path string) bool { return slices.Contains(likely, path) })
}

func (s *Store) compareFile(ctx context.Context, path string, in finding.Input) InputState {
	if len(filepath.VolumeName(path)) > len("C:") { // \\host\share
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

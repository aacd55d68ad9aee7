package sessions

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/sessions/internal/journal"
)

const (
	// chunkSize is how much of an input one record holds, before compression.
	chunkSize = 1 << 20
	// chunksPerWrite weighs the cost of a sync against how long others wait for the lock.
	chunksPerWrite = 8
)

// Embed stores the inputs of a saved entry in the session's file, reading them
// from the set that its finding was made from. Equal inputs are stored once.
func (s *Store) Embed(ctx context.Context, id string, inputs *input.Set) error {
	if err := s.Save(ctx); err != nil {
		return err
	}
	s.disk.Lock()
	target := s.file
	c := target.changes.last[key{entryRecord, id}]
	s.disk.Unlock()
	if c == nil {
		return fmt.Errorf("the session has no entry %q", id)
	}
	// The disk is taken for each write only, so that notes are saved in between.
	write := func(records ...journal.Record) error {
		s.disk.Lock()
		defer s.disk.Unlock()
		defer s.publish(nil)
		if s.file != target {
			return errors.New("the session was saved under another name meanwhile; embed again")
		}
		return saveError(target.journal.Path, target.append(ctx, records...))
	}
	for _, in := range allInputs(c.entry.Finding) {
		if _, done := s.embeddedCopy(in); done {
			continue
		}
		if err := embedInput(ctx, in, inputs, write); err != nil {
			return fmt.Errorf("can't embed %s: %w", in.Name, err)
		}
	}
	return nil
}

// EmbedStored is Embed for an entry whose run is long over. It reads the inputs
// wherever they are found unchanged, and fails if one is not.
func (s *Store) EmbedStored(ctx context.Context, id string) error {
	s.mu.Lock()
	c := s.current().last[key{entryRecord, id}]
	s.mu.Unlock()
	if c == nil {
		return fmt.Errorf("the session has no entry %q", id)
	}
	stored := c.entry.Finding
	inputs := input.NewSet(input.Options{Keep: true})
	defer closeRead(inputs)
	// Embedding reads by name, so every name is provided for: another could be a host's.
	provided := map[string]string{}
	for _, in := range allInputs(stored) {
		if sum, ok := provided[in.Name]; ok && sum != in.SHA256 {
			return fmt.Errorf("can't embed two inputs called %s; rerun the finding first", in.Name)
		}
		provided[in.Name] = in.SHA256
		check := InputCheck{Input: in, State: Unchecked}
		if _, done := s.embeddedCopy(in); done {
			continue
		} else if in.Origin == finding.LocalFile {
			check = s.checkLocal(ctx, in, *c.entry)
		}
		if check.State != Unchanged {
			return cmp.Or(context.Cause(ctx), fmt.Errorf("can't embed: %s", check))
		}
		inputs.Provide(in.Name, func() (io.ReadCloser, error) { return os.Open(check.Path) })
	}
	return s.Embed(ctx, id, inputs)
}

func (s *Store) embeddedCopy(in finding.Input) (embeddedInput, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, ok := s.embedded[in.SHA256]
	return found, ok
}

func embedInput(ctx context.Context, in finding.Input, inputs *input.Set, write func(...journal.Record) error) error {
	if in.SHA256 == "" {
		return errors.New("it changed or went away after it was read; rerun first")
	}
	source, err := inputs.Raw(ctx, in.Name)
	if err != nil {
		return err
	}
	defer closeRead(source)
	return writeEmbedded(ctx, source, in.SHA256, write)
}

// writeEmbedded writes source as chunks, and then the record that makes them count.
func writeEmbedded(ctx context.Context, source io.Reader, wantSHA256 string, write func(...journal.Record) error) error {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	summary := embedSummary{ID: NewID()}
	hash, raw := sha256.New(), make([]byte, chunkSize)
	var batch []journal.Record
	var packed []byte
	for ctx.Err() == nil {
		n, err := fill(raw, source)
		if err != nil {
			return err
		}
		if n == 0 {
			break
		}
		hash.Write(raw[:n])
		packed = encoder.EncodeAll(raw[:n], packed[:0])
		payload := base64.StdEncoding.AppendEncode(fmt.Appendf(nil, "%s %d ", summary.ID, summary.Chunks), packed)
		summary.Chunks++
		summary.Size += int64(n)
		if batch = append(batch, journal.Record{Type: chunkRecord, Payload: payload}); len(batch) == chunksPerWrite {
			if err := write(batch...); err != nil {
				return err
			}
			batch = nil
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if summary.SHA256 = hex.EncodeToString(hash.Sum(nil)); summary.SHA256 != wantSHA256 {
		return errors.New("it changed after it was read; rerun first")
	}
	payload, err := json.Marshal(summary)
	if err != nil {
		return err
	}
	return write(append(batch, journal.Record{Type: embedRecord, Payload: payload})...)
}

// fill reads until p is full or the source ends. Unlike io.ReadFull, it keeps
// the end apart from a source's own io.ErrUnexpectedEOF.
func fill(p []byte, source io.Reader) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = source.Read(p[n:])
		n += more
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

// copyEmbedded brings along the embedded inputs that the entries in to still use.
func copyEmbedded(ctx context.Context, to, from *file) error {
	write := func(records ...journal.Record) error { return to.append(ctx, records...) }
	for _, entry := range to.changes.session().Entries {
		for _, in := range allInputs(entry.Finding) {
			stored, found := from.embedded.inputs[in.SHA256]
			// Where the old file is gone, its findings and notes can still be saved.
			if _, done := to.embedded.inputs[in.SHA256]; done || !found || !IsSession(from.journal.Path) {
				continue
			}
			source, err := stored.open(from.journal.Path)
			if err == nil {
				err = errors.Join(writeEmbedded(ctx, source, in.SHA256, write), source.Close())
			}
			if err != nil {
				return fmt.Errorf("copying the embedded %s: %w", in.Name, err)
			}
		}
	}
	return nil
}

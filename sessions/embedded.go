package sessions

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"os"
	"strconv"

	"github.com/klauspost/compress/zstd"

	"github.com/ulpscope/ulpscope/sessions/internal/journal"
)

// embedSummary is the payload of an embed record, which follows an input's chunks.
type embedSummary struct {
	ID     string `json:"id"`
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
	Chunks int    `json:"chunks"`
}

// embeddedInput says where in a session file an input's bytes are.
type embeddedInput struct {
	embedSummary
	chunks []journal.Location
}

// embeddedIndex finds the embedded inputs of a file without holding their bytes.
type embeddedIndex struct {
	unfinished map[string][]journal.Location // by ID
	inputs     map[string]embeddedInput      // by SHA-256
}

func splitChunk(payload []byte) (id string, index int, data []byte, err error) {
	fields := bytes.SplitN(payload, []byte(" "), 3)
	if len(fields) == 3 {
		if index, err := strconv.Atoi(string(fields[1])); err == nil {
			return string(fields[0]), index, fields[2], nil
		}
	}
	return "", 0, nil, errors.New("it is not an ID, a number and data")
}

func (x *embeddedIndex) addChunk(payload []byte, at journal.Location) error {
	id, index, _, err := splitChunk(payload)
	if err != nil {
		return err
	}
	if x.unfinished == nil {
		x.unfinished = map[string][]journal.Location{}
	}
	if index == len(x.unfinished[id]) { // after a gap, finish finds too few
		x.unfinished[id] = append(x.unfinished[id], at)
	}
	return nil
}

func (x *embeddedIndex) finish(payload []byte) error {
	var in embeddedInput
	if err := json.Unmarshal(payload, &in.embedSummary); err != nil {
		return err
	}
	in.chunks = x.unfinished[in.ID]
	delete(x.unfinished, in.ID)
	if len(in.chunks) != in.Chunks || in.SHA256 == "" {
		return errors.New("part of the embedded input is missing")
	}
	if x.inputs == nil {
		x.inputs = map[string]embeddedInput{}
	}
	x.inputs[in.SHA256] = in
	return nil
}

func (x *embeddedIndex) complete() map[string]embeddedInput { return maps.Clone(x.inputs) }

// open streams the input's bytes from the session at path. The reader ends in
// an error, not io.EOF, unless they have the recorded size and SHA-256.
func (in embeddedInput) open(path string) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(8*chunkSize))
	if err != nil {
		return nil, err
	}
	f, err := journal.OpenRegular(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	return &embeddedReader{input: in, file: f, decoder: decoder, hash: sha256.New()}, nil
}

// embeddedReader holds one chunk at a time.
type embeddedReader struct {
	input   embeddedInput
	file    *os.File
	decoder *zstd.Decoder
	hash    hash.Hash

	next          int // chunk
	size          int64
	chunk, unread []byte
}

func (r *embeddedReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		if err := r.advance(); errors.Is(err, io.EOF) {
			return 0, io.EOF
		} else if err != nil {
			return 0, fmt.Errorf("the copy embedded in %s is damaged: %w", r.file.Name(), err)
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *embeddedReader) advance() error {
	if r.next == len(r.input.chunks) || r.size > r.input.Size {
		if r.size != r.input.Size || hex.EncodeToString(r.hash.Sum(nil)) != r.input.SHA256 {
			return errors.New("it doesn't have the recorded size and SHA-256")
		}
		return io.EOF
	}
	record, err := journal.ReadAt(r.file, r.input.chunks[r.next])
	if err != nil {
		return err
	}
	_, _, data, err := splitChunk(record.Payload)
	if err == nil {
		data, err = base64.StdEncoding.AppendDecode(nil, data)
	}
	if err == nil {
		r.chunk, err = r.decoder.DecodeAll(data, r.chunk[:0])
	}
	if err != nil {
		// Not wrapped: a decoder's io.EOF must not pass for the input's end.
		return fmt.Errorf("chunk %d: %s", r.next, err.Error())
	}
	r.hash.Write(r.chunk)
	r.unread = r.chunk
	r.size += int64(len(r.chunk))
	r.next++
	return nil
}

// Close leaves the decoder alone: it has no goroutines, and a Read may still be using it.
func (r *embeddedReader) Close() error { return r.file.Close() }

package fuzz

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const stateVersion = 1

// stateHeader is a state file's first line. Each further line is a Site.
type stateHeader struct {
	Version int `json:"ulpscope_nan_fuzz"`
	// Subject identifies all that the outcomes depend on, as far as it can be seen.
	Subject string `json:"subject"`
}

// state keeps each outcome as soon as it is known.
type state struct {
	file  *os.File // nil where there is nowhere to keep them
	saved map[string]Site
}

func (f *fuzzer) openState(sites string) (*state, error) {
	asked := digest(f.Command, f.Stdin, f.Value, f.Functions, f.Packages, f.Ignore, f.Timeout, f.shard.String())
	subject := digest(asked, f.source, sites, f.usual.Digest())
	if f.State != "" {
		path := f.path(f.State)
		if f.shard.Splits() {
			path += fmt.Sprintf(".%d-of-%d", f.shard.Index, f.shard.Count)
		}
		return f.resume(path, subject)
	}
	cache, err := os.UserCacheDir()
	folder := filepath.Join(cache, "ulpscope", "nan-fuzz")
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err == nil {
		var s *state
		if s, err = f.resume(filepath.Join(folder, digest(f.dir, asked)+".jsonl"), subject); err == nil {
			return s, nil
		}
	}
	f.notes = append(f.notes, fmt.Sprintf("Outcomes were not kept for resuming (%v); --state names a file for them.", err))
	return &state{}, nil
}

func (f *fuzzer) resume(path, subject string) (*state, error) {
	header, sites, err := readState(path)
	if err != nil {
		return nil, err
	}
	if header.Subject != subject && len(sites) > 0 && !f.Fresh {
		f.notes = append(f.notes, "The program, its output or the options have changed, so the outcomes of the earlier session were discarded.")
	}
	if header.Subject != subject || f.Fresh {
		sites = nil
	}
	// Writing it anew drops a line that was cut off.
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	err = encoder.Encode(stateHeader{stateVersion, subject})
	s := &state{saved: map[string]Site{}}
	for _, site := range sites {
		s.saved[site.Name], err = site, errors.Join(err, encoder.Encode(site))
	}
	if err == nil {
		err = os.WriteFile(path, text.Bytes(), 0o666)
	}
	if err == nil {
		s.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	}
	return s, err
}

// readState skips what is damaged: such a site is just tried again.
func readState(path string) (header stateHeader, sites []Site, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return header, nil, nil
	} else if err != nil {
		return header, nil, err
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 1<<20)
	if !lines.Scan() {
		return header, nil, lines.Err()
	}
	if json.Unmarshal(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")), &header) != nil || header.Version < 1 {
		return header, nil, fmt.Errorf("%s is not a state file of nan fuzz, and won't be overwritten", path)
	}
	if header.Version > stateVersion {
		return header, nil, fmt.Errorf("%s has version %d, and this ulpscope reads version %d; use a newer one", path, header.Version, stateVersion)
	}
	for lines.Scan() {
		var site Site
		if json.Unmarshal(lines.Bytes(), &site) == nil && slices.Contains(Outcomes(), site.Outcome) {
			sites = append(sites, site)
		}
	}
	return header, sites, lines.Err()
}

func (s *state) add(site *Site) error {
	if s.file == nil {
		return nil
	}
	return json.NewEncoder(s.file).Encode(site)
}

func (s *state) close() {
	if s.file != nil {
		_ = s.file.Close() // every line was written, and checked, at once
	}
}

func (s *state) remove() {
	if s.close(); s.file != nil {
		_ = os.Remove(s.file.Name())
	}
}

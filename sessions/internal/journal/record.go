// Package journal reads and appends the checksummed lines that a session file
// is made of. It knows nothing of what they mean. The format is described in
// docs/session-format.md.
package journal

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
)

// Magic starts every session file. The format's version and a line feed follow.
const Magic = "ulpscope session "

// Header is the first line of the files that this package writes.
const Header = Magic + "1\n"

// version is the newest format that this package reads.
const version = 1

// MaxRecord limits a record's line, and so the memory that reading one takes.
const MaxRecord = 64 << 20

const sumDigits = 8

// ErrNotSession is the error for a file that doesn't start with [Magic].
var ErrNotSession = errors.New("not a ulpscope session")

// Record is one line of a journal.
type Record struct {
	// Type is one word.
	Type string
	// Payload holds no line break.
	Payload []byte
}

// Location is where a record was found.
type Location struct {
	// Line counts from 1.
	Line   int64
	Offset int64
	Length int
}

// Check says why r could not be read back, if it could not.
func (r Record) Check() error {
	if size := sumDigits + len(r.Type) + len(r.Payload) + len("  \r\n"); size > MaxRecord {
		return fmt.Errorf("the %s takes %d MiB, and a session's limit is %d MiB", r.Type, size>>20, MaxRecord>>20)
	}
	if bytes.ContainsAny(r.Payload, "\r\n") {
		return fmt.Errorf("the %s holds a line break", r.Type)
	}
	return nil
}

// AppendTo adds r's stored form to out. The line feed in front ends a torn
// line, and keeps one damaged byte from joining two records.
func (r Record) AppendTo(out []byte) []byte {
	out = append(out, "\n00000000 "...)
	body := len(out)
	out = append(append(append(out, r.Type...), ' '), r.Payload...)
	copy(out[body-1-sumDigits:], checksum(out[body:]))
	return append(out, '\n')
}

func checksum(body []byte) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(body))
}

// parse decodes a line. The payload shares the line's memory.
func parse(line []byte) (Record, bool) {
	sum, body, _ := bytes.Cut(trimEnd(line), []byte(" "))
	kind, payload, found := bytes.Cut(body, []byte(" "))
	if !found || len(sum) != sumDigits || string(sum) != checksum(body) {
		return Record{}, false
	}
	return Record{Type: string(kind), Payload: payload}, true
}

// trimEnd also takes a carriage return, which a trip through Windows or git may add.
func trimEnd(line []byte) []byte { return bytes.TrimRight(line, "\r\n") }

// headerLength checks the start of a file. The length is 0 where the whole
// file is a part of [Header], as when its first write was cut short.
func headerLength(start []byte) (int, error) {
	if len(start) < len(Header) && Header[:len(start)] == string(start) {
		return 0, nil
	}
	line, _, ended := bytes.Cut(start, []byte("\n"))
	digits, isOurs := bytes.CutPrefix(trimEnd(line), []byte(Magic))
	digits, _, _ = bytes.Cut(digits, []byte(" ")) // a later version may say more
	found, err := strconv.ParseUint(string(digits), 10, 32)
	switch {
	case !isOurs || err != nil || found == 0:
		return 0, ErrNotSession
	case found > version:
		return 0, fmt.Errorf("the session has format version %d, and this ulpscope reads up to version %d; upgrade ulpscope", found, version)
	case !ended:
		return 0, ErrNotSession
	}
	return len(line) + 1, nil
}

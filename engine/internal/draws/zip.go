package draws

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/ulpscope/ulpscope/engine/memory"
)

const (
	zipMagic      = "PK\x03\x04"
	byteOrderMark = "\ufeff"
	// maxUnzipped bounds what a small archive can make us hold.
	maxUnzipped = 2 << 30
)

// readZip reads the JSON and CSV files in an archive.
func (s source) readZip(stored io.Reader) error {
	content, err := memory.ReadAll(s.ctx, stored)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damagedZip(s.name, err)
	}
	var members []*zip.File
	room := uint64(maxUnzipped)
	for _, member := range archive.File {
		base := strings.ToLower(path.Base(member.Name))
		if extension := path.Ext(base); base[0] == '.' || extension != ".json" && extension != ".csv" {
			continue
		}
		if member.UncompressedSize64 > room {
			return fmt.Errorf("%s: the zip archive holds over %d GB; unpack it and name the files inside", s.name, maxUnzipped>>30)
		}
		members, room = append(members, member), room-member.UncompressedSize64
	}
	if len(members) == 0 {
		return fmt.Errorf("%s: no draws: nothing in the zip archive ends in .json or .csv", s.name)
	}
	s.alone = s.alone && len(members) == 1
	for _, member := range members {
		if err := s.readMember(member); err != nil {
			return err
		}
	}
	return nil
}

func damagedZip(name string, err error) error {
	return fmt.Errorf("%s: the zip archive is truncated or damaged (%w); copy it again", name, err)
}

func (s source) readMember(member *zip.File) error {
	opened, err := member.Open()
	if err != nil {
		return damagedZip(s.name, err)
	}
	defer opened.Close() //nolint:errcheck // it was only read
	text := bufio.NewReader(memberReader{s.ctx, opened, s.name})
	if head, _ := text.Peek(len(byteOrderMark)); string(head) == byteOrderMark { // an error comes again
		_, _ = text.Discard(len(head))
	}
	s.name += "(" + clip(member.Name) + ")"
	return s.readText(text)
}

// memberReader names the archive in its errors, and stops when ctx ends.
type memberReader struct {
	ctx     context.Context
	member  io.Reader
	archive string
}

func (m memberReader) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.member.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damagedZip(m.archive, err)
	}
	return n, err
}

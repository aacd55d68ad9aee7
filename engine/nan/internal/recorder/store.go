package recorder

import (
	"os"
	"unsafe"
)

// chunkSize is a multiple of every system's page size.
const chunkSize = 1 << 18

// slotHeader comes before the text of a More record in a file of counters, whose slots are aligned to 8 bytes.
type slotHeader struct {
	counts
	length uint64
}

const headerSize = int(unsafe.Sizeof(slotHeader{}))

// store keeps counters in mapped files. Go runs nothing at exit, and nothing runs
// at kill -9, but what was stored in such a file stays for the parent to read.
type store struct {
	folder string
	free   []byte
}

// allocate falls back on ordinary memory, which loses only the events since the last sample.
func (s *store) allocate(more *Record) *counts {
	if s.folder == "" {
		return new(counts)
	}
	text := more.Append(nil)
	size := slotSize(len(text))
	if size > len(s.free) {
		s.free = s.grow()
	}
	if size > len(s.free) {
		s.folder = ""
		return new(counts)
	}
	header := (*slotHeader)(unsafe.Pointer(&s.free[0]))
	copy(s.free[headerSize:], text)
	header.length = uint64(len(text))
	s.free = s.free[size:]
	return &header.counts
}

func slotSize(length int) int { return headerSize + (length+7)&^7 }

func (s *store) grow() []byte {
	file, err := os.CreateTemp(s.folder, "counts")
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	// Writing the zeros claims the disk space now. A sparse file would fault on a full disk.
	if _, err := file.Write(make([]byte, chunkSize)); err != nil {
		return nil
	}
	return mapFile(file, chunkSize)
}

// unwritten returns the More records that a file of counters still owes to the log.
func unwritten(chunk []byte) []Record {
	var owed []Record
	for len(chunk) >= headerSize {
		var header slotHeader
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&header)), headerSize), chunk)
		if header.length == 0 || header.length > uint64(len(chunk)) || slotSize(int(header.length)) > len(chunk) {
			break
		}
		more, ok, _ := Parse(string(chunk[headerSize:][:header.length]))
		if ok && header.total > header.written {
			more.Count = int64(header.total - header.written)
			owed = append(owed, more)
		}
		chunk = chunk[slotSize(int(header.length)):]
	}
	return owed
}

package align

import "github.com/ulpscope/ulpscope/engine/internal/lines"

// entry is a line that is not blank, and the blank ones before it. Blank lines
// take no part in alignment. A filler has only blank lines: those that end the
// stream, or a run too long to look past.
type entry struct {
	// The line is bytes start to end of the stream.
	start, end int64
	line       int64
	blanks     int32
	described  bool
	features
}

func (e *entry) isFiller() bool { return e.start == e.end }

// lookahead holds the lines of one side that have been looked at.
type lookahead struct {
	side       int
	feed       *lines.Feed
	rules      Rules
	keepBlanks bool

	// entries[head:] are not yet aligned.
	entries []entry
	head    int
	// These are counted from the feed's position: the bytes and lines that entries cover,
	// and what has been aligned but not yet taken.
	seenBytes, seenLines, usedBytes, usedLines int
	ended                                      bool
	// err ends the side like the end of its stream, until Next reports it.
	err error
}

func (l *lookahead) forget() {
	l.entries, l.head, l.seenBytes, l.seenLines, l.ended = l.entries[:0], 0, 0, 0, false
}

func (l *lookahead) at(i int) *entry { return &l.entries[l.head+i] }

func (l *lookahead) text(i int) []byte {
	e, base := l.at(i), l.feed.Position().Offset
	return l.feed.Ahead()[e.start-base : e.end-base]
}

// reach looks at up to n lines, and returns how many there are within the
// limits. A filler is counted only at the head.
func (l *lookahead) reach(n int) int {
	for {
		count := len(l.entries) - l.head
		if count > 0 && l.at(count-1).isFiller() {
			return min(n, max(1, count-1))
		}
		if count >= n || l.ended || count >= MaxLines || l.seenBytes-l.usedBytes >= MaxBytes {
			return min(n, count)
		}
		l.look()
	}
}

// endsAt reports that no line but blank ones comes after the first n, which have been reached.
func (l *lookahead) endsAt(n int) bool { return l.reach(n+1) == n && l.ended }

// look adds an entry, unless the stream has ended.
func (l *lookahead) look() {
	const maxBlankBytes = 1 << 20
	var e entry
	length := 0
	for limit := l.seenBytes + maxBlankBytes; l.seenBytes < limit; e.blanks++ {
		line, err := l.feed.LineAt(l.seenBytes)
		if len(line) == 0 {
			l.ended, l.err = true, err
			break
		}
		l.seenBytes += len(line)
		l.seenLines++
		if e.line = l.feed.Position().Line + int64(l.seenLines); l.keepBlanks || !l.rules.Blank(l.side, e.line, line) {
			length = len(line)
			break
		}
	}
	if length == 0 && e.blanks == 0 {
		return
	}
	e.end = l.feed.Position().Offset + int64(l.seenBytes)
	e.start = e.end - int64(length)
	l.makeRoom()
	l.entries = append(l.entries, e)
}

func (l *lookahead) makeRoom() {
	const small = 4096
	switch {
	case len(l.entries) < cap(l.entries):
	case l.head > len(l.entries)/16:
		l.entries, l.head = l.entries[:copy(l.entries, l.entries[l.head:])], 0
	case len(l.entries) > small:
		// Growing step by step would leave several times as much garbage.
		l.entries = append(make([]entry, 0, MaxLines+MaxLines/8), l.entries...)
	}
}

// described returns the entries from first up to end, with their features.
// They are valid until the next reach.
func (l *lookahead) described(first, end int) []entry {
	for i := first; i < end; i++ {
		if e := l.at(i); !e.described {
			e.describe(l.rules.Scan(l.side, e.line, l.text(i)))
			e.described = true
		}
	}
	return l.entries[l.head+first : l.head+end]
}

// use moves past the first entry and returns it.
func (l *lookahead) use() *entry {
	e := l.at(0)
	l.head++
	l.usedBytes = int(e.end - l.feed.Position().Offset)
	l.usedLines += int(e.blanks)
	if !e.isFiller() {
		l.usedLines++
	}
	return e
}

// take moves the aligned lines from the feed to dst.
func (l *lookahead) take(dst []byte) []byte {
	dst = l.feed.Take(dst, l.usedBytes, l.usedLines)
	l.seenBytes -= l.usedBytes
	l.seenLines -= l.usedLines
	l.usedBytes, l.usedLines = 0, 0
	return dst
}

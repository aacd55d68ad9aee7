package fault

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
)

// Cleared records which suspects are ruled out, a bit for each, after a mark of who they are.
func (l *Lineup) Cleared() []byte {
	bits := make([]byte, (len(l.suspects)+7)/8)
	for i := range l.suspects {
		if l.suspects[i].cleared.Load() {
			bits[i/8] |= 1 << (i % 8)
		}
	}
	return append(l.mark(), bits...)
}

// Clear rules out those that another lineup did, on other vectors of the same file.
func (l *Lineup) Clear(record []byte) error {
	bits, same := bytes.CutPrefix(record, l.mark())
	if !same || len(bits) != (len(l.suspects)+7)/8 {
		return errors.New("it was diagnosed with other fault models than this ulpscope has")
	}
	for i := range l.suspects {
		if bits[i/8]>>(i%8)&1 != 0 {
			l.suspects[i].cleared.Store(true)
		}
	}
	return nil
}

func (l *Lineup) mark() []byte {
	const length = 6
	sum := sha256.New()
	for _, f := range l.faults {
		sum.Write(fmt.Appendln(nil, f.model(), f.part))
	}
	return sum.Sum(nil)[:length]
}

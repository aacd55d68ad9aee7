package vector

import (
	"encoding/binary"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// overread is how far past a column's start its decoder may look.
const overread = 18

// plan says where the words of a vector stand in a plain line.
type plan struct {
	stride  int
	columns []column
}

// column is up to sixteen digits that make one word of a vector. The kernel
// knows the offsets of the fields up to digits.
type column struct {
	// gather picks the digits, the least significant first; fill has a '0' where there is none.
	gather, fill [16]byte
	// forbidden has the bits that each gathered digit's value must lack.
	forbidden [16]byte
	// The two bytes after the digits, under endMask, must be end.
	end, endMask uint32
	digits       int

	offset int
	// word counts 64-bit words from the start of a Vector.
	word int
}

const (
	resultWord = 6
	flagsWord  = 8
)

func newPlan(l Layout, lineEnd string) plan {
	var p plan
	arity := l.Function.Arity()
	for i := range l.fields() {
		digits, end, word := l.digits(i), " ", 2*i
		if i == l.fields()-1 {
			end = lineEnd
		}
		if i == arity {
			word = resultWord
		}
		if digits > 16 {
			p.add(digits-16, word, "")
		}
		if word++; i > arity {
			word = flagsWord
		}
		p.add(min(digits, 16), word, end)
		// The top digit of the flags, like a comparison's result, is 0 or 1.
		if i > arity || i == arity && l.Function.Result == softfloat.Bool {
			p.columns[len(p.columns)-1].forbidden[digits-1] = 0xfe
		}
	}
	return p
}

func (p *plan) add(digits, word int, end string) {
	c := column{digits: digits, offset: p.stride, word: word}
	for i := range c.gather {
		c.gather[i], c.fill[i], c.forbidden[i] = 0x80, '0', 0xf0
		if i < digits {
			c.gather[i], c.fill[i] = byte(digits-1-i), 0
		}
	}
	for i := range len(end) {
		c.end, c.endMask = c.end|uint32(end[i])<<(8*i), c.endMask|0xff<<(8*i)
	}
	p.columns, p.stride = append(p.columns, c), p.stride+digits+len(end)
}

// decodePortable fills one word of each vector, and reports whether the column
// was well formed in all their lines.
func (c *column) decodePortable(text []byte, stride int, vectors []Vector) bool {
	// All of a column's sixteen bytes are converted; those past its digits are shifted out.
	spare := 4 * (16 - c.digits)
	live := [2]uint64{^uint64(0) << (8 * max(0, 8-c.digits)), ^uint64(0) << (8 * min(8, 16-c.digits))}
	var tooHigh, wrong uint64
	if c.forbidden[c.digits-1] == 0xfe {
		tooHigh = 0xe << (4 * (c.digits - 1))
	}
	for i := range vectors {
		field := text[c.offset+i*stride:][:overread]
		high, wrongHigh := eightDigits(binary.BigEndian.Uint64(field))
		low, wrongLow := eightDigits(binary.BigEndian.Uint64(field[8:]))
		value := (high<<32 | low) >> spare
		wrong |= wrongHigh&live[0] | wrongLow&live[1] | value&tooHigh
		wrong |= uint64((uint32(binary.LittleEndian.Uint16(field[c.digits:])) ^ c.end) & c.endMask)
		vectors[i].setWord(c.word, value)
	}
	return wrong == 0
}

// eightDigits converts the bytes of x side by side. A byte that is no digit leaves a bit in that byte of wrong.
func eightDigits(x uint64) (value, wrong uint64) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	// With the top bits clear, adding 128−n sets one exactly where the byte is at least n.
	ascii := x &^ tops
	lower := ascii | 0x20*ones
	digit := (ascii + (0x80-'0')*ones) &^ (ascii + (0x7f-'9')*ones)
	letter := (lower + (0x80-'a')*ones) &^ (lower + (0x7f-'f')*ones) & tops
	value = x&(15*ones) + letter>>7*9
	value = (value>>4 | value) & 0x00ff00ff00ff00ff
	value = (value>>8 | value) & 0x0000ffff0000ffff
	return (value>>16 | value) & 0xffffffff, (^(digit | letter) | x) & tops
}

func (v *Vector) setWord(word int, value uint64) {
	bits := &v.Result
	switch {
	case word == flagsWord:
		v.Flags = softfloat.Flags(value)
		return
	case word < resultWord:
		bits = &v.Operands[word/2]
	}
	if word%2 == 0 {
		bits.Hi = value
	} else {
		bits.Lo = value
	}
}

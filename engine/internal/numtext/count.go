package numtext

import (
	"bytes"
	"math/bits"
)

// chunkSize is how many bytes one set of masks describes.
const chunkSize = 64

// masks has a bit for each byte of a chunk, the first byte in the lowest bit.
// The assembly relies on the order of the fields.
type masks struct {
	digit, separator, sign, point, exponent uint64
}

// CountPlain counts the numbers in the leading lines of text that hold only
// plain numbers, such as -12 or 1.5e-07, between white space, commas and
// semicolons. It returns the count that [Line.Scan] would reach, many times
// faster, and the length of those lines. It may stop before the last such line.
func CountPlain(text []byte) (count, length int) {
	var batch [32]masks
	var state plainState
	state.previous.separator = 1 << 63
	checked := 0
	// Batches start small, since the very first line may be prose.
	for size := 2; ; size = len(batch) {
		chunks := batch[:min(size, (len(text)-checked)/chunkSize)]
		classify(text[checked:], chunks)
		good := state.check(chunks)
		checked += good * chunkSize
		if good < size {
			break
		}
	}
	length = bytes.LastIndexByte(text[:checked], '\n') + 1
	count = state.count
	for i := length; i < checked; i++ {
		if !isSeparator(text[i]) && (i == 0 || isSeparator(text[i-1])) {
			count--
		}
	}
	return count, length
}

// plainState carries the grammar check from one chunk to the next.
type plainState struct {
	previous      masks
	exponentSigns uint64 // of the previous chunk
	inFraction    uint64 // 1 if the previous chunk ended within a fraction
	count         int
}

// after marks the bytes that come n places after a marked one.
func after(mask, previous uint64, n uint) uint64 { return mask<<n | previous>>(64-n) }

// check counts the tokens in the leading chunks where each token so far fits
// [+-]d+[.d+][e(+|-)d{1,3}], and returns how many chunks those are.
func (s *plainState) check(chunks []masks) int {
	previous, previousSigns, inFraction, count := &s.previous, s.exponentSigns, s.inFraction, s.count
	good := 0
	for ; good < len(chunks); good++ {
		m := &chunks[good]
		afterSeparator := after(m.separator, previous.separator, 1)
		afterExponent := after(m.exponent, previous.exponent, 1)
		afterPoint := after(m.point, previous.point, 1)
		signs := m.sign & afterExponent

		bad := ^(m.digit | m.separator | m.sign | m.point | m.exponent)
		bad |= m.sign &^ (afterSeparator | afterExponent)
		bad |= (after(m.sign, previous.sign, 1) | afterPoint) &^ m.digit
		bad |= (m.point | m.exponent) &^ after(m.digit, previous.digit, 1)
		bad |= afterExponent &^ m.sign

		// Adding a bit to a run of digits carries it to the first byte past the run.
		pastFraction, carry := bits.Add64(m.digit, afterPoint, inFraction)
		bad |= pastFraction & m.point

		// A token ends within three digits of its exponent's sign.
		second := after(signs, previousSigns, 2)
		third := after(signs, previousSigns, 3) &^ afterSeparator
		fourth := after(signs, previousSigns, 4) &^ afterSeparator &^ after(m.separator, previous.separator, 2)
		bad |= ((second|third)&^m.digit | fourth) &^ m.separator

		// A chunk with no separator may be part of a run too long to be a number.
		if bad != 0 || m.separator == 0 {
			break
		}
		count += bits.OnesCount64(afterSeparator &^ m.separator)
		previous, previousSigns, inFraction = m, signs, carry
	}
	*s = plainState{*previous, previousSigns, inFraction, count}
	return good
}

func isSeparator(c byte) bool {
	return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == ',' || c == ';'
}

// classifyPortable fills chunks from the start of text.
func classifyPortable(text []byte, chunks []masks) {
	for i := range chunks {
		var m masks
		for j, c := range text[i*chunkSize:][:chunkSize] {
			bit := uint64(1) << j
			switch {
			case isDigit(c):
				m.digit |= bit
			case isSeparator(c):
				m.separator |= bit
			case isSign(c):
				m.sign |= bit
			case c == '.':
				m.point |= bit
			case lower(c) == 'e' || lower(c) == 'd':
				m.exponent |= bit
			}
		}
		chunks[i] = m
	}
}

package numtext

// ReadDigits appends the run of digits at text[i] to value, for readers of other
// spellings, and returns where it ends. The value wraps beyond 19 digits.
func ReadDigits(text []byte, i int, value uint64) (uint64, int) { return readFraction(text, i, value) }

// Runs reads runs of numbers in bulk from one line after another, for readers with their own rules for fields.
type Runs struct {
	// padded is the line with room around it, once a run has been asked for.
	padded  []byte
	numbers [32]Number
	// foreign says that the kernel's rules aren't the reader's on this line, so that more runs would be wasted.
	foreign bool
}

// Reset forgets the line.
func (r *Runs) Reset() { r.padded, r.foreign = r.padded[:0], false }

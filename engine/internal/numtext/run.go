package numtext

// ReadDigits appends the run of digits at text[i] to value, for readers of other
// spellings, and returns where it ends. The value wraps beyond 19 digits.
func ReadDigits(text []byte, i int, value uint64) (uint64, int) { return readFraction(text, i, value) }

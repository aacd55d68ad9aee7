package softfloat

// DefaultNaN is the NaN of floating-point type t that an invalid operation gives.
func (c Convention) DefaultNaN(t Type) Bits { return c.defaultNaN(t.format()) }

func (c Convention) defaultNaN(f *format) Bits { return f.quietNaN(c == X86, Bits{}) }

// quietNaN encodes a NaN whose fraction is at the top of payload.
func (f *format) quietNaN(negative bool, payload Bits) Bits {
	payload.Hi |= topBit
	return f.pack(negative, f.special, payload.shr(129-f.precision))
}

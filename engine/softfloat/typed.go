package softfloat

// These take and give bit patterns, as math.Float32bits and math.Float64bits have them.

func narrow[W word](x Bits, flags Flags) (W, Flags) { return W(x.Lo), flags }

// AddF32 is a + b.
func (m Mode) AddF32(a, b uint32) (uint32, Flags) { return narrow[uint32](addWord(&m, Add, a, b)) }

// SubF32 is a − b.
func (m Mode) SubF32(a, b uint32) (uint32, Flags) { return narrow[uint32](addWord(&m, Sub, a, b)) }

// MulF32 is a × b.
func (m Mode) MulF32(a, b uint32) (uint32, Flags) { return narrow[uint32](mulWord(&m, a, b)) }

// MulAddF32 is a×b + c, rounded once.
func (m Mode) MulAddF32(a, b, c uint32) (uint32, Flags) {
	return narrow[uint32](mulAddWord(&m, a, b, c))
}

// DivF32 is a ÷ b.
func (m Mode) DivF32(a, b uint32) (uint32, Flags) { return narrow[uint32](divWord(&m, a, b)) }

// RemF32 is IEEE 754's remainder of a by b.
func (m Mode) RemF32(a, b uint32) (uint32, Flags) { return narrow[uint32](remWord(&m, a, b)) }

// SqrtF32 is the square root of a.
func (m Mode) SqrtF32(a uint32) (uint32, Flags) { return narrow[uint32](sqrtWord(&m, a)) }

// AddF64 is a + b.
func (m Mode) AddF64(a, b uint64) (uint64, Flags) { return narrow[uint64](addWord(&m, Add, a, b)) }

// SubF64 is a − b.
func (m Mode) SubF64(a, b uint64) (uint64, Flags) { return narrow[uint64](addWord(&m, Sub, a, b)) }

// MulF64 is a × b.
func (m Mode) MulF64(a, b uint64) (uint64, Flags) { return narrow[uint64](mulWord(&m, a, b)) }

// MulAddF64 is a×b + c, rounded once.
func (m Mode) MulAddF64(a, b, c uint64) (uint64, Flags) {
	return narrow[uint64](mulAddWord(&m, a, b, c))
}

// DivF64 is a ÷ b.
func (m Mode) DivF64(a, b uint64) (uint64, Flags) { return narrow[uint64](divWord(&m, a, b)) }

// RemF64 is IEEE 754's remainder of a by b.
func (m Mode) RemF64(a, b uint64) (uint64, Flags) { return narrow[uint64](remWord(&m, a, b)) }

// SqrtF64 is the square root of a.
func (m Mode) SqrtF64(a uint64) (uint64, Flags) { return narrow[uint64](sqrtWord(&m, a)) }

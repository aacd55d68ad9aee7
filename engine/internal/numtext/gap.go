package numtext

// Gap is how far apart two finite numbers are. The assembly relies on its layout.
type Gap struct {
	// Abs is |a−b|. Only if that is not 0 do Rel, |a−b|/Size, and Size, max(|a|,|b|), mean anything.
	Abs, Rel, Size float64
	// Integer says that one of the two is printed as an integer.
	Integer bool
}

// GapBetween measures x × 10^exp against y × 10^exp.
func GapBetween(x, y uint64, exp int) Gap {
	larger := max(x, y)
	apart, size := float64(larger-min(x, y)), float64(larger)
	return Gap{Abs: Scale(apart, exp), Rel: apart / size, Size: Scale(size, exp)}
}

// Subtraction is the numbers of one line less those of another.
type Subtraction struct {
	Gaps []Gap
	// Skeleton is that of both lines.
	Skeleton []byte

	gaps     [256]Gap
	skeleton [2 * 256]byte
}

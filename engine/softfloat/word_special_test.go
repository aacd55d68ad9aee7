package softfloat

import "testing"

func TestMulAddOfSpecialValuesMatchesTheGeneralPath(t *testing.T) {
	for _, l := range []layout{layoutOf[uint16](), layoutOf[uint32](), layoutOf[uint64]()} {
		inf, quiet := l.infinity(), l.quietBit()
		var values []Bits
		for _, x := range []uint64{0, 1, uint64(l.bias()) << l.fraction, inf - 1, inf, inf + 1, inf + quiet - 1, inf + quiet, inf + 2*quiet - 1} {
			values = append(values, Bits{Lo: x}, Bits{Lo: x | l.signBit(1)})
		}
		f, n := Function{MulAdd, l.typ, l.typ}, len(values)
		for _, convention := range []Convention{X86, ARM, RISCV} {
			m := Mode{Convention: convention}
			for i := range n * n * n {
				a, b, c := values[i%n], values[i/n%n], values[i/n/n]
				got, gotFlags := f.Eval(m, a, b, c)
				if want, wantFlags := f.general(&m, a, b, c); got != want || gotFlags != wantFlags {
					t.Fatalf("%v on %v of %x, %x, %x = %x %v, want %x %v", f, convention, a.Lo, b.Lo, c.Lo, got.Lo, gotFlags, want.Lo, wantFlags)
				}
			}
		}
	}
}

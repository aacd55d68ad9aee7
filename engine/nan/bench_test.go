package nan

import (
	"strconv"
	"strings"
	"testing"
)

// manyOf repeats a record up to a size, with its number in place of each ¤.
func manyOf(record string, size int) []byte {
	text := make([]byte, 0, size+2*len(record))
	for i := 1; len(text) < size; i++ {
		text = append(text, strings.ReplaceAll(record, "¤", strconv.Itoa(i))...)
	}
	return text
}

// distinctStack is a short event that shares no frame with another, the worst case for time and memory.
var distinctStack = "GEN Inf,-Inf -> + -> NaN\n \tcheck_error at TrackedFloat.jl:11\n\t+(x) at TrackedFloat.jl:103\n" +
	strings.Repeat("\tf(x) at m¤.jl:¤\n\tg(x) at m¤.jl:¤\n", 5) + "\t_start() at client.jl:550\n\n"

func BenchmarkLog(b *testing.B) {
	for _, form := range []struct{ name, record string }{
		{"errors", juliaEvent("GEN Inf,-Inf -> + -> NaN", "+", "step! at heat.jl:16", "solve at heat.jl:28")},
		{"cstg", cstgEvent("[NaN] ", "+", "step! at /w/heat.jl:16", "solve at /w/heat.jl:28")},
		{"no-stacks", "PROP NaN,1.0 -> + -> NaN\n \n\n"},
		{"distinct-stacks", distinctStack},
		{"distinct-own", "#ulpscope-nan\tevent\tgen\tNaN\t1\t/\t0,0\tNaN\ta/b.go:1\tp\t1\t0\t-\tmain.f\t/a/b.go:¤\tmain.main\t/a/m.go:¤\n"},
		{"recording", "¤, heat.jl\n"},
		{"nixnan", "#nixnan: error [NaN] detected in operand 1 of instruction FADD R7, R0, -R7 ; in function k of type f32\n"},
	} {
		b.Run(form.name, func(b *testing.B) {
			text := manyOf(form.record, 64<<20)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := runOn(b.Context(), "gens.txt", text, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

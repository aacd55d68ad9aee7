package field

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// TestRunsAgreeWithNext reads each line twice: field by field, and in bulk wherever that is offered.
func TestRunsAgreeWithNext(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for _, separators := range []string{" \t\n", " \t\r\n=,:;", ",\n", "\t\n", " \n-", "\n"} {
		syntax := &Syntax{Separators: strings.Split(separators, ""), Format: Usual()}
		slow, fast := NewScanner(syntax), NewScanner(syntax)
		for range 3000 {
			var line []byte
			for range random.IntN(40) {
				word := pick("1", "-0", "200", "+7.", "1.5e-3", "-2.25E+300", "0.00012345678901234567", "9999999999999999999")
				if random.IntN(8) == 0 {
					word = pick("1d+1", "1.0D+00", "1.0D-100", "1e5", "1e+", ".5", "1.5-270", "2i", "x", "1e+1000", "18446744073709551616")
				}
				line = append(line, word+pick(" ", " ", " ", separators[:1], separators[:1], "  ", "\t", ",", ", ", " ,", "\r", ";")...)
			}
			line = append(line, pick("", "\n", "3", "3\n", "3\r\n")...)
			slow.Reset(line)
			for fast.Reset(line); ; {
				fast.Run()
				more := slow.Next()
				if fast.Next() != more {
					t.Fatalf("%q parted by %q: the fields end differently after %d", line, separators, slow.Position)
				}
				if !more {
					break
				}
				same := fast.Start == slow.Start && fast.End == slow.End && fast.Position == slow.Position && fast.IsNumber() == slow.IsNumber()
				if !same || slow.IsNumber() && fast.Number.Exact().Re.Cmp(slow.Number.Exact().Re) != 0 {
					t.Fatalf("%q parted by %q: read %q as %v, want %q as %v", line, separators, fast.Text(), fast.Number, slow.Text(), slow.Number)
				}
			}
		}
	}
}

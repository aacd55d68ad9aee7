package numtext

import (
	"slices"
	"strings"
	"testing"
)

func plainNumbers(text string, comma bool) []string {
	var line Line
	line.Scan([]byte(text), comma)
	var found []string
	for _, n := range line.Numbers {
		found = append(found, n.Plain(line.Text))
	}
	return found
}

func TestScanFindsNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"1 -2.5 +3e4 .5 -.25 6. 1.e5":              "1 -2.5 3e4 .5 -.25 6. 1.e5",
		"2.0D+6 1.5q-3 1.D0":                       "2.0e+6 1.5e-3 1.e0",
		"1.50-270 1.0+100":                         "1.50e-270 1.0e+100",
		"10.2500-120.5000 1.5-27 1.5-2700":         "10.2500 -120.5000 1.5 -27 1.5 -2700",
		"-1.0E+00-2.0E-01":                         "-1.0e+00 -2.0e-01",
		"18614+2349+9307 10-20 3/10":               "18614 2349 9307 10 -20 3 10",
		"(1.5,-2) 3+4i <0.25,0.5> x[3]=7;":         "1.5 -2 3 4 0.25 0.5 3 7",
		"5ms 1.5kg 9.8m/s2 2.5m2 25°C 3µs 12%":     "5 1.5 9.8 2.5 25 3 12",
		"1.0f 2.5_dp 1._dp 1000B 2e-3s 1.5eV":      "1.0 2.5 1. 1000 2e-3 1.5",
		"5.0ms-3.0ms 1.5±0.2":                      "5.0 -3.0 1.5 0.2",
		"Enth-1.60689E+17 Energy....5.3 step 1...": "-1.60689e+17 5.3 1",
		"[1.+2.j] (1-1e-17j)":                      "1. 2. 1 -1e-17",
		"it took 1.5.":                             "1.5",
		"−1.5\u00a02":                              "-1.5 2",
		"0x1.9p+3 -0XC.8P0":                        "0x1.9p+3 -0XC.8P0",
		"nan -nan NaN NaNQ -nan(ind) nan(0x8000)":  "NaN NaN NaN NaN NaN NaN",
		"1.#QNAN -1.#IND00 1.#QNAN0e+000 1.#R":     "NaN NaN NaN NaN",
		"inf -Infinity +Inf 1.#INF00E+000 -1.#INF": "Inf -Inf Inf Inf -Inf",
		"∞ -∞ .nan -.inf NaN32":                    "Inf -Inf NaN -Inf NaN",
		"nan-nan 1.5-inf nan+nanj":                 "NaN NaN 1.5 -Inf NaN NaN",
		"1e400 1e-400 1.5e123456789":               "1e400 1e-400 1.5e123456789",
		"May 5.3 cell 1_1:3 a.c:12:5":              "5.3 3 12 5",
	} {
		if got := strings.Join(plainNumbers(text, false), " "); got != want {
			t.Errorf("%q: found %q, want %q", text, got, want)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	for text := range strings.SplitSeq("H2O|x86-64|gcc-12.2|theta.1|v1.2|1.10.2|1.2rc2|version 1.10|Version: 2.5|192.168.0.1|1.5.log|1.txt|"+
		"2024-01-15|2024-01|15/01/2024|15.01.2024|18Feb13|15-Jan-2024|18 Feb 2013|Mon Jan  5 12:00:01 UTC 2024|March 3, 2020|"+
		"12:34:56.789|2024-01-15T12:34:56.5+01:00|123e456789|1234e56|1234567a89|1234567a|commit 1234567|0x7ffe1234|#00f0c0|#123456|"+
		"550e8400-e29b-41d4-a716-446655440000|12345678-e29b-41d4-a716-446655440000|3-species|3D|1920x1080|inf-norm|L-inf|info|nano|NaNs|"+
		"1.0e1234567890|*******", "|") {
		if got := plainNumbers(text, false); got != nil {
			t.Errorf("%q: found %q in a name", text, got)
		}
	}
}

func TestDecimalComma(t *testing.T) {
	got := plainNumbers("mean -2,75E+00; 1,5, 2 and 3.5", true)
	if want := []string{"-2.75e+00", "1.5", "2", "3.5"}; !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestSameText(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"x= 1.5  -2", "x=1.5\t3\r\n", true},
		{"5 ms", "7ms", true},
		{"a  b", "a\u00a0b", true},
		{"Jan  5 2024", "Jan 5 2024", true},
		{"1 , 2", "1,2", true},
		{"a b", "ab", false},
		{"1,,2", "1,2,", false},
		{"x < 1", "x > 1", false},
		{"1 2", "1", false},
	} {
		var a, b Line
		a.Scan([]byte(c.a), false)
		b.Scan([]byte(c.b), false)
		if a.SameText(&b) != c.same {
			t.Errorf("%q and %q: same text is %v", c.a, c.b, !c.same)
		}
	}
}

package dropin

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// example is a pair of files and the options to compare them with.
type example struct {
	args []string
	a, b string
}

// generator makes examples that keep clear of numdiff's quirks.
type generator struct {
	*rand.Rand
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// numbers spells a number and one near it.
func (g generator) numbers(noise float64) (string, string) {
	x := g.NormFloat64() * math.Pow10(g.IntN(9)-4)
	if g.oneIn(3) {
		x = float64(g.IntN(41)-20) / 10 // short ones land exactly on tolerances
		y := x + float64(g.IntN(3)-1)*min(noise*100, 0.1)
		return strconv.FormatFloat(x, 'f', 1, 64), strconv.FormatFloat(y, g.pick("f", "e")[0], 3, 64)
	}
	format, digits := g.pick("e", "E", "f", "g")[0], 1+g.IntN(22)
	y := x * (1 + noise*g.NormFloat64())
	return strconv.FormatFloat(x, format, digits, 64), strconv.FormatFloat(y, format, digits, 64)
}

func (g generator) fields(noise float64, wild bool) (string, string) {
	odd := func() string {
		return g.pick("x", "X", "step", "nan", "NaN", "-inf", "1.0D+00", "1,200", "1200.", "12,34", "+.5", "5e-1", "7.0", "7", "-0", "0.0",
			"1e", "e5", "1.2.3", "--1", "2i", "0+2i", "2+0i", "2", "3-4j", "$5", "-$5.0", "-5", "x=1.0", "1.0s", "0x1p3", "1e25", "1e-9", "1,5", "1.5")
	}
	switch x, y := g.numbers(noise); {
	case wild && g.oneIn(6):
		return odd(), g.pick(odd(), y)
	case g.oneIn(5):
		word := odd()
		return word, word
	case g.oneIn(10):
		u, v := g.numbers(noise)
		return strings.Replace(x+"+"+u+"i", "+-", "-", 1), strings.Replace(y+"+"+v+"i", "+-", "-", 1)
	default:
		return x, y
	}
}

func (g generator) files(aligned bool) (a, b string) {
	noise, wild := []float64{0, 1e-13, 1e-8, 1e-4, 1e-2, 1}[g.IntN(6)], g.oneIn(2)
	for line := range g.IntN(7) {
		var x, y string
		if aligned {
			// With a label that no other line has, the best alignment is unique.
			x = strings.Repeat(fmt.Sprintf("row%c ", 'a'+line), 3)
			y = x
		}
		for range g.IntN(12) {
			u, v := g.fields(noise, wild)
			gap := g.pick(" ", " ", " ", " ", " ", "  ", "\t", ", ", " = ", "; ", " :: ")
			x, y = x+u+gap, y+v+gap
			if wild && g.oneIn(30) {
				y += g.pick(" ", "1 ", "; ", "more ")
			}
		}
		x, y = g.pick(x, strings.TrimSpace(x))+"\n", g.pick(y, strings.TrimSpace(y))+"\n"
		if wild && g.oneIn(8) {
			x, y = g.pick(x, ""), g.pick(y, "", y[:len(y)-1]+"\r\n")
		}
		a, b = a+x, b+y
	}
	if strings.Count(a, "\n") == strings.Count(b, "\n") && g.oneIn(5) && !aligned && len(a) > 1 && !strings.HasSuffix(a, "\n\n") {
		a = strings.TrimSuffix(a, "\n")
	}
	return a, b
}

func (g generator) options() (groups [][]string) {
	tolerance := func() string {
		return g.pick("0", "1e-12", "1e-7", "1E-3", ".05", "0.1", "0.5", "2") + g.pick("", "", "", "", ":2", ":2-5", ":3-", ":-4", ":2-5:3-6", ":3-6:2-5", ":2-:3-")
	}
	side := func() string { return g.pick("", "", "1:", "2:") }
	for _, o := range []struct {
		odds  int
		words []string
	}{
		{2, []string{g.pick("-a", "--abs", "--absolute-tolerance"), tolerance()}},
		{2, []string{g.pick("-r", "--rel=") + tolerance()}},
		{6, []string{g.pick("-a", "-r"), tolerance()}},
		{6, []string{g.pick("-2", "--strict", "-2I")}},
		{5, []string{"-F", g.pick("0", "1", "2")}},
		{8, []string{g.pick("-P", "-N", "-PN")}},
		{8, []string{"-I"}},
		{3, []string{"-s", side() + g.pick(` \t\r\n=,:;<>[](){}^`, ` \t\r\n:<>=,;`, `\s\n\x3b\075`, `\n .`, ` \n-`)}},
		{8, []string{"-D", side() + g.pick(`\s \t \n ::`, `\n \s ,\s \s=\s : ::`)}},
		{5, []string{"-X", side() + g.pick("1", "2", "5-6", "7-")}},
		{12, strings.Fields(g.pick("-d, -t.", "-d., -t,.", "-ed", "-ij", "-g2", "-g0", "-c$", "-c2:$", "-p_", "-d,", "-e+", "-B"))},
		{4, []string{g.pick("-V", "--verb", "-E", "-U", "-b", "-VE", "-Ub", "-q", "--silent", "--raw", "--raw", "-bE")}},
		{5, []string{g.pick("-S", "--stat")}},
		{8, strings.Fields(g.pick("-O", "-O60", "-O-75", "--overview=200", "-TO41", "-T -O-90"))},
		{40, []string{g.pick("--s", "-F3", "-a-1", "-X0", "-y", "--quiet=1", "-r1:1-2:1", "-s;", "-Ox", "extra")}},
	} {
		if g.oneIn(o.odds) {
			groups = append(groups, o.words)
		}
	}
	return groups
}

func generate(seed uint64) example {
	g := generator{rand.New(rand.NewPCG(seed, 59))}
	groups, aligned := g.options(), g.oneIn(4)
	if aligned {
		groups = append(groups, strings.Fields(g.pick("-z@", "-z@ -m", "-z 5- -H", "-Z4-", "-z@ -f", "-f80", "-Z 1:4- -Z 2:4- -f-60 -T")))
	}
	groups = append(groups, []string{"a", "b"})
	g.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	e := example{args: slices.Concat(groups...)}
	e.a, e.b = g.files(aligned)
	return e
}

package fit

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/elementary"
)

// Class is one way in which a cost may grow: n^power · log^logs n, or 2^n, or a user's function.
type Class struct {
	Name        string
	power, logs float64
	own         func(n float64) float64
	// lower names the terms that usually come with this one.
	lower []string
}

// Own is a user's class.
func Own(name string, f func(n float64) float64) Class { return Class{Name: name, own: f} }

// Standard lists the classes that are always tried, the slowest first.
func Standard() []Class {
	return []Class{
		{Name: "1"},
		{Name: "log n", logs: 1},
		{Name: "sqrt n", power: 0.5, lower: []string{"log n"}},
		{Name: "n", power: 1, lower: []string{"log n", "sqrt n"}},
		{Name: "n log n", power: 1, logs: 1, lower: []string{"n"}},
		{Name: "n log^2 n", power: 1, logs: 2, lower: []string{"n log n"}},
		{Name: "n^1.5", power: 1.5, lower: []string{"n"}},
		{Name: "n^2", power: 2, lower: []string{"n", "n log n"}},
		{Name: "n^2 log n", power: 2, logs: 1, lower: []string{"n^2"}},
		{Name: "n^3", power: 3, lower: []string{"n^2"}},
		{Name: "2^n", power: math.Inf(1)},
	}
}

func (c Class) constant() bool    { return c.own == nil && c.power == 0 && c.logs == 0 }
func (c Class) exponential() bool { return math.IsInf(c.power, 1) }

// steep reports a class that shows itself within a narrow range of sizes up to n, as 2^n and n! do.
func (c Class) steep(n float64) bool {
	const beyondPolynomials = 6
	return c.exponential() || c.own != nil && c.slope(n) > beyondPolynomials
}

// at is the class's value. Logarithms are to base 2.
func (c Class) at(n float64) float64 {
	switch {
	case c.own != nil:
		return c.own(n)
	case c.exponential():
		return exp(n * math.Ln2)
	}
	return power(n, c.power) * power(ln(n)/math.Ln2, c.logs)
}

// logAt is the logarithm of the value, which doesn't overflow.
func (c Class) logAt(n float64) float64 {
	if c.exponential() {
		return n * math.Ln2
	}
	return ln(c.at(max(n, 2)))
}

// slope is the class's log-log slope just below n.
func (c Class) slope(n float64) float64 {
	n = max(n, 4)
	return (c.logAt(n) - c.logAt(n/2)) / math.Ln2
}

// compare orders classes by growth. A user's function is known only at the sizes measured, so it is ranked at n.
func compare(a, b Class, n float64) int {
	if a.own != nil || b.own != nil {
		const slack = 1e-3 // so that 3n - 6 is no faster than n
		if gap := a.slope(n) - b.slope(n); math.Abs(gap) > slack {
			return cmp.Compare(gap, 0)
		}
		return 0
	}
	return cmp.Or(cmp.Compare(a.power, b.power), cmp.Compare(a.logs, b.logs))
}

func ln(x float64) float64  { return elementary.Log(x) }
func exp(x float64) float64 { return elementary.Exp(x) }

func power(x, p float64) float64 {
	switch p {
	case 0:
		return 1
	case 1:
		return x
	}
	return exp(p * ln(x))
}

// Parse reads a class as people write it: "n log n", "O(N^2)", "n²", "linear". Any n^P log^K n will do.
func Parse(text string) (Class, error) {
	word := strings.NewReplacer(" ", "", "**", "^", "*", "", "·", "", "(", "", ")", "", "²", "^2", "³", "^3", "√", "sqrt").Replace(strings.ToLower(text))
	word = strings.TrimPrefix(strings.TrimPrefix(word, "o"), "θ")
	word = cmp.Or(map[string]string{
		"constant": "1", "logarithmic": "logn", "linear": "n", "linearithmic": "nlogn", "quadratic": "n^2", "cubic": "n^3",
		"exponential": "2^n", "nsqrtn": "n^1.5",
	}[word], strings.Replace(word, "sqrtn", "n^0.5", 1))
	var c Class
	parts := regexp.MustCompile(`^(n(?:\^(\d?(?:\.\d+)?))?)?((?:log|lg|ln)(?:\^(\d))?n)?$`).FindStringSubmatch(word)
	switch {
	case word == "1":
	case word == "2^n":
		c.power = math.Inf(1)
	case word == "" || parts == nil || strings.HasSuffix(parts[1], "^"):
		return c, fmt.Errorf("%q is no growth class; write one such as 1, 'log n', n, 'n log n', n^2 or 2^n", text)
	default:
		c.power, c.logs = exponentOf(parts[1], parts[2]), exponentOf(parts[3], parts[4])
	}
	standard := Standard()
	if at := slices.IndexFunc(standard, func(s Class) bool { return compare(s, c, 0) == 0 }); at >= 0 {
		return standard[at], nil
	}
	c.Name = strings.TrimSpace(factor("n", c.power, "") + " " + factor("log", c.logs, " n"))
	return c, nil
}

func exponentOf(whole, exponent string) float64 {
	if whole == "" {
		return 0
	}
	value, _ := strconv.ParseFloat(cmp.Or(exponent, "1"), 64) // the pattern took only digits
	return value
}

func factor(base string, exponent float64, after string) string {
	switch exponent {
	case 0:
		return ""
	case 1:
		return base + after
	}
	return fmt.Sprintf("%s^%g%s", base, exponent, after)
}

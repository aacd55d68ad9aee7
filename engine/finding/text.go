package finding

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible makes users' text safe to show on one line. Control characters,
// invisible formatting characters and invalid UTF-8 become escapes such as
// \x1b, and a tab becomes a space. Applying it twice changes nothing more.
func Visible(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || hidden(r) }) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\t':
			out.WriteByte(' ')
		case size == 1 && (r == utf8.RuneError || hidden(r)):
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case hidden(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	// XML forbids U+FFFE and U+FFFF.
	return r == 0xfffe || r == 0xffff || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint32 | ~uint64
}

// Count formats n with thousands separators: 48,000.
func Count[N integer](n N) string {
	digits := strconv.FormatUint(uint64(n), 10)
	if n < 0 {
		digits = strconv.FormatUint(-uint64(n), 10)
	}
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n < 0 {
		return "-" + digits
	}
	return digits
}

// Plural counts a regular noun: "1 line", "1,200 lines".
func Plural[N integer](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// Short formats a measurement to at most the given significant digits, in the
// briefest usual form: 0.25, 7349, 1.5e-8. It is for errors and statistics,
// never for two values that the reader must tell apart.
func Short(x float64, digits int) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Sprint(x)
	}
	text := strconv.FormatFloat(x, 'e', digits-1, 64)
	mantissa, power, _ := strings.Cut(text, "e")
	exponent, _ := strconv.Atoi(power) // FormatFloat wrote it
	if exponent >= -3 && exponent < 6 {
		rounded, _ := strconv.ParseFloat(text, 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	return mantissa + "e" + strconv.Itoa(exponent)
}

// CommandLine is the request's command, quoted for a POSIX shell.
func (r Request) CommandLine() string {
	words := make([]string, len(r.Command))
	for i, word := range r.Command {
		words[i] = ShellQuote(word)
	}
	return strings.Join(words, " ")
}

// ShellQuote returns word in a form that a POSIX shell reads back as that one word.
func ShellQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

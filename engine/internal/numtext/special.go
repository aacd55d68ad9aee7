package numtext

import (
	"bytes"
	"math"
	"strconv"
)

// readSpecial reads a NaN, an infinity or a hexadecimal float at start into n.
func readSpecial(text []byte, start int, n *Number) bool {
	negative, i := signAt(text, start)
	*n = Number{Start: int32(start), Negative: negative}
	var end int
	switch c := at(text, i); {
	case c == '0' && lower(at(text, i+1)) == 'x':
		end = n.readHex(text, i)
	case hasPrefixAt(text, i, "1.#"):
		end = n.readOldMSVC(text, i)
	case hasPrefixAt(text, i, infinitySign):
		n.Kind, end = Inf, i+len(infinitySign)
	case c == '.' && !isWordAt(text, start-1): // YAML's .nan and .inf
		end = n.readName(text, i+1)
	case isLetter(c):
		end = n.readName(text, i)
	}
	n.End = int32(end)
	return end > 0
}

// readName returns the end of a spelled-out NaN or infinity at i, or 0.
func (n *Number) readName(text []byte, i int) int {
	if c := lower(at(text, i)); c != 'n' && c != 'i' && c != 'q' && c != 's' {
		return 0
	}
	end := skipWord(text, i)
	if c := at(text, end-1); c == 'i' || c == 'j' { // the imaginary unit, as in nan+nanj
		end--
	}
	switch word := text[i:end]; {
	case isAnyOf(word, "nan", "nanq", "nans", "qnan", "snan", "nan16", "nan32") && string(word) != "NaNs":
		n.Kind, end = NaN, skipPayload(text, end)
	case isAnyOf(word, "inf", "infinity", "inf16", "inf32"):
		n.Kind = Inf
	default:
		return 0
	}
	// "inf-norm" and "nan.txt" are names; "nan-nan" is two columns run together.
	if c := at(text, end); (c == '-' || c == '.') && isLetter(at(text, end+1)) {
		if c == '.' || !isAnyOf(text[end+1:min(end+4, len(text))], "nan", "inf") {
			return 0
		}
	}
	return end
}

// skipPayload skips the "(ind)" or "(0x8000)" that C lets follow a NaN.
func skipPayload(text []byte, i int) int {
	if at(text, i) == '(' {
		if end := skipWord(text, i+1); at(text, end) == ')' {
			return end + 1
		}
	}
	return i
}

// readOldMSVC reads 1.#QNAN, 1.#IND00, 1.#INF00e+000 and the like. That runtime
// rounds these as if they were digits, which gives 1.#J, 1.#IO and 1.#R.
func (n *Number) readOldMSVC(text []byte, i int) int {
	first := i + len("1.#")
	end := skipWhile(text, first, func(c byte) bool { return 'A' <= c && c <= 'Z' })
	name := text[first:end]
	if isSign(at(text, end)) {
		name = bytes.TrimSuffix(name, []byte("E"))
	}
	switch string(name) {
	case "QNAN", "SNAN", "IND", "QNB", "QO", "R":
		n.Kind = NaN
	case "INF":
		n.Kind = Inf
	case "J", "IO":
		// With a minus these may be -1.#IND as well as -1.#INF, so they stay text.
		if n.Negative {
			return 0
		}
		n.Kind = Inf
	default:
		return 0
	}
	_, end, _ = readExponent(text, skipWhile(text, first+len(name), isDigit), false)
	return end
}

// readHex returns the end of a hexadecimal float at i, or 0. It needs the p:
// without one, 0x7ffe is an address or a bit pattern, and no tolerance applies.
func (n *Number) readHex(text []byte, i int) int {
	const maxHexExponentDigits = 5
	end := skipWhile(text, i+2, isHex)
	if at(text, end) == '.' {
		end = skipWhile(text, end+1, isHex)
	}
	if lower(at(text, end)) != 'p' {
		return 0
	}
	first := end + 1
	if isSign(at(text, first)) {
		first++
	}
	end = skipWhile(text, first, isDigit)
	if end-first > maxHexExponentDigits || end-i > maxLength {
		return 0
	}
	x, err := strconv.ParseFloat(string(text[i:end]), 64)
	if err != nil && !math.IsInf(x, 0) {
		return 0
	}
	n.Kind, n.Digits = Hex, math.Float64bits(x)
	return end
}

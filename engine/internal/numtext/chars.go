package numtext

import "bytes"

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return lower(c)-'a' < 26 }
func isSign(c byte) bool   { return c == '+' || c == '-' }
func isHex(c byte) bool    { return isDigit(c) || lower(c)-'a' < 6 }
func lower(c byte) byte    { return c | 0x20 }

// isSpace takes in CR, so that CRLF needs no undoing, and the Ctrl-Z that ends DOS files.
func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' || c == 0x1a }

// at is text[i], or a newline beyond either end.
func at(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return '\n'
}

const (
	unicodeMinus = "−"
	infinitySign = "∞"
)

// wideSpaces are the spaces that word processors and spreadsheets write, and a
// byte-order mark left inside a file by joining two.
var wideSpaces = [...]string{"\u00a0", "\u2009", "\u202f", "\u3000", "\ufeff"}

// wideSymbols stand next to numbers without being part of a word.
var wideSymbols = [...]string{unicodeMinus, infinitySign, "±", "×", "≈", "≤", "≥", "→", "│", "║", "┃", "“", "”", "€", "£", "–", "—", "…"}

func hasPrefixAt(text []byte, i int, prefix string) bool {
	return len(text)-i >= len(prefix) && string(text[i:i+len(prefix)]) == prefix
}

func widthAmong(text []byte, i int, choices []string) int {
	for _, choice := range choices {
		if hasPrefixAt(text, i, choice) {
			return len(choice)
		}
	}
	return 0
}

// spaceWidth is the length of the space character at i, or 0.
func spaceWidth(text []byte, i int) int {
	switch c := text[i]; {
	case isSpace(c):
		return 1
	case c < 0x80:
		return 0
	}
	return widthAmong(text, i, wideSpaces[:])
}

// isWordAt reports whether the byte at i can be part of a word. Bytes beyond
// ASCII are, as in µs or Å, whatever the encoding.
func isWordAt(text []byte, i int) bool {
	c := at(text, i)
	if c < 0x80 {
		return isLetter(c) || isDigit(c) || c == '_'
	}
	return widthAmong(text, i, wideSpaces[:]) == 0 && widthAmong(text, i, wideSymbols[:]) == 0
}

func skipWord(text []byte, i int) int {
	for isWordAt(text, i) {
		i++
	}
	return i
}

func skipWhile(text []byte, i int, is func(byte) bool) int {
	for i < len(text) && is(text[i]) {
		i++
	}
	return i
}

// signAt reads an optional sign at i and returns where the rest starts.
func signAt(text []byte, i int) (negative bool, next int) {
	switch c := at(text, i); {
	case isSign(c):
		return c == '-', i + 1
	case c == unicodeMinus[0] && hasPrefixAt(text, i, unicodeMinus):
		return true, i + len(unicodeMinus)
	}
	return false, i
}

// isAnyOf reports whether word is one of the lower-case choices, in any case.
func isAnyOf(word []byte, choices ...string) bool {
	for _, choice := range choices {
		if len(choice) == len(word) && lower(word[0]) == choice[0] && bytes.EqualFold(word, []byte(choice)) {
			return true
		}
	}
	return false
}

package numtext

import "bytes"

// This file tells names from numbers. Digits in an identifier, a version, a
// date or a hash are text, so that no tolerance can excuse a change in them.

// nameEnd is the end of the name that starts at i. It runs on through joining
// characters, as in x86-64, v1.2.3 and 2024-01-15.
func nameEnd(text []byte, i int) int {
	for {
		i = skipWord(text, i)
		c := at(text, i)
		if c != '.' && c != '-' || !isWordAt(text, i+1) || c == '-' && isMeasurementAt(text, i) {
			return i
		}
		i++
	}
}

// isMeasurementAt tells "Enth-1.6E+17", where a negative value has filled its
// field, from "gcc-12.2".
func isMeasurementAt(text []byte, i int) bool {
	var n Number
	if !readDecimal(text, i, false, &n) || continuesName(text, int(n.End)) {
		return false
	}
	_, fraction, pointed := bytes.Cut(n.Text(text), []byte("."))
	return pointed && len(fraction) >= 3
}

// continuesName reports a dot that leads on to more of a name, as in 1.10.2 or 1.5.log.
func continuesName(text []byte, i int) bool { return at(text, i) == '.' && isWordAt(text, i+1) }

// disguisedEnd is the end of the name that n is only the start of, or 0 where n
// is a number, perhaps with a unit.
func disguisedEnd(text []byte, n *Number) int {
	_, first := signAt(text, int(n.Start))
	end := int(n.End)
	switch {
	case continuesName(text, end), isWordAt(text, end) && !isUnitOf(text, n):
		return nameEnd(text, end)
	case !n.Integer || text[end-1] == '.':
		return 0
	case at(text, end) == '-' && isHyphenated(text, first, end):
		return nameEnd(text, end)
	case at(text, end) == '/':
		return slashedDateEnd(text, end)
	case at(text, end) == ':':
		return clockEnd(text, first)
	}
	return 0
}

// isUnitOf reports whether the word attached to n is its unit.
func isUnitOf(text []byte, n *Number) bool {
	end := skipWord(text, int(n.End))
	suffix := text[n.End:end]
	digit := bytes.IndexFunc(suffix, func(r rune) bool { return '0' <= r && r <= '9' })
	switch {
	case n.Integer && text[n.End-1] == '.':
		return suffix[0] == '_' || isAnyOf(suffix, "i", "j", "f") // 1._dp and 2.j, and not 1.txt
	case n.Integer && n.End-n.Start == 1 && isAnyOf(suffix, "d"): // 3D
		return false
	case n.Integer:
		return digit < 0 && suffix[0] != '_' && !looksLikeHash(text[n.Start:end]) && !continuesName(text, end)
	case digit < 0 || suffix[0] == '_':
		return true
	}
	// A power, as in 1.5m2, and not a pre-release, as in 1.2rc2.
	return digit > 0 && digit == len(suffix)-1 && suffix[digit] > '1' && suffix[digit] < '5' &&
		!isAnyOf(suffix[:digit], "a", "b", "rc", "alpha", "beta", "dev", "pre", "p")
}

// isHyphenated reports whether the hyphen after an integer joins it to a date,
// a UUID or a word. Otherwise, as in 10-20, it is the sign of the next number.
func isHyphenated(text []byte, first, hyphen int) bool {
	const uuidDigits = 8
	var n Number
	if readSpecial(text, hyphen, &n) {
		return false
	}
	end := skipWhile(text, hyphen+1, isDigit)
	switch {
	case end > hyphen+1 && lower(at(text, end)) == 'e' && isSign(at(text, end+1)) && hyphen-first != uuidDigits:
		return false // 1-1e-17j
	case end == hyphen+1:
		return isWordAt(text, end)
	case at(text, end) == '.':
		return false
	case text[hyphen+1] == '0' && end > hyphen+2: // 2024-01
		return true
	}
	end = skipWhile(text, end, isHex)
	return at(text, end) == '-' && isHex(at(text, end+1))
}

// slashedDateEnd is the end of 15/01/2024, given its first slash, or 0. A
// fraction such as 3/10 is two numbers.
func slashedDateEnd(text []byte, slash int) int {
	second := skipWhile(text, slash+1, isDigit)
	if length := second - slash - 1; length < 1 || length > 2 || at(text, second) != '/' {
		return 0
	}
	if end := skipWhile(text, second+1, isDigit); end > second+1 && at(text, end) != '.' {
		return end
	}
	return 0
}

// clockEnd is the end of 12:34:56.789+01:00 at i, or 0.
func clockEnd(text []byte, i int) int {
	end := skipWhile(text, i, isDigit)
	if end == i || end > i+2 || !isSixtiethAt(text, end) || !isSixtiethAt(text, end+3) {
		return 0
	}
	return clockTailEnd(text, end)
}

// isSixtiethAt reports a colon and exactly two digits.
func isSixtiethAt(text []byte, i int) bool {
	return at(text, i) == ':' && skipWhile(text, i+1, isDigit) == i+3
}

// clockTailEnd skips the minutes, seconds and zone from the colon at i.
func clockTailEnd(text []byte, i int) int {
	for isSixtiethAt(text, i) || at(text, i) == '+' && isDigit(at(text, i+1)) {
		i = nameEnd(text, i+1)
	}
	return i
}

// timestampEnd carries a name such as 2024-01-15T12 on through its time of day.
func timestampEnd(text []byte, end int) int {
	if at(text, end-3) == 'T' && isDigit(at(text, end-1)) && isDigit(at(text, end-4)) {
		return clockTailEnd(text, end)
	}
	return end
}

func isMonth(word []byte) bool {
	if len(word) < 3 || word[0] < 'A' || word[0] > 'S' {
		return false
	}
	return isAnyOf(word, "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
		"january", "february", "march", "april", "june", "july", "august", "september", "october", "november", "december")
}

// spelledDateEnd skips the day, time, zone and year that follow a month's name.
func spelledDateEnd(text []byte, end int) int {
	const longestZone = 5
	var seenDay, seenClock bool
	for next := end; ; {
		i := skipWhile(text, next, func(c byte) bool { return c == ' ' || c == ',' })
		next = skipWord(text, i)
		digits := skipWhile(text, i, isDigit) - i
		whole := digits == next-i && !continuesName(text, next)
		switch {
		case clockEnd(text, i) > 0:
			next, seenClock = clockEnd(text, i), true
			end = next
		case whole && digits == 4:
			return next
		case whole && !seenDay && (digits == 1 || digits == 2):
			end, seenDay = next, true
		case seenClock && digits == 0 && next > i && next-i <= longestZone:
			seenClock = false
		default:
			return end
		}
	}
}

// labelledNameEnd skips the value after a word such as "version" or "commit",
// which is a name even where it could be a number, as 1.10 could.
func labelledNameEnd(text []byte, start, end int) int {
	if end-start < 3 || !isAnyOf(text[start:end], "version", "revision", "commit", "hash", "sha", "sha1", "sha256", "md5") {
		return end
	}
	i := skipWhile(text, end, func(c byte) bool { return isSpace(c) || c == ':' || c == '=' || c == '"' })
	if !isDigit(at(text, i)) {
		return end
	}
	return nameEnd(text, i)
}

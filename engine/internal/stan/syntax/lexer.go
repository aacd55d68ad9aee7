package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	word
	number
	quoted
	symbol
)

type token struct {
	kind tokenKind
	text string
	at   ir.Position
}

func (t token) String() string {
	if t.kind == endOfFile {
		return "the end of the file"
	}
	return Quote(t.text)
}

// Quote quotes the start of a user's text, for a message.
func Quote(text string) string {
	const most = 40
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strconv.Quote(text)
}

// symbols has the longer before those that they start with.
var symbols = [...]string{
	"%/%", ".*=", "./=", ".*", "./", ".^", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&", "||",
	"+", "-", "*", "/", "%", `\`, "^", "'", "!", "<", ">", "=", "~", "?", ":", ";", ",", "|", "(", ")", "[", "]", "{", "}",
}

type lexer struct {
	file, rest string
	at         ir.Position
}

func (l *lexer) take(n int) string {
	text := l.rest[:n]
	for _, r := range text {
		if l.at.Column++; r == '\n' {
			l.at = ir.Position{Line: l.at.Line + 1, Column: 1}
		}
	}
	l.rest = l.rest[n:]
	return text
}

func (l *lexer) skipSpace() {
	for {
		l.take(len(l.rest) - len(strings.TrimLeft(l.rest, " \t\r\n\f")))
		switch {
		case strings.HasPrefix(l.rest, "//"):
			end := strings.IndexAny(l.rest, "\r\n")
			if end < 0 {
				end = len(l.rest)
			}
			l.take(end)
		case strings.HasPrefix(l.rest, "/*"):
			end := strings.Index(l.rest[2:], "*/")
			if end < 0 {
				Fail(l.file, l.at, "this comment has no closing */")
			}
			l.take(end + 4)
		default:
			return
		}
	}
}

func (l *lexer) scan() token {
	l.skipSpace()
	at := l.at
	kind, length := l.measure()
	return token{kind, l.take(length), at}
}

// measure finds the kind and length of the next token.
func (l *lexer) measure() (tokenKind, int) {
	switch text := l.rest; {
	case text == "":
		return endOfFile, 0
	case isLetter(text[0]):
		return word, span(text, 0, func(c byte) bool { return isLetter(c) || inNumber(c) })
	case isDigit(text[0]), len(text) > 1 && text[0] == '.' && isDigit(text[1]):
		return number, numberLength(text)
	case text[0] == '"':
		end := 1 + strings.IndexAny(text[1:], "\"\n")
		if end == 0 || text[end] != '"' {
			Fail(l.file, l.at, "this string has no closing quote")
		}
		return quoted, end + 1
	case strings.HasPrefix(text, "#include"):
		Fail(l.file, l.at, "#include is not supported; paste the file's text here")
	case text[0] == '#':
		Fail(l.file, l.at, "comments with # are no longer Stan; use //")
	}
	for _, s := range symbols {
		if strings.HasPrefix(l.rest, s) {
			return symbol, len(s)
		}
	}
	_, size := utf8.DecodeRuneInString(l.rest)
	Fail(l.file, l.at, "unexpected character %q", l.rest[:size])
	return endOfFile, 0
}

func numberLength(text string) int {
	end := span(text, 0, inNumber)
	if strings.HasPrefix(text[end:], ".") {
		end = span(text, end+1, inNumber)
	}
	if end+1 < len(text) && text[end]|' ' == 'e' {
		digits := end + 1
		if text[digits] == '+' || text[digits] == '-' {
			digits++
		}
		if last := span(text, digits, isDigit); last > digits {
			end = last
		}
	}
	if strings.HasPrefix(text[end:], "i") {
		end++
	}
	return end
}

func span(text string, from int, in func(byte) bool) int {
	for from < len(text) && in(text[from]) {
		from++
	}
	return from
}

func isLetter(c byte) bool { return 'a' <= c|' ' && c|' ' <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func inNumber(c byte) bool { return isDigit(c) || c == '_' }

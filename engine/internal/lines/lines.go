// Package lines cuts a stream of text into whole lines, in bulk and without
// copying more than it must.
package lines

import "bytes"

var newline = []byte{'\n'}

// Cut splits off the first line of text, with its newline if it has one.
func Cut(text []byte) (line, rest []byte) {
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1], text[i+1:]
	}
	return text, nil
}

// Count is the number of newlines in text.
func Count(text []byte) int { return bytes.Count(text, newline) }

// Whole is text without a last line that lacks its newline.
func Whole(text []byte) []byte { return text[:bytes.LastIndexByte(text, '\n')+1] }

// Split splits text after its first n lines.
func Split(text []byte, n int) (head, rest []byte) {
	const stride = 2048
	rest = text
	for n > 8 && len(rest) > stride {
		count := Count(rest[:stride])
		if count >= n {
			break
		}
		n, rest = n-count, rest[stride:]
	}
	for ; n > 0 && len(rest) > 0; n-- {
		_, rest = Cut(rest)
	}
	return text[:len(text)-len(rest)], rest
}

// DropLast is text, which ends in a newline, without its last n lines.
func DropLast(text []byte, n int) []byte {
	for ; n > 0; n-- {
		text = Whole(text[:len(text)-1])
	}
	return text
}

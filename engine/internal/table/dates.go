package table

import (
	"math"
	"strings"
	"time"
)

// dateOf reads a date that starts with its year, with or without a time, as seconds since 1970. With no zone it is UTC.
func dateOf(text []byte) (seconds float64, ok bool) {
	if len(text) < len(time.DateOnly) || !isDigit(text[0]) || text[4] != '-' && text[4] != '/' {
		return 0, false
	}
	date := strings.ReplaceAll(string(text[:len(time.DateOnly)]), "/", "-")
	if len(text) > len(date) {
		date += "T" + string(text[len(date)+1:]) // which may have been a space, or WRF's underscore
	}
	for _, layout := range []string{"2006-01-02T15:04:05", time.RFC3339, time.DateOnly, "2006-01-02T15:04"} {
		if t, err := time.Parse(layout, date); err == nil {
			return float64(t.Unix()) + float64(t.Nanosecond())/1e9, true
		}
	}
	return 0, false
}

// DateText writes the value of a column of dates.
func DateText(seconds float64) string {
	whole, part := math.Modf(seconds)
	t := time.Unix(int64(whole), int64(part*1e9)).UTC().Round(time.Microsecond)
	return strings.TrimSuffix(t.Format("2006-01-02 15:04:05.999999"), " 00:00:00")
}

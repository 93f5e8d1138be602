package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseTime reads a time as other programs and people store it: RFC 3339, the
// same with no zone (taken as UTC), a date, or seconds since 1970.
func ParseTime(s string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if parsed, err := time.Parse(layout, s); err == nil {
			return parsed.UTC(), nil
		}
	}
	const year5000 = 1e11
	if seconds, err := strconv.ParseFloat(s, 64); err == nil && seconds > 0 && seconds < year5000 {
		return time.Unix(int64(seconds), 0).UTC(), nil
	}
	return time.Time{}, fmt.Errorf("%q is not a time", s)
}

// ParseAge gives the time that lies some days or hours before now, or a date as
// it is. A bare number could be either, and is refused.
func ParseAge(s string, now time.Time) (time.Time, error) {
	for suffix, unit := range map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour} {
		if number, found := strings.CutSuffix(s, suffix); found {
			if count, err := strconv.ParseUint(number, 10, 16); err == nil {
				return now.Add(-time.Duration(count) * unit), nil
			}
		}
	}
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		return time.Time{}, fmt.Errorf("%q has no unit", s)
	}
	return ParseTime(s)
}

// Minute prints a time as replies show it, in the local zone.
func Minute(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

package architecture

import (
	"bytes"
	"regexp"
	"sync"
)

// match is a place where a pattern with named groups fits a text.
type match struct {
	pattern *regexp.Regexp
	text    []byte
	at      []int
}

// span is where a group lies. One that the match lacks is empty.
func (m match) span(name string) (start, end int) {
	if index := m.pattern.SubexpIndex(name); index >= 0 && m.at[2*index] >= 0 {
		return m.at[2*index], m.at[2*index+1]
	}
	return 0, 0
}

func (m match) group(name string) string {
	start, end := m.span(name)
	return string(m.text[start:end])
}

var nextListed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^.\s*,\s*` + anyRoute) })

// patterns gives the route that was matched, with the others if it is the first of a list.
func (m match) patterns() []string {
	patterns := []string{m.group("route")}
	start, end := m.span("route")
	if before := bytes.TrimRight(m.text[:max(start-1, 0)], " "); !bytes.HasSuffix(before, []byte("[")) && !bytes.HasSuffix(before, []byte("{")) {
		return patterns
	}
	for {
		next := nextListed().FindSubmatchIndex(m.text[end:])
		if next == nil {
			return patterns
		}
		patterns, end = append(patterns, string(m.text[end+next[2]:end+next[3]])), end+next[3]
	}
}

package filter

import (
	"bytes"
	"regexp"
	"sync"

	"pith/internal/base/pattern"
)

// expression is a rule's regular expression. It is prepared on first use.
type expression struct {
	*search
}

type search struct {
	source string
	once   sync.Once
	// phrase stands in for matcher and groups, if the expression is that simple.
	phrase     *phrase
	deadStarts [256]bool
	// Rules are shared by all calls, and a matcher changes as it runs.
	mutex   sync.Mutex
	matcher *pattern.Matcher
	// The matcher cannot capture, so groups runs on the lines that it accepts.
	groups func() *regexp.Regexp
}

func newExpression(source string) expression { return expression{&search{source: source}} }

func (s *search) prepare() {
	s.phrase, s.matcher = asPhrase(s.source), pattern.MustCompileGo(s.source).NewMatcher()
	s.deadStarts = s.matcher.DeadStarts()
	s.groups = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(s.source) })
}

// UnmarshalText reads an expression from a rule's file.
func (e *expression) UnmarshalText(source []byte) error {
	*e = newExpression(string(source))
	return nil
}

func (s *search) accepts(text []byte) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.matcher.Match(text)
}

// patterns match when any of them does.
type patterns []expression

func anyOf(sources ...string) (all patterns) {
	for _, source := range sources {
		all = append(all, newExpression(source))
	}
	return all
}

// match and capture are small enough to be inlined, since most lists are empty.
func (all patterns) match(text []byte) bool {
	return len(all) > 0 && all.find(text, nil)
}

// capture returns the groups of the first pattern that matches, joined by blanks.
// They may be a part of text.
func (all patterns) capture(text []byte) (groups []byte, found bool) {
	found = len(all) > 0 && all.find(text, &groups)
	return groups, found
}

func (all patterns) find(text []byte, captured *[]byte) bool {
	for _, e := range all {
		switch e.once.Do(e.prepare); {
		case len(text) > 0 && e.deadStarts[text[0]]:
		case e.phrase != nil:
			if word, found := e.phrase.find(text); found {
				if captured != nil {
					*captured = word
				}
				return true
			}
		case e.accepts(text):
			if captured != nil {
				*captured = bytes.Join(e.groups().FindSubmatch(text)[1:], []byte(" "))
			}
			return true
		}
	}
	return false
}

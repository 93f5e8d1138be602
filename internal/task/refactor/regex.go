package refactor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pith/internal/base/parallel"
	"pith/internal/base/pattern"
	"pith/internal/base/source"
	"pith/internal/find/codepattern"
)

// mostRegexMatches is how many places of one file a regex may replace.
const mostRegexMatches = 100_000

// substitution is a regex with its replacement, in the form of regexp.Expand.
type substitution struct {
	*regexp.Regexp
	template string
	// spansLines is set for an expression that names a line break. Any other works line by line, as in sed.
	spansLines bool
}

var (
	reference   = regexp.MustCompile(`\\\$|\$(?:\d+|\{\w+\}|[A-Za-z_]\w*)?`)
	namesBreak  = regexp.MustCompile(`\n|\\n|\(\?[a-zA-Z]*s|\[\\s\\S\]`)
	sedBackward = regexp.MustCompile(`(?:^|[^\\])\\[1-9]`)
)

func newSubstitution(expression, replacement string) (s substitution, err error) {
	if _, err := pattern.Compile(expression); err != nil {
		return s, fmt.Errorf("the regex is not valid: %w", err)
	}
	if s.Regexp, err = regexp.Compile("(?m)" + pattern.Translate(expression)); err != nil {
		return s, fmt.Errorf("the regex is not valid: %w", err)
	}
	s.spansLines = namesBreak.MatchString(expression)
	refers := false
	s.template = reference.ReplaceAllStringFunc(replacement, func(found string) string {
		name := strings.Trim(found, `\${}`)
		number, notNumber := strconv.Atoi(name)
		switch {
		case notNumber == nil && number > s.NumSubexp():
			err = fmt.Errorf(`the replacement has %s, but the regex has no such group; write \$ for a dollar sign`, found)
		case notNumber == nil, name != "" && s.SubexpIndex(name) >= 0:
			refers = true
			return "${" + name + "}"
		}
		return "$" + strings.TrimPrefix(found, `\`)
	})
	if err == nil && !refers && s.NumSubexp() > 0 && sedBackward.MatchString(replacement) {
		err = errors.New(`a group is written $1 in the replacement, and not \1`)
	}
	return s, err
}

// changesIn reads CRLF as a line break, and leaves the file's endings where they are.
func (s substitution) changesIn(content []byte) (changes []codepattern.Change) {
	plain, returns := content, []int(nil)
	if bytes.Contains(content, []byte("\r\n")) {
		plain = make([]byte, 0, len(content))
		for line := range bytes.Lines(content) {
			if body, isCRLF := bytes.CutSuffix(line, []byte("\r\n")); isCRLF {
				returns, line = append(returns, len(plain)+len(body)), append(body[:len(body):len(body)], '\n')
			}
			plain = append(plain, line...)
		}
	}
	original := func(offset int) int {
		passed, _ := slices.BinarySearch(returns, offset)
		return offset + passed
	}
	search := func(start int, part []byte) {
		for _, match := range s.FindAllSubmatchIndex(part, mostRegexMatches+1-len(changes)) {
			changes = append(changes, codepattern.Change{Start: original(start + match[0]), End: original(start + match[1]), Text: string(s.Expand(nil, []byte(s.template), part, match))})
		}
	}
	if s.spansLines {
		search(0, plain)
		return changes
	}
	start := 0
	for line := range bytes.Lines(plain) {
		search(start, bytes.TrimSuffix(line, []byte("\n")))
		start += len(line)
	}
	return changes
}

func byRegex(ctx context.Context, view *source.View, r Rewrite) (found []rewritten, passed codepattern.PassedOver, err error) {
	s, err := newSubstitution(r.Regex, r.New)
	if err != nil {
		return nil, passed, err
	}
	paths, passed := codepattern.InScope(view, r.Scope)
	files, failures, unfiltered := make([]rewritten, len(paths)), make([]error, len(paths)), view.Unfiltered()
	start, _ := s.LiteralPrefix()
	err = parallel.Each(ctx, len(paths), func(i int) error {
		var content []byte
		if content, failures[i] = unfiltered.Text(paths[i]); failures[i] != nil || !s.spansLines && !bytes.Contains(content, []byte(start)) {
			return nil //nolint:nilerr // a file that cannot be read is named in the reply
		}
		if changes := s.changesIn(content); len(changes) > mostRegexMatches {
			return fmt.Errorf("the regex matches more than %d times in one file, which is the limit", mostRegexMatches)
		} else if len(changes) > 0 {
			files[i] = rewritten{paths[i], content, changes, len(changes)}
		}
		return nil
	})
	for i, file := range files {
		switch {
		case failures[i] == nil && file.matches == 0:
		case view.Readable(paths[i]) != nil:
			passed.Hidden++
		case failures[i] != nil:
			passed.Add("unreadable", paths[i])
		default:
			found = append(found, file)
		}
	}
	return found, passed, err
}

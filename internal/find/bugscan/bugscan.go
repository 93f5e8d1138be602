// Package bugscan points at suspicious patterns in source. It goes by syntax,
// with comments and strings told from code: it never follows types or data, and
// prefers missing a bug to crying wolf. It never repeats a secret that it finds.
package bugscan

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/secret"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/text"
	"pith/internal/base/words"
)

// Finding is one suspicious line.
type Finding struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	Symbol string `json:"symbol,omitempty"` // the one that holds the line
	Code   string `json:"code,omitempty"`
}

// rule is one pattern. It has either a pattern or a find.
type rule struct {
	name, reason string
	languages    string // with single spaces between; none means all
	// pattern is matched against code whose comments and strings are blanked. If it
	// has a group, the finding is there.
	pattern string
	// needs lists fragments, one of which every match holds: looking for those is much quicker.
	needs string
	// unless excuses a match, given its offsets and those of its groups.
	unless func(f *file, match []int) bool
	find   func(f *file) (offsets []int)
	// fineInTests marks what is usual in tests and examples.
	fineInTests bool
}

// file is a document in the forms that rules read.
type file struct {
	*source.Document
	regions lex.Regions
	code    []byte // with comments and strings blanked
}

// Scan gives a document's findings, by line.
func Scan(document *source.Document) []Finding {
	language := document.Outline.Language
	f := &file{Document: document, regions: syntax.Regions(language, document.Text)}
	f.code = f.regions.Mask(f.Text)
	var findings []Finding
	for _, r := range rules {
		if r.languages != "" && !words.Among(language, r.languages) {
			continue
		}
		judged := map[int]bool{} // a minified line has thousands of matches
		for _, offset := range r.offsets(f) {
			line := f.Lines.At(offset)
			if !judged[line] && !f.isWaived(line) && (!r.fineInTests || !f.isTest(line)) {
				findings = append(findings, f.finding(r, line))
			}
			judged[line] = true
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Rule, b.Rule)) })
	findings = slices.CompactFunc(findings, func(a, b Finding) bool { return a.Line == b.Line && a.Rule == b.Rule })
	return withoutSecrets(findings)
}

func (r rule) offsets(f *file) (offsets []int) {
	if r.find != nil {
		return r.find(f)
	}
	if r.needs != "" && !slices.ContainsFunc(strings.Fields(r.needs), func(fragment string) bool { return bytes.Contains(f.code, []byte(fragment)) }) {
		return nil
	}
	for _, match := range compiled(r.pattern).FindAllSubmatchIndex(f.code, -1) {
		if r.unless == nil || !r.unless(f, match) {
			offsets = append(offsets, match[min(2, len(match)-2)])
		}
	}
	return offsets
}

// Patterns are compiled on first use, as most are for other languages. They are constants, so this is bounded.
var patterns sync.Map

func compiled(pattern string) *regexp.Regexp {
	known, found := patterns.Load(pattern)
	if !found {
		known, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return known.(*regexp.Regexp)
}

func (f *file) finding(r rule, line int) Finding {
	const maxCodeBytes = 100
	code := text.Shorten(string(bytes.TrimSpace(f.Lines.Line(line))), 10*maxCodeBytes)
	found := Finding{Path: f.Path, Line: line, Rule: r.name, Reason: r.reason, Code: text.Shorten(secret.Mask(code), maxCodeBytes)}
	if symbol := f.Outline.Enclosing(line); symbol != nil {
		found.Symbol = symbol.Qualified
	}
	return found
}

// withoutSecrets drops the code of every finding on a line that holds a secret.
func withoutSecrets(findings []Finding) []Finding {
	lines := map[int]bool{}
	for _, found := range findings {
		lines[found.Line] = lines[found.Line] || found.Rule == secretRule
	}
	for i := range findings {
		if lines[findings[i].Line] {
			findings[i].Code = ""
		}
	}
	return findings
}

// isWaived says that the author has told a linter to pass over a line.
func (f *file) isWaived(line int) bool {
	return compiled(`(?i)(?:#|//|/\*) ?(?:noqa|nosec|nolint|nosemgrep|nosonar|eslint-disable|pylint: ?disable|rubocop:disable|pragma: allowlist)`).Match(f.Lines.Line(line)) ||
		line > 1 && bytes.Contains(f.Lines.Line(line-1), []byte("eslint-disable-next-line"))
}

// isTest also knows the tests that Rust keeps beside the code.
func (f *file) isTest(line int) bool {
	if source.RoleOf(f.Path)&(source.Test|source.Example) != 0 {
		return true
	}
	if f.Outline.Language != "rust" {
		return false
	}
	return slices.ContainsFunc(f.Outline.Symbols, func(symbol syntax.Symbol) bool {
		return symbol.Start <= line && line <= symbol.End && compiled(`#\[(?:cfg\(.*)?(?:\w+::)?(?:test|bench)\b`).Match(f.code[symbol.StartByte:f.Lines.Offset(symbol.Line+1)])
	})
}

// isExplained excuses an empty block that holds a comment.
func isExplained(f *file, match []int) bool {
	inside := f.Text[match[0]+bytes.LastIndexByte(f.code[match[0]:match[1]], '{')+1 : match[1]]
	return len(bytes.Trim(inside, " \t\r\n})")) > 0 && !compiled(`TODO|FIXME`).Match(inside)
}

// matches excuses a match whose own text fits a pattern.
func matches(pattern string) func(*file, []int) bool {
	return func(f *file, match []int) bool { return compiled(pattern).Match(f.Text[match[0]:match[1]]) }
}

// isDeclared excuses a name that the file itself gives to a function.
func isDeclared(f *file, match []int) bool {
	return len(f.Outline.Find(string(f.code[match[2]:match[3]]))) > 0
}

// Package issue reads what a person pastes (a bug report, a stack trace, a log
// or a failing test) into its parts. It never looks at the project, so it does
// not know which frames or paths are the project's own.
package issue

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Part is a kind of text in an issue.
type Part uint8

// The parts. Parts is their number.
const (
	Title  Part = iota
	Prose       // sentences
	Inline      // code between backticks, inside a sentence
	Code
	Error // a line that reports an error
	Log   // any other output
	Parts
)

// Span is a line, or the piece of one that is all of one part.
type Span struct {
	Part Part
	Text string
}

// Issue is a pasted text, less its template: comments, checklists, headings
// and lists of versions.
type Issue struct {
	Spans []Span
	// Traces holds each stack trace, with its innermost frame first.
	Traces [][]Frame
	// Paths is the files that are named outside a trace, links included.
	Paths []Frame
	// Quotes is the error messages and quoted phrases, which the code may hold.
	Quotes []string
}

// IsPasted tells an issue from a question or a name: it has several lines, is
// long, or is a frame of a trace.
func IsPasted(text string) bool {
	const longQuestion = 16 // words
	text = strings.TrimSpace(text)
	count := len(strings.Fields(text))
	if count > longQuestion || count > 3 && strings.ContainsAny(text, "\r\n") {
		return true
	}
	location, found := findLocation(text)
	return found && location.Line > 0
}

var (
	asking = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\s*(how|where|what|which|who|trace|follow|from|path)\b`)
	})
	complaint = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i:\b(bug|crash(es|ed)?|fail(s|ed|ing)|broken|wrong(ly)?|incorrect(ly)?|unexpected(ly)?|should|cannot|\w+n't|not|never|regression|ignored|instead|raises|throws|hangs|leaks|fix)\b)|\w(Error|Exception)\b`)
	})
	identifier = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("[a-z\\d][A-Z]|\\w_\\w|\\w\\(\\)|`|\\w\\.[A-Za-z]{2}")
	})
)

// IsSummary reports whether one line reads as an issue's title, or as the words that
// an agent picks from an issue: it complains, or it sets an identifier among many words.
// A question about how things work is better served by ranking files by their names.
func IsSummary(line string) bool {
	fields := strings.Fields(line)
	if len(fields) < 5 || asking().MatchString(line) {
		return false
	}
	plain := slices.DeleteFunc(slices.Clone(fields), identifier().MatchString)
	return complaint().MatchString(line) || len(fields) >= 7 && len(plain) >= 4 && len(plain) < len(fields)
}

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`!\[[^\]]*\]\([^)]*\)|</?(?:img|br|details|summary|p|b|pre|code|video)\b[^>]*>`)
})

// Parse reads a text. Any text is an issue, if only of a title.
func Parse(text string) *Issue {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "", "\u00A0", " ", "\u200B", "").Replace(text)
	p := &parser{}
	for line := range strings.SplitSeq(withoutComments(withoutColours(text)), "\n") {
		p.read(line)
	}
	p.endTrace()
	// A bare trace has no title, and its error says the most.
	if at := slices.IndexFunc(p.Spans, func(s Span) bool { return s.Part == Error }); !p.hasTitle && at >= 0 {
		p.add(Title, p.Spans[at].Text)
	}
	return &p.Issue
}

type parser struct {
	Issue
	hasTitle, hasBegun bool
	inFence            bool
	inVersions         bool   // under a heading such as "Environment"
	previous           string // the last line that was not blank
	trace              []Frame
	isOutermostFirst   bool
}

func (p *parser) add(part Part, text string) {
	if text = strings.TrimSpace(text); text != "" {
		p.Spans = append(p.Spans, Span{part, text})
	}
}

func (p *parser) read(raw string) {
	line := strings.TrimSpace(raw)
	if line == "" {
		return
	}
	isFirst := !p.hasBegun
	p.hasBegun = true
	defer func() { p.previous = line }()
	if rest, isFence := cutFence(line); isFence {
		p.inFence = !p.inFence
		p.add(Code, rest)
		return
	}
	switch {
	case startsTrace(line):
		p.endTrace()
	case p.readFrame(line):
		if isError(line) {
			p.readError(line)
		}
	case isFirst && !isLog(line):
		p.hasTitle = true
		p.readSentence(Title, line)
		if isError(line) {
			p.readError(line)
		}
	case !p.inFence && p.readTemplate(line), isVersion(line):
	case isError(line):
		p.endTrace()
		p.readError(line)
	case isLog(line), len(p.trace) > 0 && (p.inFence || !isSentence(line)):
		p.add(Log, p.withoutPaths(line))
	case p.inVersions && (p.inFence || !isSentence(line)):
	case p.inFence || isCode(raw):
		p.add(Code, p.withoutPaths(line))
	default:
		p.readSentence(Prose, line)
	}
}

// cutFence gives what else stands on a line that opens or closes a block of code.
func cutFence(line string) (rest string, isFence bool) {
	for _, mark := range []string{"```", "~~~", "{code", "{noformat", "{{{", "}}}"} {
		if after, opens := strings.CutPrefix(line, mark); opens {
			// Python underlines a failing expression with tildes.
			return "", !strings.Contains(after, mark[:3]) && !strings.HasPrefix(after, "~") && !strings.Contains(after, "^")
		}
	}
	rest, isFence = strings.CutSuffix(line, "```")
	return rest, isFence && !strings.Contains(rest, "```")
}

func (p *parser) readError(line string) {
	line = p.withoutPaths(line)
	p.add(Error, line)
	if _, message, found := strings.Cut(line, ": "); found {
		line = message
	}
	p.quote(line)
}

func (p *parser) quote(phrase string) {
	const leastSpaces, most = 2, 64
	if phrase = strings.TrimSpace(phrase); strings.Count(phrase, " ") >= leastSpaces && len(p.Quotes) < most && !slices.Contains(p.Quotes, phrase) {
		p.Quotes = append(p.Quotes, phrase)
	}
}

func (p *parser) readSentence(part Part, line string) {
	if strings.ContainsAny(line, "<!") {
		line = markup().ReplaceAllString(line, " ")
	}
	line = p.withoutPaths(line)
	for _, mark := range []string{`"`, "`"} {
		for i, piece := range strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(line), mark) {
			if i%2 == 1 {
				p.quote(piece)
			}
		}
	}
	if part == Title {
		p.add(Title, line)
		return
	}
	for i, piece := range strings.Split(strings.ReplaceAll(line, "``", "`"), "`") {
		p.add([]Part{Prose, Inline}[i%2], piece)
	}
}

func withoutComments(text string) string {
	var kept strings.Builder
	for {
		before, rest, opens := strings.Cut(text, "<!--")
		_, after, closes := strings.Cut(rest, "-->")
		if !opens || !closes {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}

func withoutColours(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`).ReplaceAllString(text, "")
}

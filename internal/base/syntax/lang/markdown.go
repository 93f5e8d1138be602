package lang

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

var markdown = Language{
	Name:       "markdown",
	IsData:     true,
	Extensions: ".md .markdown .mdx .mdc",
	Scan:       scanMarkdown,
}

// markdownScanner makes a symbol of each heading, which runs to the next one that is no deeper.
type markdownScanner struct {
	text     []byte
	headings []decl.Found
	levels   []int
	open     []int // the headings that have not ended
	doc      string
	// paragraph is where the paragraph that is being read starts, or -1.
	paragraph int
}

func scanMarkdown(out *decl.Builder, _ lex.Rules) {
	s := markdownScanner{text: out.Text, paragraph: -1}
	for at := frontMatterEnd(s.text); at < len(s.text); {
		at = s.block(at) + 1
	}
	s.endParagraph(len(s.text))
	out.AddAll(s.headings)
	out.Outline.Doc = s.doc
}

func frontMatterEnd(text []byte) int {
	if first := bytes.TrimSpace(text[:lex.LineEnd(text, 0)]); string(first) == "---" || string(first) == "+++" {
		if length := bytes.Index(text[3:], append([]byte("\n"), first...)); length >= 0 {
			return lex.LineEnd(text, length+4)
		}
	}
	return 0
}

// block reads a line, or a whole fenced block or comment, and returns its end.
func (s *markdownScanner) block(at int) int {
	end := lex.LineEnd(s.text, at)
	line := bytes.TrimSpace(s.text[at:end])
	start, indented := at+bytes.Index(s.text[at:end], line), lex.Indent(s.text[at:end]) > 3
	level := len(line) - len(bytes.TrimLeft(line, "#"))
	switch {
	case len(line) == 0:
		s.endParagraph(at)
	case lex.HasPrefix(line, "~~~"), lex.HasPrefix(line, "```") && !bytes.Contains(bytes.TrimLeft(line, "`"), []byte("`")):
		s.endParagraph(at)
		return fenceEnd(s.text, end, line[:len(line)-len(bytes.TrimLeft(line, string(line[:1])))])
	case indented:
	case lex.HasPrefix(line, "<!--"):
		s.endParagraph(at)
		if length := bytes.Index(s.text[at:], []byte("-->")); length >= 0 {
			return lex.LineEnd(s.text, at+length)
		}
	case level >= 1 && level <= 6 && len(line) > level && (line[level] == ' ' || line[level] == '\t'):
		s.endParagraph(at)
		title := line[level:]
		if open := bytes.TrimRight(title, "#"); bytes.HasSuffix(open, []byte(" ")) {
			title = open
		}
		s.heading(level, title, start, end)
	case s.paragraph >= 0 && isProse(s.text[s.paragraph:at]) && len(bytes.Trim(line, "=")) == 0:
		s.heading(1, s.text[s.paragraph:at], s.paragraph, at)
	case s.paragraph >= 0 && isProse(s.text[s.paragraph:at]) && len(bytes.Trim(line, "-")) == 0 && len(line) > 1:
		s.heading(2, s.text[s.paragraph:at], s.paragraph, at)
	case s.paragraph < 0:
		s.paragraph = start
	}
	return end
}

func fenceEnd(text []byte, end int, fence []byte) int {
	for end < len(text) {
		at := end + 1
		end = lex.LineEnd(text, at)
		if line := bytes.TrimSpace(text[at:end]); bytes.HasPrefix(line, fence) && len(bytes.Trim(line, string(fence[:1]))) == 0 {
			break
		}
	}
	return end
}

// isProse turns down lists, tables, quotations, rules, markup and rows of badges.
func isProse(paragraph []byte) bool {
	for _, mark := range [...]string{"- ", "* ", "+ ", "1. ", "|", ">", "<", "[!", "![", "---", "***", "==="} {
		if lex.HasPrefix(paragraph, mark) {
			return false
		}
	}
	return true
}

var markdownDecoration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\\[!\\[[^\\]]*\\]\\([^)]*\\)\\]\\([^)]*\\)|!\\[[^\\]]*\\]\\([^)]*\\)|\\[([^\\]]*)\\]\\([^)]*\\)|\\{#[^}]*\\}|</?a\\b[^>]*>|\\*\\*|`")
})

func plainMarkdown(text []byte) []byte {
	if text = text[:min(len(text), 2048)]; bytes.ContainsAny(text, "[{<*`") {
		return markdownDecoration().ReplaceAll(text, []byte("$1"))
	}
	return text
}

func (s *markdownScanner) heading(level int, title []byte, start, lineEnd int) {
	s.paragraph = -1
	for len(s.open) > 0 && s.levels[s.open[len(s.open)-1]] >= level {
		s.headings[s.open[len(s.open)-1]].End = start
		s.open = s.open[:len(s.open)-1]
	}
	s.open, s.levels = append(s.open, len(s.headings)), append(s.levels, level)
	s.headings = append(s.headings, decl.Found{
		Name: strings.Join(strings.Fields(string(plainMarkdown(title))), " "), Kind: decl.Heading, Exported: true,
		Start: start, NameAt: start, Head: start, Body: lineEnd, End: len(s.text),
	})
}

// endParagraph keeps the first paragraph of the file, and of each section, as its doc.
func (s *markdownScanner) endParagraph(end int) {
	start, section := s.paragraph, &s.doc
	if s.paragraph = -1; len(s.headings) > 0 {
		section = &s.headings[len(s.headings)-1].Doc
	}
	if start >= 0 && *section == "" && isProse(s.text[start:end]) {
		if *section = (decl.Comments{}).Prose(plainMarkdown(s.text[start:end])); s.doc == "" {
			s.doc = *section
		}
	}
}

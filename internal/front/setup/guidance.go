package setup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"pith/plugin"
)

const (
	guidanceStart = "<!-- pith:start -->"
	guidanceEnd   = "<!-- pith:end -->"
	referralStart = "This project's own rules are in"
	referral      = "\n" + referralStart + " `%s`. Read that too.\n"
	// importLine makes Claude Code read AGENTS.md as a part of CLAUDE.md.
	importLine = "@AGENTS.md"
)

// formerGuidance is each wording that a release has written. Set-up replaces
// these, and removal tells them from the user's own lines.
var formerGuidance = []string{`## Finding and reading code

Use the pith MCP tools first: their answers are current, and cost fewer tokens than grep or whole files.

- get_baseline once, for a map of the project.
- search with a question or a name; with action=exact, a regex.
- read with symbols or lines, for just the part that you need.
- shell for builds and tests: it keeps the failures and drops the noise.
- more lists the other tools.
`}

// guidancePart is the marked lines in a client's instruction file.
type guidancePart struct {
	frontMatter string
	hides       string // the user's rules that some client would read, but for this file
	imports     bool   // the lines only lead to AGENTS.md, which has the guidance
}

// add leaves marked lines that the user has changed.
func (p guidancePart) add(source string) (string, error) {
	start, end, err := findGuidance(source)
	switch {
	case err != nil:
		return source, err
	case end > 0:
		return source[:start] + upgraded(source[start:end]) + source[end:], nil
	}
	lines := plugin.Guidance
	if p.imports {
		lines = importLine + "\n"
	}
	if p.hides != "" {
		lines += fmt.Sprintf(referral, p.hides)
	}
	return appendBlock(cmp.Or(source, p.frontMatter), guidanceStart+"\n"+lines+guidanceEnd), nil
}

// upgraded gives today's guidance for marked lines in a former wording. It keeps
// the marks and any referral.
func upgraded(block string) string {
	start, end := strings.IndexByte(block, '\n')+1, strings.LastIndex(block, guidanceEnd)
	rest := block[end:]
	if at := strings.Index(block[:end], referralStart); at >= 0 {
		end, rest = at, newlineOf(block)+block[at:]
	}
	if !slices.ContainsFunc(formerGuidance, func(former string) bool { return wordsOf(former) == wordsOf(block[start:end]) }) {
		return block
	}
	return block[:start] + inLinesOf(block, plugin.Guidance) + rest
}

// wordsOf lets texts be compared after a formatter has changed their bullets and line breaks.
func wordsOf(text string) string {
	return " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
}

func (p guidancePart) remove(source string) (string, error) {
	start, end, err := findGuidance(source)
	if err != nil || end == 0 {
		return source, err
	}
	if theirs := withoutOurLines(source[start:end]); theirs != "" {
		return source[:start] + theirs + source[end:], nil
	}
	if source = cutBlock(source, start, end); source == inLinesOf(source, p.frontMatter) {
		return "", nil
	}
	return source, nil
}

// withoutOurLines is what the user wrote between the marks.
func withoutOurLines(block string) (theirs string) {
	ours := wordsOf(strings.Join(append([]string{guidanceStart, plugin.Guidance, guidanceEnd}, formerGuidance...), "\n"))
	if strings.HasPrefix(wordsOf(block), wordsOf(guidanceStart+importLine)) {
		ours += wordsOf(importLine)
	}
	for line := range strings.Lines(block) {
		if bare := strings.TrimSpace(line); bare != "" && !strings.Contains(ours, wordsOf(bare)) && !strings.HasPrefix(bare, referralStart) {
			theirs += line
		}
	}
	return theirs
}

// guidanceFile is where a client's guidance belongs, or "" if it has no such file.
func (s Target) guidanceFile(client Client) string {
	layout := s.layout(client)
	path := s.choose(layout.guidance)
	if layout.importer != "" && path == s.absolute(layout.importer) && onlyImports(s.textOf(path)) {
		return s.absolute(strings.TrimPrefix(importLine, "@"))
	}
	return path
}

// onlyImports says that a file brings in AGENTS.md, and has no guidance itself.
func onlyImports(source string) bool {
	if start, end, _ := findGuidance(source); end > 0 {
		source = source[start:end]
	}
	return slices.ContainsFunc(slices.Collect(strings.Lines(source)), func(line string) bool { return strings.TrimSpace(line) == importLine })
}

// needsImporter says that Claude Code would pass over the project's AGENTS.md,
// as it does when it finds a file of its own here or in any folder above.
func (s Target) needsImporter(client Client) bool {
	layout := s.layout(client)
	if layout.importer == "" || "@"+s.show(s.choose(layout.guidance)) != importLine {
		return false
	}
	own := choice{names: []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}}
	for dir := s.Root; ; dir = filepath.Dir(dir) {
		// The user's file for all projects is read beside AGENTS.md.
		if slices.ContainsFunc(Target{dir}.existing(own), func(path string) bool { return realPath(path) != realPath(client.user.guidance.create) }) {
			return true
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

// hiddenBy names the rules of the user's that a new file at path would hide from
// a client which reads only the first file that it finds.
func (s Target) hiddenBy(path string) string {
	if _, err := os.Stat(path); err == nil {
		return ""
	}
	for _, client := range Clients() {
		names := s.layout(client).guidance.names
		at := slices.IndexFunc(names, func(name string) bool { return s.absolute(name) == path })
		if at < 0 || len(s.existing(choice{names: names[:at]})) > 0 {
			continue
		}
		for _, other := range s.existing(choice{names: names[at:]}) {
			if own, _ := (guidancePart{}).remove(s.textOf(other)); strings.TrimSpace(own) != "" {
				return s.show(other)
			}
		}
	}
	return ""
}

// findGuidance gives the span of the marked lines, or zeros. A mark counts only
// on a line of its own, so that a sentence may mention it.
func findGuidance(source string) (start, end int, err error) {
	start = -1
	for line := range strings.Lines(source) {
		end += len(line)
		switch mark := strings.TrimSpace(line); {
		case mark == guidanceStart && start >= 0:
			return 0, 0, fmt.Errorf("it has %s twice", guidanceStart)
		case mark == guidanceStart:
			start = end - len(line)
		case mark == guidanceEnd && start >= 0:
			return start, end, nil
		}
	}
	if start >= 0 {
		return 0, 0, fmt.Errorf("it has %s with no %s after it", guidanceStart, guidanceEnd)
	}
	return 0, 0, nil
}

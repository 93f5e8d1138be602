package setup

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"
)

const (
	guidanceStart = "<!-- pith:start -->"
	guidanceEnd   = "<!-- pith:end -->"
	guidance      = guidanceStart + `
## Finding and reading code

Use the pith MCP tools first: their answers are current, and cost fewer tokens than grep or whole files.

- ` + "`get_baseline`" + ` once, for a map of the project.
- ` + "`search`" + ` with a question or a name; with ` + "`action=exact`" + `, a regex.
- ` + "`read`" + ` with ` + "`symbols`" + ` or ` + "`lines`" + `, for just the part that you need.
- ` + "`shell`" + ` for builds and tests: it keeps the failures and drops the noise.
- ` + "`more`" + ` lists the other tools.
`
	referral = "\nThis project's own rules are in `%s`. Read that too.\n"
)

// guidancePart is the marked lines in a client's instruction file.
type guidancePart struct {
	frontMatter string
	hides       string // the user's rules that some client would read, but for this file
}

// add leaves marked lines that are there, since the user may have changed them.
func (p guidancePart) add(source string) (string, error) {
	if _, end, err := findGuidance(source); err != nil || end > 0 {
		return source, err
	}
	block := guidance
	if p.hides != "" {
		block += fmt.Sprintf(referral, p.hides)
	}
	return appendBlock(cmp.Or(source, p.frontMatter), block+guidanceEnd), nil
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

// withoutOurLines is what the user wrote between the marks. It goes by the words,
// since a formatter may have changed the bullets and the line breaks. Any wording
// that a release has written must stay among those that it knows.
func withoutOurLines(block string) (theirs string) {
	wordsOf := func(text string) string {
		return " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
	}
	ours := wordsOf(guidance + guidanceEnd)
	referralStart, _, _ := strings.Cut(strings.TrimSpace(referral), "%s")
	for line := range strings.Lines(block) {
		if bare := strings.TrimSpace(line); bare != "" && !strings.Contains(ours, wordsOf(bare)) && !strings.HasPrefix(bare, referralStart) {
			theirs += line
		}
	}
	return theirs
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

// Package secret knows credentials in text. It masks them in what is logged or
// shown again later, and tells a file that holds nothing else of interest. It goes
// by their shape and by the names beside them, so it can miss one. It never changes
// the number of lines.
//
// Go's regular expressions read about ten megabytes a second, so none sees a whole
// text. Each rule first looks for a word that it needs, and reads only around that.
package secret

import (
	"cmp"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Masked stands in for a secret.
const Masked = "[masked]"

// minEnvironmentSecret keeps values such as "true" from being masked everywhere.
const minEnvironmentSecret = 8

// Mask replaces each credential in text with Masked: the tokens of known services,
// private keys, passwords in URLs and commands, values given to a telling name, and
// the values of such variables in pith's own environment.
func Mask(text string) string {
	s := newSearch(text)
	s.environment()
	s.privateKeys()
	s.commands()
	s.namedValues()
	s.serviceTokens()
	if len(s.found) == 0 {
		return text
	}
	slices.SortFunc(s.found, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var masked strings.Builder
	copied := 0
	for i := 0; i < len(s.found); {
		start, end := s.found[i].start, s.found[i].end
		for ; i < len(s.found) && s.found[i].start <= end; i++ {
			end = max(end, s.found[i].end)
		}
		masked.WriteString(text[copied:start] + maskLines(text[start:end]))
		copied = end
	}
	return masked.String() + text[copied:]
}

func maskLines(secret string) string {
	lines := strings.Split(secret, "\n")
	for i, line := range lines {
		if strings.Trim(line, "+- \r") != "" { // a diff's sign alone hides nothing
			lines[i] = Masked
		}
	}
	return strings.Join(lines, "\n")
}

type span struct{ start, end int }

// search gathers the secrets of one text.
type search struct {
	text  string
	lower string // only ASCII is lowered, so that offsets hold for both
	found []span
}

func newSearch(text string) *search {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return &search{text: text, lower: string(lower)}
}

// around gives each stretch of text that holds a hint, as far as inside allows.
func (s *search) around(hints string, inside func(byte) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		var stretches []span
		for hint := range strings.FieldsSeq(hints) {
			for end := 0; ; {
				at := strings.Index(s.lower[end:], hint)
				if at < 0 {
					break
				}
				start := end + at
				for end = start + len(hint); end < len(s.text) && inside(s.text[end]); end++ {
				}
				for ; start > 0 && inside(s.text[start-1]); start-- {
				}
				stretches = append(stretches, span{start, end})
			}
		}
		slices.SortFunc(stretches, func(a, b span) int { return a.start - b.start })
		for _, stretch := range slices.Compact(stretches) {
			if !yield(stretch.start, stretch.end) {
				return
			}
		}
	}
}

// groups is where a match's groups lie, in a text that began at offset.
func groups(match []int, offset int) (found []span) {
	for group := 2; group < len(match); group += 2 {
		if match[group] < match[group+1] {
			found = append(found, span{offset + match[group], offset + match[group+1]})
		}
	}
	return found
}

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (s *search) environment() {
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if len(value) < minEnvironmentSecret || !strings.Contains(s.text, value) || !tells(strings.ToLower(name), value) {
			continue
		}
		for end := 0; ; {
			at := strings.Index(s.text[end:], value)
			if at < 0 {
				break
			}
			s.found, end = append(s.found, span{end + at, end + at + len(value)}), end+at+len(value)
		}
	}
}

const (
	// literal starts unlike a variable, a template or an earlier mask.
	literal = `[^\s"'$<{\[(=\\-]`
	quoted  = `(?:\\?"([^"\\\n$][^"\n]*?)\\?"|'([^'\n$][^'\n]*)')`
	word    = `(?:` + quoted + `|(` + literal + `[^\s"'&;|)]*))`
)

// commandRules know a credential by its place in a URL, a header or a command. Each
// reads the stretches that hold one of its hints, and its groups are the parts to hide.
var commandRules = []struct {
	hints   string
	inside  func(byte) bool
	pattern func() *regexp.Regexp
}{
	{"@", inWord, lazy(`://[^\s/:@]*:(` + literal + `[^\s/]*)@`)},
	{"hooks.slack /webhook", inWord, lazy(`\b(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/webhookb2)/([\w/@-]+)`)},
	{"authorization x-api-key private-token x-auth-token", inLine,
		lazy(`(?i)\b(?:authorization["']?\s?[:=]\s?["']?(?:bearer|basic|token) |(?:x-api-key|private-token|x-auth-token): ?)(` + literal + `[^\s"']*)`)},
	{"pwd=", inLine, lazy(`(?i);\s?pwd=(` + literal + `[^\s"';]*)`)},
	{"bearer", inLine, lazy(`\bBearer ([\w.~+/=-]{16,})`)},
	{"curl", inLine, lazy(`\bcurl\b[^\n|;]* (?:-u ?|--user[ =])["']?[^\s:]+:(` + literal + `[^\s"']*)`)},
	{"mysql sshpass docker", inLine, lazy(`\b(?:mysql\w*\b[^\n|;]* -p|(?:sshpass|docker login)\b[^\n|;]*? -p ?)` + word)},
	// These are looser than gitleaks', which want a token's exact length, and a log often cuts one.
	{"ghp_ gho_ ghu_ ghs_ ghr_ _pat_ glpat akia asia xox sk- k_live k_test aiza npm_ pypi- hf_ bbdc eyj", inToken,
		lazy(`\b(gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|(?:AKIA|ASIA)[A-Z0-9]{16}|xox[abeprs]-[\w-]{10,}` +
			`|sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|AIza[\w-]{30,}|npm_[A-Za-z0-9]{30,}|pypi-[\w-]{30,}|hf_[A-Za-z0-9]{30,}|BBDC-[\w+/=]{20,}` +
			`|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`)},
}

func (s *search) commands() {
	for _, rule := range commandRules {
		for start, end := range s.around(rule.hints, rule.inside) {
			if rule.hints == "@" && !strings.Contains(s.text[start:end], "://") {
				continue
			}
			for _, match := range rule.pattern().FindAllStringSubmatchIndex(s.text[start:end], -1) {
				s.found = append(s.found, groups(match, start)...)
			}
		}
	}
}

func inLine(b byte) bool  { return b != '\n' }
func inWord(b byte) bool  { return b > ' ' }
func isDigit(b byte) bool { return '0' <= b && b <= '9' }
func isLetter(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
func inName(b byte) bool  { return isLetter(b) || isDigit(b) || b == '_' || b == '-' || b == '.' }
func inToken(b byte) bool { return inName(b) || b == '+' || b == '/' || b == '=' }

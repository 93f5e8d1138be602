package secret

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// serviceRule is a rule of gitleaks, which knows the tokens of some 200 services.
// Its own detector compiles every rule first, which a short command cannot afford.
type serviceRule struct {
	ID, Regex, Path string
	Keywords        []string
	Entropy         float64
	SecretGroup     int

	pattern func() *regexp.Regexp
}

var serviceRules = sync.OnceValue(func() []serviceRule {
	var file struct{ Rules []serviceRule }
	_ = toml.Unmarshal([]byte(gitleaks.DefaultConfig), &file) // a test checks that it is read
	// The generic rule takes too many names in source code for secrets.
	rules := slices.DeleteFunc(file.Rules, func(rule serviceRule) bool { return rule.Path != "" || rule.ID == "generic-api-key" })
	for i := range rules {
		rules[i].pattern = lazy(rules[i].Regex)
	}
	return rules
})

// serviceTokens tries the rules on each long word that could be a token, with the
// start of its line, where the service may be named.
func (s *search) serviceTokens() {
	const shortest, longest, lead = 16, 4096, 80
	for end, previous := 0, 0; end < len(s.text); end++ {
		start := end
		for end < len(s.text) && (inToken(s.text[end]) || s.text[end] == ':' || s.text[end] == '~') {
			end++
		}
		if end-start < shortest || end-start > longest || !mixesDigitsAndLetters(s.text[start:end]) {
			continue
		}
		from := max(start-lead, previous)
		from += strings.LastIndexByte(s.text[from:start], '\n') + 1
		s.tryRules(from, min(end+1, len(s.text)))
		previous = end
	}
}

// mixesDigitsAndLetters passes over paths, dates and long identifiers, which are
// most of the long words in any text.
func mixesDigitsAndLetters(word string) bool {
	const fewestChanges = 4
	changes := 0
	for i := 1; i < len(word) && changes < fewestChanges; i++ {
		if isDigit(word[i-1]) && isLetter(word[i]) || isLetter(word[i-1]) && isDigit(word[i]) {
			changes++
		}
	}
	return changes == fewestChanges
}

func (s *search) tryRules(start, end int) {
	isThere := func(keyword string) bool { return strings.Contains(s.lower[start:end], keyword) }
	rules := serviceRules()
	for i := range rules {
		rule := &rules[i]
		if !slices.ContainsFunc(rule.Keywords, isThere) {
			continue
		}
		for _, match := range rule.pattern().FindAllStringSubmatchIndex(s.text[start:end], -1) {
			// The secret is the rule's own group, else the first that matched, else all.
			token := append(groups(match, start), span{start + match[0], start + match[1]})[0]
			if group := 2 * rule.SecretGroup; group > 0 && match[group] >= 0 {
				token = span{start + match[group], start + match[group+1]}
			}
			if entropy(s.text[token.start:token.end]) > rule.Entropy {
				s.found = append(s.found, token)
			}
		}
	}
}

// entropy is Shannon's, in bits for each byte.
func entropy(token string) (bits float64) {
	var counts [256]int
	for i := range len(token) {
		counts[token[i]]++
	}
	for _, count := range counts {
		if share := float64(count) / float64(len(token)); count > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

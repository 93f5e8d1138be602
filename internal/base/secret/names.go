package secret

import (
	"slices"
	"strings"
)

const nameHints = "pass pwd secret token credential key salt"

// A name that ends in one of these is a secret's, whatever its value. So max_tokens
// and token_file are not.
var secretEndings = strings.Fields(`password passwd passphrase secret token credential credentials apikey accesskey secretkey
	secretkeybase privatekey signingkey authkey encryptionkey masterkey`)

// A name that ends in one of these says something about a secret.
var harmlessEndings = strings.Fields("file path dir url uri name id type hash header prefix algorithm version")

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

// tells reports whether a lower-case name gives its value away as a secret. One
// such as sort_key or OPENAI_KEY could be either, and there the value decides.
func tells(name, value string) bool {
	joined := separators.Replace(name)
	endsIn := func(ending string) bool { return strings.HasSuffix(joined, ending) }
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	if slices.ContainsFunc(secretEndings, endsIn) || strings.HasSuffix(name, "_pwd") || len(parts) > 1 && parts[len(parts)-1] == "pass" {
		return true
	}
	if !looksRandom(value) || slices.ContainsFunc(harmlessEndings, endsIn) || slices.Contains(parts, "public") {
		return false
	}
	return len(parts) > 1 && slices.ContainsFunc(parts, func(part string) bool { return part == "key" || part == "salt" || slices.Contains(secretEndings, part) })
}

// looksRandom tells a generated value from a word, a number or a name such as user_v2.
func looksRandom(value string) bool {
	const shortest, fewestDigits = 10, 3
	digits, letters := 0, 0
	for i := range len(value) {
		switch {
		case !inToken(value[i]):
			return false
		case isDigit(value[i]):
			digits++
		case isLetter(value[i]):
			letters++
		}
	}
	return len(value) >= shortest && digits >= fewestDigits && letters > 0 && value[0] != '/' && value[0] != '.'
}

// What may follow a name, with its value as a group.
var (
	afterTag  = lazy(`^>(` + literal + `[^<\n]*)</`)
	afterFlag = lazy(`^ ` + word)
	afterName = lazy(`^(?:=` + word + `|\\?["']?[ \t]*(?::=|=>|[:=])[ \t]*` + quoted +
		// Unquoted, as in YAML: a digit or a sign tells a value from a type or a variable.
		`|[ \t]*[:=][ \t]+([\w+/=-]*[0-9!@#%][\w+/=!@#%-]*)\r?(?:\n|$))`)
)

func (s *search) namedValues() {
	const anyRandomValue = "a123456789"
	// A short value may hold another name, as a URL does. Looking inside long ones
	// would read a line of many names once for each.
	const longValue = 1000
	covered := 0
	for start, end := range s.around(nameHints, inName) {
		name, rest := s.lower[start:end], s.text[end:]
		if end < covered || rest == "" || !strings.Contains(" \t=:>\\\"'", rest[:1]) || !tells(name, anyRandomValue) {
			continue
		}
		follows := afterName
		if rest[0] == '>' {
			if !strings.HasSuffix(strings.TrimRight(s.lower[:start], "abcdefghijklmnopqrstuvwxyz0123456789:"), "<") {
				continue
			}
			follows = afterTag
		} else if name[0] == '-' && (start == 0 || !inWord(s.text[start-1])) && rest[0] == ' ' && !strings.HasPrefix(rest, " =") && !strings.HasPrefix(rest, " :") {
			follows = afterFlag
		}
		for _, value := range groups(follows().FindStringSubmatchIndex(rest), end) {
			if covered = value.end; tells(name, s.text[value.start:value.end]) {
				s.found = append(s.found, value)
			} else if value.end-value.start < longValue {
				covered = 0
			}
		}
	}
}

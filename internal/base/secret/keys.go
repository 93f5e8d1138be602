package secret

import (
	"bytes"
	"net/url"
	"path"
	"slices"
	"strings"

	"pith/internal/base/syntax"
)

// A header is a key's only if base64 follows: alone on the next line, or, where the
// key is quoted, as long as a key's lines are. Source that looks for a header has none.
const (
	keyLabels  = `(?:[A-Z][\w-]+: [^\n\\]*(?:\r?\n|\\r|\\n)[ \t+-]*)*`
	bareBody   = `[ \t\r]*\n[ \t+-]*` + keyLabels + `[\s+-]*[A-Za-z0-9+/=]{4,}[ \t\r]*(?:\n|$)`
	keyPadding = `(?:[\s"'` + "`" + `+,.#>*/-]|\\r|\\n|\\$){0,80}`
	quotedBody = keyPadding + keyLabels + keyPadding + `[A-Za-z0-9+/]{40}`
)

var keyBody = lazy(`^(?m:` + bareBody + `|` + quotedBody + `)`)

// privateKeys finds PEM and OpenPGP keys. One that has lost its last line runs to the end.
func (s *search) privateKeys() {
	const longestStart = 500
	for at := 0; ; {
		found := strings.Index(s.text[at:], "PRIVATE KEY")
		if found < 0 {
			return
		}
		before := s.text[max(at, at+found-30) : at+found]
		at += found + len("PRIVATE KEY")
		rest := strings.TrimPrefix(s.text[at:], " BLOCK")
		body := strings.TrimLeft(strings.TrimPrefix(rest, " "), "-")
		if !strings.Contains(before, "-BEGIN ") && !strings.Contains(before, "- BEGIN ") || len(rest)-len(body) < 4 || !keyBody().MatchString(body[:min(len(body), longestStart)]) {
			continue
		}
		start := len(s.text) - len(body)
		if at = len(s.text); strings.Contains(body, "-----END ") {
			at = start + strings.Index(body, "-----END ")
		}
		s.found = append(s.found, span{start, at})
	}
}

// MaxFileSize is the size of the largest file that InFile looks into.
const MaxFileSize = 256 << 10

// MayBeInFile reports whether InFile could go by more than a file's first bytes.
// Source and prose are always served, even with a test's key or an example in them.
func MayBeInFile(file string, text []byte) bool {
	language := syntax.Detect(file, text)
	return len(text) <= MaxFileSize && (!syntax.IsProgram(language) || path.Ext(file) == ".tfvars") && !slices.Contains([]string{".md", ".mdx", ".rst", ".adoc", ".html"}, path.Ext(file))
}

var otherKeys = lazy(`(?m)^(?:AGE-SECRET-KEY-1\w{50}|Private-Lines: \d+\r?$|aws_secret_access_key *= *[\w+/]{40})|"?client-key-data"?: *"?[\w+/]{40}`)

// InFile reports whether a file's text shows it to be one of credentials: a private
// key, settings or data that hold one, or a secret in an environment file or in
// settings that are named for secrets.
func InFile(file string, text []byte) bool {
	if len(text) > MaxFileSize || !bytes.HasPrefix(text, []byte("-----BEGIN ")) && !MayBeInFile(file, text) {
		return false
	}
	holds := func(hint string) bool { return bytes.Contains(text, []byte(hint)) }
	if holds("PRIVATE KEY") {
		s := &search{text: string(text)}
		if s.privateKeys(); len(s.found) > 0 {
			return true
		}
	}
	if IsExample(file) {
		return false
	}
	if slices.ContainsFunc([]string{"AGE-SECRET-KEY-", "PuTTY-User-Key-File", "aws_secret_access_key", "client-key-data"}, holds) && otherKeys().Match(text) {
		return true
	}
	if name := strings.ToLower(path.Base(file)); path.Ext(name) == ".tfvars" || strings.Contains(name, "secret") || strings.Contains(name, "credential") {
		s := newSearch(string(text))
		if s.namedValues(); slices.ContainsFunc(s.found, func(value span) bool { return looksRandom(s.text[value.start:value.end]) }) {
			return true
		}
	}
	return syntax.Detect(file, text) == "" && isEnvironmentWithSecret(text)
}

// IsExample reports whether a file's name says that its values are stand-ins.
func IsExample(file string) bool {
	parts := strings.FieldsFunc(strings.ToLower(path.Base(file)), func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	return slices.ContainsFunc(parts, func(part string) bool {
		return slices.Contains([]string{"example", "sample", "template", "tmpl", "dist", "defaults"}, part)
	})
}

// isEnvironmentWithSecret wants every line to be NAME=value, a comment or blank.
func isEnvironmentWithSecret(text []byte) (found bool) {
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
			continue
		}
		name, value, assigns := strings.Cut(strings.TrimPrefix(string(line), "export "), "=")
		if !assigns || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
			return false
		}
		value = strings.Trim(value, `"'`)
		found = found || looksRandom(value) && tells(strings.ToLower(name), value) || hasPasswordInURL(value)
	}
	return found
}

// hasPasswordInURL passes over a word such as postgres, which only a local database takes.
func hasPasswordInURL(value string) bool {
	address, err := url.Parse(value)
	if err != nil {
		return false
	}
	password, _ := address.User.Password()
	return looksRandom(password)
}

package filter

import (
	"bytes"
	"regexp"
	"testing"
)

func FuzzPhraseAgreesWithRegexp(f *testing.F) {
	for _, line := range []string{"", "=== RUN   TestA/b c", "=== RUN", "=== RUN ", " === RUN x", "--- PASS:  --- PASS: é\v\xff\tx", "--- PASS: ", "aaa b"} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		for _, source := range []string{`^=== RUN +(\S*)`, `RUN +(\S*)`, `--- PASS: (\S+)`, `^a(\S+)`, `aa(\S+)`, `^=== `, `PASS`} {
			word, found := asPhrase(source).find(line)
			groups := regexp.MustCompile(source).FindSubmatch(line)
			if found != (groups != nil) || found && !bytes.Equal(word, bytes.Join(groups[1:], nil)) {
				t.Errorf("%s on %q: got %q, %v; regexp gives %q", source, line, word, found, groups)
			}
		}
	})
}

func FuzzExpressionsAgreeWithRegexp(f *testing.F) {
	for _, line := range []string{"", "  1 | x", "vet: a.go:1:2: x", "✖ a (1ms)", "\xffok", "FAIL", "x ... ok", "b", "FAILé", "a\r", "o\u212a"} {
		f.Add([]byte(line))
	}
	sources := []string{`^\s+\d+ \|`, `^(?:vet: )?[^\s:]+\.go:\d+:`, `^\s*✖ `, `^.ok`, `^(?i)fail$`, ` \.\.\. ok`, `^a|b`, `^a*`, `^$`, `^\b\S`, `FAIL\b`, `(?i)ok`, `a\s$`, ``}
	expressions := anyOf(sources...)
	f.Fuzz(func(t *testing.T, line []byte) {
		line, _, _ = bytes.Cut(line, []byte("\n"))
		for i, source := range sources {
			if got := expressions[i : i+1].match(line); got != regexp.MustCompile(source).Match(line) {
				t.Errorf("%s on %q: got %v", source, line, got)
			}
		}
	})
}

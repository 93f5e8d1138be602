package codepattern

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/scan"
)

// MaxLength is the size of the longest pattern or replacement.
const MaxLength = 8 << 10

// Pattern is code with holes. Goroutines may share it.
type Pattern struct {
	text  string
	forms sync.Map // a func() (*form, error) by language
}

// form is a pattern or a replacement, in the tokens of one language.
type form struct {
	*code
	// holes has each token's name if it is a hole. An anonymous $$$ is numbered.
	holes []string
	// weakest is the level of its loosest operator outside brackets: member for a
	// plain operand, and 0 for a statement.
	weakest uint8
	// words are the names that every match holds.
	words []string
}

var hole = regexp.MustCompile(`^(?:\$[A-Z_][A-Z0-9_]*|\$\$\$(?:[A-Z_][A-Z0-9_]*)?)$`)

func isMany(name string) bool { return strings.HasPrefix(name, "$$$") }

// Compile reads a pattern. $NAME stands for one expression or other run of
// balanced code, $$$ or $$$NAME for any number, and \$ for a dollar sign.
func Compile(text string) (*Pattern, error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("the pattern has %d bytes, and the limit is %d", len(text), MaxLength)
	}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the pattern is empty; give code with holes, such as log($A, $$$)")
	}
	return &Pattern{text: strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))}, nil
}

// in gives an error if the pattern is not whole code in a language.
func (p *Pattern) in(language string) (*form, error) {
	read, known := p.forms.Load(language)
	if !known {
		read, _ = p.forms.LoadOrStore(language, sync.OnceValues(func() (*form, error) {
			f := readForm(language, p.text)
			return f, f.check()
		}))
	}
	return read.(func() (*form, error))()
}

// leadOf is what must stand before a piece of code. PHP's lexer sees code only after its opening tag.
func leadOf(language string) string {
	if language == "php" {
		return "<?php\n"
	}
	return ""
}

func readForm(language, text string) *form {
	lead := leadOf(language)
	var source []byte
	var escaped []int
	for i, piece := range strings.Split(lead+text, `\$`) {
		if i > 0 {
			escaped, source = append(escaped, len(source)), append(source, '$')
		}
		source = append(source, piece...)
	}
	f := &form{code: tokenize(language, source, len(lead)), weakest: member}
	anonymous := 0
	for i, t := range f.tokens {
		word := string(f.text(i))
		name := ""
		if hole.MatchString(word) && !slices.Contains(escaped, int(t.start)) {
			if name = word; word == "$$$" {
				anonymous++
				name = fmt.Sprint(word, anonymous)
			}
		} else if t.kind != separator && isName(word) && !slices.Contains(f.words, word) {
			f.words = append(f.words, word)
		}
		f.holes = append(f.holes, name)
	}
	for i := 0; i < len(f.tokens); i = f.after(i) {
		switch t := f.tokens[i]; {
		case t.kind == keyword, t.kind == separator, t.opensStatement:
			f.weakest = 0
		case t.kind == infix, t.kind == prefix:
			f.weakest = min(f.weakest, t.level)
		}
	}
	return f
}

func isName(word string) bool {
	return word[0]-'0' >= 10 && !slices.ContainsFunc([]byte(word), func(c byte) bool { return c >= 0x80 || !scan.IsWordByte(c) })
}

func (f *form) check() error {
	switch {
	case !f.isBalanced:
		return errors.New("the pattern's brackets do not balance; close them, with $$$ for what is inside, as in log($$$)")
	case !slices.Contains(f.holes, ""):
		return errors.New("the pattern has no code outside its holes and comments")
	case isMany(f.holes[0]):
		return errors.New("the pattern cannot start with $$$; start it with code, or with $A")
	}
	for i, t := range f.tokens {
		if t.kind == prefix && (f.is(i, `"`) || f.is(i, "`")) {
			return errors.New("a string in the pattern is not closed")
		}
	}
	return nil
}

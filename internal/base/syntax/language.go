package syntax

import (
	"bytes"
	"path"
	"strings"
	"sync"

	"pith/internal/base/syntax/lang"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

// Languages lists the names that Detect gives, in order.
func Languages() []string {
	names := make([]string, len(lang.All))
	for i, language := range lang.All {
		names[i] = language.Name
	}
	return names
}

func named(name string) *lang.Language {
	for _, language := range lang.All {
		if language.Name == name {
			return language
		}
	}
	return nil
}

var byExtensionOrName = sync.OnceValue(func() map[string]string {
	languages := map[string]string{}
	for _, language := range lang.All {
		for key := range strings.FieldsSeq(language.Extensions + " " + language.FileNames) {
			languages[key] = language.Name
		}
	}
	return languages
})

// Detect names a file's language by its name, its extension or its #! line, or
// gives "". head is the start of its text, or nil.
func Detect(file string, head []byte) string {
	if name, found := byExtensionOrName()[path.Base(file)]; found {
		return name
	}
	if name, found := byExtensionOrName()[strings.ToLower(path.Ext(file))]; found {
		return name
	}
	// As in Dockerfile.dev.
	if stem, _, _ := strings.Cut(path.Base(file), "."); words.Among(stem, "Dockerfile Containerfile Jenkinsfile") && path.Ext(file) != ".dockerignore" {
		return byExtensionOrName()[stem]
	}
	if !lex.HasPrefix(head, "#!") {
		return ""
	}
	for word := range strings.FieldsSeq(string(head[2:min(lex.LineEnd(head, 0), 200)])) {
		program := strings.TrimRight(path.Base(word), "0123456789.")
		for _, language := range lang.All {
			if words.Among(program, language.Interpreters) {
				return language.Name
			}
		}
	}
	return ""
}

// Regions finds the comments and strings of a text, in process and without
// parsing. Interpolations are code. Markdown and unknown languages have none.
func Regions(language string, text []byte) lex.Regions {
	if known := named(language); known != nil && known.Lexer != nil {
		return known.Lexer.Regions(text)
	}
	return nil
}

// Mask copies a text with its comments and the insides of its strings blanked.
func Mask(language string, text []byte) []byte { return Regions(language, text).Mask(text) }

// EmbeddedCode copies a page or a notebook with all but its scripts blanked.
func EmbeddedCode(language string, text []byte) []byte { return named(language).Code(text) }

// MayDeclare is false only if text, a file or some whole lines of it, cannot
// declare name. It is far quicker than an outline.
func MayDeclare(language string, text []byte, name string) bool {
	known := named(language)
	if known == nil {
		return false
	}
	// Some names are put together, and need not appear as they are.
	if name == "" || lex.WordEnd([]byte(name), 0) < len(name) || name == "default" || name == "Companion" {
		return true
	}
	for at := 0; ; at++ {
		length := bytes.Index(text[at:], []byte(name))
		if length < 0 {
			return false
		}
		at += length
		before, after := text[:at], at+len(name)
		if len(lex.LastWord(before[max(at-1, 0):])) == 0 && lex.WordEnd(text, after) == after && !words.Among(lastToken(before), known.NeverAfter) {
			return true
		}
	}
}

// lastToken is the word or the mark that a line so far ends with.
func lastToken(text []byte) string {
	text = bytes.TrimRight(text, " \t")
	if word := lex.LastWord(text); len(word) > 0 {
		return string(word)
	}
	return string(text[max(len(text)-1, 0):])
}

// IsCostly reports whether a text is so large for its grammar that its outline
// is worth making only when it is asked for: a grammar takes a quarter of a
// second and about 80 MB for each megabyte.
func IsCostly(file string, text []byte) bool {
	const costlySize = 512 << 10
	if len(text) <= costlySize {
		return false
	}
	language := named(Detect(file, text))
	return language != nil && language.Scan == nil
}

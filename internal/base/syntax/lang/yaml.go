package lang

import (
	"bytes"
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

var yaml = Language{
	Name:       "yaml",
	IsData:     true,
	Extensions: ".yaml .yml",
	FileNames:  ".clang-format .clang-tidy",
	Lexer: lex.Rules{
		lex.SpacedHashComment, lex.Quoted(`"`).With(lex.After(" \n[{,")),
		{Kind: lex.String, Open: "'", Close: "'", Doubles: true, OneLine: true, Adapt: lex.After(" \n[{,")},
	},
	Scan: scanYAML,
}

// yamlLevel is a key or a list's item that deeper lines belong to.
type yamlLevel struct {
	indent int
	key    int // its place among those found, or -1
	isItem bool
	opaque bool // what it holds is a value, or a nameless item's detail
}

// scanYAML outlines keys, and the items of a list that start with a name or an id.
func scanYAML(out *decl.Builder, rules lex.Rules) {
	code := rules.Regions(out.Text).Mask(out.Text)
	var keys []decl.Found
	var open []yamlLevel
	for at := 0; at < len(code); at = lex.LineEnd(code, at) + 1 {
		line := bytes.TrimRight(code[at:lex.LineEnd(code, at)], " \t\r")
		indent, end := len(line)-len(bytes.TrimLeft(line, " ")), at+len(line)
		if line = line[indent:]; len(line) == 0 || lex.HasPrefix(line, "{{") {
			continue
		}
		level := yamlLevel{indent: indent, key: -1, isItem: lex.HasPrefix(line, "- ") || string(line) == "-", opaque: true}
		// A list may be indented no further than its key.
		for len(open) > 0 && (open[len(open)-1].indent > indent || open[len(open)-1].indent == indent && (!level.isItem || open[len(open)-1].isItem)) {
			open = open[:len(open)-1]
		}
		for _, parent := range open {
			if parent.key >= 0 {
				keys[parent.key].End = end
			}
		}
		if len(open) > 0 && open[len(open)-1].opaque || len(open) == maxKeyDepth {
			continue
		}
		if key, holdsKeys := yamlKey(out.Text, line, at+indent, level.isItem); key.Name != "" {
			level.key, level.opaque = len(keys), !holdsKeys
			keys = append(keys, key)
		}
		open = append(open, level)
	}
	out.AddAll(keys)
}

// yamlKey reads the masked line at an offset.
func yamlKey(text, line []byte, start int, isItem bool) (key decl.Found, holdsKeys bool) {
	end := start + len(line)
	colon := bytes.Index(line, []byte(": "))
	if colon < 0 && line[len(line)-1] == ':' {
		colon = len(line) - 1
	}
	if colon <= 0 || line[0] == '{' || line[0] == '[' {
		return key, false
	}
	name, value := string(text[start:start+colon]), strings.TrimSpace(string(text[start+colon+1:end]))
	key = decl.Found{Name: unquote(strings.TrimSpace(name)), Kind: decl.Key, Exported: true, Start: start, NameAt: start, Head: start, Body: end, End: end}
	if isItem {
		if key.Name = unquote(value); name != "- name" && name != "- id" {
			key.Name = ""
		}
		return key, false
	}
	return key, value == "" || (value[0] == '&' || value[0] == '!') && !strings.Contains(value, " ")
}

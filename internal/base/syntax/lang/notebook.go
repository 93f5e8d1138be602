package lang

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"pith/internal/base/notebook"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

// A notebook's text is the script that package notebook makes of it.
var jupyter = Language{
	Name:          "notebook",
	Extensions:    ".ipynb",
	Lexer:         append(lex.Rules{{Kind: lex.Comment, Open: "# %% [", Adapt: proseCell}}, python.Lexer...),
	NeverAfter:    python.NeverAfter,
	Grammar:       python.Grammar,
	Embedded:      splitNotebook,
	EmbeddedLexer: python.Lexer,
	Problem:       notebookProblem,
	Dialect:       &pythonDialect,
	Names:         &pythonNames,
}

// proseCell takes all of a Markdown or raw cell for one comment.
func proseCell(form lex.Form, text []byte, at int) (lex.Form, bool) {
	if at > 0 && text[at-1] != '\n' || notebook.MarkerKind(text[at:lex.LineEnd(text, at)]) == "" {
		return form, false
	}
	end := lex.LineEnd(text, at)
	for end < len(text) && notebook.MarkerKind(text[end+1:lex.LineEnd(text, end+1)]) == "" {
		end = lex.LineEnd(text, end+1)
	}
	form.Open = string(text[at:end])
	return form, true
}

func notebookProblem(text []byte) string {
	if notebook.Language(text) != "" || len(notebook.Spans(text)) > 0 || len(text) == 0 {
		return ""
	}
	if _, err := notebook.Parse(text); err != nil {
		return fmt.Sprintf("its cells cannot be read, so it is shown and edited as plain text: %v", err)
	}
	return ""
}

// splitNotebook keeps the Python, and makes a symbol of each cell and of each heading.
func splitNotebook(text []byte) (code []byte, more []decl.Found) {
	code = bytes.Clone(text)
	lex.Blank(code)
	isPython := notebook.Language(text) == "python"
	for i, span := range notebook.Spans(text) {
		source := text[span.Source:span.End]
		first := bytes.TrimSpace(source)
		more = append(more, decl.Found{
			Name: fmt.Sprint("cell ", i+1), Kind: decl.Cell, Transparent: true, Doc: decl.Comments{Line: []string{"#"}}.Prose(first[:lex.LineEnd(first, 0)]),
			Start: span.Start, NameAt: span.Start, Head: span.Start, Body: span.Source, End: span.End, Bare: true,
		})
		if span.Kind == notebook.Markdown {
			more = append(more, headingsIn(text, span)...)
		} else if span.Kind == notebook.Code && isPython {
			copy(code[span.Source:], withoutMagics(source))
		}
	}
	return code, more
}

func headingsIn(text []byte, span notebook.Span) []decl.Found {
	s := markdownScanner{text: text[:span.End], paragraph: -1}
	for at := span.Source; at < span.End; {
		at = s.block(at) + 1
	}
	s.endParagraph(span.End)
	for i := range s.headings {
		s.headings[i].Bare = true
	}
	return s.headings
}

// magicLine is what IPython takes for its own: %time, !ls, files = !ls, len?, and pip install with no mark at all.
var magicLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[\w., ]+= *)?([%!?])|^([\w.*]+\?)\??\s*$|^(pip|conda|mamba|cd|ls|cat|mkdir|run|load_ext|matplotlib|time|timeit) +[\w./~"-]`)
})

// withoutMagics leaves what Python itself can parse, at the same offsets.
func withoutMagics(source []byte) []byte {
	code := bytes.Clone(source)
	first := bytes.TrimLeft(source, "\r\n")
	// A cell magic hands the cell to another program, unless it only watches Python run.
	if lex.HasPrefix(first, "%%") && !words.Among(string(first[2:lex.WordEnd(first, 2)]), "time timeit capture prun debug") || lex.Indent(first) > 0 {
		lex.Blank(code)
		return code
	}
	masked, depth, continued := python.Lexer.Regions(source).Mask(source), 0, false
	for at := 0; at < len(code); at = lex.LineEnd(code, at) + 1 {
		end := lex.LineEnd(code, at)
		line := bytes.TrimLeft(masked[at:end], " \t")
		var match []int
		if depth <= 0 && !continued {
			match = magicLine().FindSubmatchIndex(line)
		}
		if match == nil {
			depth += countAny(line, "([{") - countAny(line, ")]}")
			continued = bytes.HasSuffix(bytes.TrimRight(line, "\r"), []byte(`\`))
			continue
		}
		start := end - len(line) + slices.Max([]int{match[2], match[4], match[6]})
		for end < len(code) && bytes.HasSuffix(bytes.TrimRight(code[at:end], "\r"), []byte(`\`)) {
			end = lex.LineEnd(code, end+1)
		}
		lex.Blank(code[start:end])
		code[start], at = '0', end
	}
	return code
}

func countAny(line []byte, marks string) (total int) {
	for _, mark := range []byte(marks) {
		total += bytes.Count(line, []byte{mark})
	}
	return total
}

package notebook

import (
	"bytes"
	"strings"
)

const (
	headerStart = "# Jupyter notebook ("
	headerEnd   = "), as its cells' source. raw=true gives its JSON, with the outputs."
	marker      = "# %%"
)

// Span is where a cell lies in a script, in bytes.
type Span struct {
	Kind string
	// Start is that of its marker, Source that of the line after, and End that of the next marker.
	Start, Source, End int
}

// Language is the one that a script's first line names, or "" for any other text.
func Language(script []byte) string {
	line, _, _ := bytes.Cut(script, []byte("\n"))
	if rest, isHeader := bytes.CutPrefix(line, []byte(headerStart)); isHeader {
		language, _, _ := bytes.Cut(rest, []byte(")"))
		return string(language)
	}
	return ""
}

// Spans finds the cells of a script.
func Spans(script []byte) (spans []Span) {
	at := 0
	for line := range bytes.Lines(script) {
		if kind := MarkerKind(line); kind != "" {
			if len(spans) > 0 {
				spans[len(spans)-1].End = at
			}
			spans = append(spans, Span{kind, at, at + len(line), len(script)})
		}
		at += len(line)
	}
	return spans
}

// MarkerKind is the type of the cell that a line starts, or "".
func MarkerKind(line []byte) string {
	if bytes.HasPrefix(line, []byte(marker)) {
		for _, kind := range [...]string{Code, Markdown, Raw} {
			if string(bytes.TrimRight(line, " \t\r\n")) == markerOf(kind) {
				return kind
			}
		}
	}
	return ""
}

func markerOf(kind string) string {
	if kind == Code {
		return marker
	}
	return marker + " [" + kind + "]"
}

// looksLikeMarker allows any number of hashes, so that adding one can be undone.
func looksLikeMarker(line string) bool {
	rest := strings.TrimLeft(line, "#")
	return len(rest) < len(line) && MarkerKind([]byte("#"+rest)) != ""
}

// cellsOf reads a script. What stands before the first marker, but for the header, is a cell of code.
func cellsOf(script []byte) (cells []cell) {
	if Language(script) != "" {
		_, script, _ = bytes.Cut(script, []byte("\n"))
	}
	spans, lead := Spans(script), script
	if len(spans) > 0 {
		lead = script[:spans[0].Start]
	}
	if len(bytes.TrimSpace(lead)) > 0 {
		cells = append(cells, cell{Code, unescaped(bytes.TrimLeft(lead, "\r\n"))})
	}
	for _, span := range spans {
		cells = append(cells, cell{span.Kind, unescaped(script[span.Source:span.End])})
	}
	return cells
}

func unescaped(shown []byte) string {
	var source strings.Builder
	for line := range strings.Lines(string(shown)) {
		if looksLikeMarker(line) {
			line = line[1:]
		}
		source.WriteString(line)
	}
	return trimEndings(source.String())
}

package filter

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
)

// Source is where the whole text can be had again.
type Source struct {
	// Call is the call that filters it again.
	Call next.Call
	// Keep, if set, is called before a note names the source. It returns a
	// remark if the text could not be kept in full.
	Keep func() (remark string)
}

// Excerpt is the part of a text that is shown.
type Excerpt struct {
	Text string `json:"text"`
	// Lines counts the whole text, and LeftOut those of its lines that are not shown in full.
	Lines   int `json:"lines"`
	LeftOut int `json:"lines_left_out"`

	// more says what the next page holds, and nextPage is the call that shows it.
	more     string
	nextPage next.Call
	// shortened is set where only the raw text shows everything.
	shortened bool
}

// Note says what was left out and the call that shows it. It is empty if nothing was.
func (e Excerpt) Note(source Source) string {
	note := e.note(source)
	if note != "" && source.Keep != nil {
		if remark := source.Keep(); remark != "" {
			note += " (" + remark + ")"
		}
	}
	return note
}

// Tokens is the size of the text with its note.
func (e Excerpt) Tokens(source Source) int {
	if note := e.note(source); note != "" {
		return budget.Count(e.Text + note + "\n")
	}
	return budget.Count(e.Text)
}

func (e Excerpt) note(source Source) string {
	whole := source.Call.With("raw", true)
	var parts []string
	if e.more != "" {
		parts = append(parts, e.more+": "+e.nextPage.String())
	}
	if e.shortened && e.LeftOut == 0 {
		parts = append(parts, "long lines were cut: "+whole.String())
	} else if e.shortened {
		parts = append(parts, fmt.Sprintf("%d of %d lines left out: %s", e.LeftOut, e.Lines, whole))
	}
	if len(parts) == 0 {
		return ""
	}
	return "… " + strings.Join(parts, "; ")
}

// fit calls attempt with less and less room, until its text and note are within tokens.
func fit(tokens int, source Source, attempt func(room int) Excerpt) Excerpt {
	for room := tokens; ; {
		excerpt := attempt(max(room, 0))
		excess := excerpt.Tokens(source) - tokens
		if excess <= 0 || room <= 0 {
			return excerpt
		}
		room -= max(excess, (tokens-room)/2)
	}
}

// page shows whole lines as they are, or a part of one that is longer than a page.
func (o *Output) page(tokens int, source Source) Excerpt {
	first, start := max(o.options.FromLine, 1), string(o.start)
	if o.complete && budget.Fits(budget.Printable(start), tokens) {
		return Excerpt{Text: budget.Printable(start), Lines: o.lines}
	}
	return fit(tokens, source, func(room int) Excerpt {
		shown := start[:clipLength(start, room)]
		if end := strings.LastIndexByte(shown, '\n'); end >= 0 {
			shown = shown[:end+1]
		}
		from := first + strings.Count(shown, "\n")
		excerpt := Excerpt{Text: budget.Printable(shown), Lines: o.lines, LeftOut: o.lines - from + 1, nextPage: source.Call.With("raw", true, "from_line", from)}
		if excerpt.more = fmt.Sprintf("%d of %d lines left out", excerpt.LeftOut, o.lines); from == first {
			excerpt.Text += "\n"
			excerpt.nextPage = excerpt.nextPage.With("from_byte", o.options.FromByte+len(shown))
		}
		return excerpt
	})
}

// clipLength is how many bytes of text fit. Invalid bytes count as "?", which
// keeps the offsets; fit corrects the count.
func clipLength(text string, tokens int) int {
	const mostBytesPerToken = 128
	window := []byte(text[:min(len(text), min(tokens, sampleSize)*mostBytesPerToken)])
	for i := 0; i < len(window); {
		character, size := utf8.DecodeRune(window[i:])
		if character == utf8.RuneError && size == 1 {
			window[i] = '?'
		}
		i += size
	}
	return len(budget.Clip(string(window), tokens))
}

func (o *Output) filtered(tokens int, source Source) Excerpt {
	digest, failed := o.digest(), o.failed != nil && o.failed()
	return fit(tokens, source, func(room int) Excerpt {
		selection := digest.choose(room, failed)
		excerpt := Excerpt{Text: selection.text(), Lines: o.lines, LeftOut: o.lines - selection.linesShown()}
		excerpt.more, excerpt.nextPage = o.nextPage(selection, source.Call)
		if o.options.Pattern != "" && digest.counts[entry] == 0 {
			excerpt.Text = "no line matches\n"
		}
		excerpt.shortened = excerpt.LeftOut > 0 || selection.cutsLines()
		return excerpt
	})
}

// nextPage names the most important things that were left out.
func (o *Output) nextPage(s *selection, call next.Call) (string, next.Call) {
	for _, kind := range []kind{failure, message, entry, warning} {
		left := s.counts[kind] - s.shown[kind]
		if kind == warning || kind == message {
			left -= s.folded[kind]
		}
		if left <= 0 {
			continue
		}
		noun := kindNames[kind]
		switch {
		case o.options.Pattern != "":
			noun, call = "match", call.With("pattern", next.Quoted(o.options.Pattern))
		case kind == failure && left == s.folded[kind]:
			noun = "similar failure"
		case kind == entry:
			noun = "item"
		}
		from := s.next[kind]
		if s.shown[kind] > 0 {
			from = max(from, o.options.FromLine+1)
		}
		return text.Plural(left, "more "+noun), call.With("from_line", from)
	}
	return "", call
}

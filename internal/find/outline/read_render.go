package outline

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/find/snippet"
)

func (r *Reading) heading(e Excerpt, end int) string {
	heading := r.Path + ":" + text.Range(e.Start, end)
	if r.Lines == 0 {
		heading = r.Path + " is empty"
	}
	if r.Revision != "" {
		heading += " at " + r.Revision
	}
	return strings.TrimSpace(heading + r.flag + " " + text.Shorten(e.Symbol, longestSentence))
}

// whole is the reply with nothing left out. Only that carries the tag, because
// the tag says that its sender holds all of the text.
func (r *Reading) whole() string {
	var whole strings.Builder
	for i, e := range r.Excerpts {
		if whole.WriteString(r.heading(e, e.End)); i == 0 && r.Tag != "" {
			whole.WriteString(" tag=" + r.Tag)
		}
		if r.Unchanged {
			whole.WriteString(" unchanged")
		}
		if whole.WriteString("\n" + r.text(e)); !r.Numbered && e.Text != "" && !strings.HasSuffix(e.Text, "\n") {
			whole.WriteString("\n")
		}
	}
	return whole.String() + r.Diff
}

// text is an excerpt as it is sent.
func (r *Reading) text(e Excerpt) string {
	if !r.Numbered {
		return e.Text
	}
	var numbered strings.Builder
	lines := text.NewLines([]byte(e.Text))
	for i := range lines.Count() {
		numbered.WriteString(snippet.Line(e.Start+i, lines.Line(i+1), slices.Contains(e.Marked, e.Start+i)))
	}
	return numbered.String()
}

// Fits reports whether all of the text can be sent.
func (r *Reading) Fits(tokens int) bool { return budget.Fits(r.whole(), tokens) }

// Render prints the excerpts in order, as far as the budget goes.
func (r *Reading) Render(page *budget.Page) {
	page.Lines(r.Notes, "raise max_tokens")
	if r.Offer != "" {
		page.Footer(r.Offer)
	}
	if r.Map != nil {
		page.Footer("too large to come whole: " + next.Read.With("symbols", "[…]").String() + ` or lines="A-B"`)
		r.Map.Render(page)
		return
	}
	if page.Add(r.whole()) {
		return
	}
	const roomToContinue = 40
	for i, e := range r.Excerpts {
		later := r.Excerpts[i+1:]
		block := r.heading(e, e.End) + "\n" + r.text(e)
		if !budget.Fits(block, page.Left()-roomToContinue) || !page.Add(block) {
			r.renderPart(page, e, later, i == 0)
			return
		}
	}
}

// renderPart prints the start of an excerpt, and the call for all the rest.
func (r *Reading) renderPart(page *budget.Page, e Excerpt, later []Excerpt, isFirst bool) {
	room := page.Left() - budget.Count(r.heading(e, e.End)+r.rest(e, later, e.End, len(e.Text))) - 4
	part := budget.Clip(r.text(e), max(room, 0))
	if e.snippet != nil && len(later) == 0 && room > 0 {
		around, _ := e.snippet.Fit(room)
		page.Must(r.heading(e, e.End) + "\n" + around + "… all of it: " + r.call([]string{text.Range(e.Start, e.End)}).String())
	} else if end := strings.LastIndexByte(part, '\n'); end >= 0 {
		lines := strings.Count(part, "\n")
		page.Add(r.heading(e, e.Start+lines-1) + "\n" + part[:end+1])
		page.Must(r.rest(e, later, e.Start+lines, 0))
	} else if plain := budget.Clip(e.Text, max(room, 0)); isFirst && part != "" && !strings.Contains(plain, "\n") {
		page.Add(r.heading(e, e.Start) + "\n" + plain)
		page.Must(r.rest(e, later, e.Start, e.skipped+len(plain)))
	} else {
		page.Must(r.rest(e, later, e.Start, 0))
	}
}

func (r *Reading) rest(e Excerpt, later []Excerpt, from, bytesSent int) string {
	const mostRanges = 12
	var ranges []string
	count, remark := 0, ""
	for _, lines := range append([]Excerpt{{Start: from, End: e.End}}, later...) {
		if lines.Start <= lines.End {
			ranges, count = append(ranges, text.Range(lines.Start, lines.End)), count+lines.End-lines.Start+1
		}
	}
	call := r.call(ranges[:min(mostRanges, len(ranges))])
	if len(ranges) > mostRanges {
		remark = fmt.Sprintf(" (the first %d of %d ranges)", mostRanges, len(ranges))
	}
	if bytesSent > 0 {
		return fmt.Sprintf("… line %d goes on: %s%s", from, call.With("column", bytesSent+1), remark)
	}
	return fmt.Sprintf("… %s: %s%s", text.Plural(count, "more line"), call, remark)
}

// call reads some ranges of the same text in the same form.
func (r *Reading) call(ranges []string) next.Call {
	call := next.Read.With("lines", next.Quoted(strings.Join(ranges, ",")))
	if r.Numbered {
		call = next.Read.With("file_path", next.Quoted(r.Path), "lines", next.Quoted(strings.Join(ranges, ",")), "numbered", true)
	}
	if r.Revision != "" {
		call = call.With("rev", next.Quoted(r.Revision))
	}
	if r.Raw {
		call = call.With("raw", true)
	}
	return call
}

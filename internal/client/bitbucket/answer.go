package bitbucket

import (
	"fmt"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/text"
)

// Answer is the result of any action.
type Answer struct {
	Repository string `json:"repository,omitempty"`
	Summary    string `json:"summary"`
	Value      any    `json:"value,omitempty"`
	Values     any    `json:"values,omitempty"`
	// NextOffset is set when the server has more than limit allowed.
	NextOffset int `json:"next_offset,omitempty"`

	lines  []string
	offset int // of the first line, in a list that can be paged
	paged  bool
	// instead is printed when lines do not all fit.
	instead *Answer
}

// Heading names the repository and what was found or done.
func (a *Answer) Heading() string { return strings.TrimPrefix(a.Repository+": "+a.Summary, ": ") }

// Render prints the heading and as many lines as fit.
func (a *Answer) Render(page *budget.Page) {
	if a.instead != nil && !page.Fits(a.Heading()+"\n"+strings.Join(a.lines, "\n")) {
		a.instead.Repository = a.Repository
		a.instead.Render(page)
		return
	}
	page.Must(a.Heading())
	rest := func(shown int) string {
		if a.paged && shown > 0 {
			return fmt.Sprintf("… more: offset=%d", a.offset+shown)
		}
		return budget.More(len(a.lines), "raise max_tokens")(shown)
	}
	if shown := page.List(len(a.lines), func(i int) string { return a.lines[i] }, rest); shown == len(a.lines) && a.NextOffset > 0 {
		page.Must(rest(shown))
	}
}

// listOf is the part of a list that a request's offset and limit ask for.
func listOf[T fmt.Stringer](values []T, request Request, noun string) *Answer {
	answer := &Answer{Summary: text.Plural(len(values), noun), offset: request.Offset, paged: true}
	if end := request.Offset + request.Limit; len(values) > end {
		answer.Summary, answer.NextOffset, values = "more than "+text.Plural(end, noun), end, values[:end]
	}
	values = values[min(request.Offset, len(values)):]
	for _, value := range values {
		answer.lines = append(answer.lines, value.String())
	}
	answer.Values = values
	return answer
}

// timestamp is a time as the API gives it, in milliseconds.
type timestamp int64

func (m timestamp) String() string { return time.UnixMilli(int64(m)).UTC().Format("2006-01-02 15:04") }

func firstLine(message string) string {
	const longest = 160
	return text.Shorten(strings.TrimSpace(text.FirstLine(message)), longest)
}

func joinWords(words ...any) string { return text.OneLine(fmt.Sprintln(words...)) }

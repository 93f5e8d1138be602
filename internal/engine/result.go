package engine

import (
	"fmt"

	"pith/internal/base/budget"
)

// Result is an operation's answer. It is printed by Render, or marshalled as JSON.
type Result interface {
	// Render may be called more than once, and must not change the result.
	Render(page *budget.Page)
}

// Message is a Result that is only text.
type Message struct {
	Text string `json:"message"`
}

// Render writes the text.
func (m Message) Render(page *budget.Page) { page.Must(m.Text) }

// Shown is a part of a file whose text a result carries.
type Shown struct {
	Path       string
	Symbol     string // qualified; empty for plain lines or an outline
	Start, End int
}

// ShownBy is the parts of files that a result carries, if it has a Shown method.
func ShownBy(result Result) []Shown {
	if showing, shows := result.(interface{ Shown() []Shown }); shows {
		return showing.Shown()
	}
	return nil
}

// UsageError is a mistake in a request.
type UsageError struct{ message string }

func (e *UsageError) Error() string { return e.message }

// Usagef makes a UsageError.
func Usagef(format string, args ...any) error { return &UsageError{fmt.Sprintf(format, args...)} }

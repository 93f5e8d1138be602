package edit

import (
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
)

// Renamed says how far a rename went. Whoever plans the rename fills it in.
type Renamed struct {
	Symbol string `json:"symbol"`
	To     string `json:"to"`
	// Whole says that each place of the old name in code was rewritten or shown to be something else, and that there is no doubt.
	Whole bool `json:"whole"`
	// Family is the definitions that had to take the name too.
	Family []string `json:"family,omitempty"`
	// Possible counts the possible uses that are left, and Rest is the call that renames them.
	Possible int    `json:"possible,omitempty"`
	Rest     string `json:"rest,omitempty"`
	// Taken is the possible uses that were renamed because the caller asked.
	Taken  *Uses    `json:"taken,omitempty"`
	Doubts []string `json:"doubts,omitempty"`
	// Server is the language server that settled possible uses, and Notes say why none did.
	Server string   `json:"server,omitempty"`
	Notes  []string `json:"notes,omitempty"`
}

// Shortfall says what keeps a rename from being whole.
func (r Renamed) Shortfall() string {
	var parts []string
	if r.Possible > 0 {
		parts = append(parts, text.Plural(r.Possible, "possible use")+" left")
	}
	if r.Taken != nil {
		parts = append(parts, "possible uses taken unchecked")
	}
	if len(r.Doubts) > 0 {
		parts = append(parts, text.Plural(len(r.Doubts), "thing")+" to check")
	}
	return strings.Join(parts, ", ")
}

func (r Renamed) verdict() string {
	verdict := "; the rename of " + r.Symbol
	switch {
	case r.Whole && r.Server != "":
		return verdict + " is whole, by " + r.Server
	case r.Whole:
		return verdict + " is whole"
	case r.Possible == 0 && len(r.Doubts) == 0:
		return verdict + " took possible uses, which are unchecked"
	}
	return verdict + " is NOT whole: " + r.Shortfall()
}

func (r Renamed) render(page *budget.Page) {
	const mostNamed, mostTaken = 6, 10
	for _, line := range r.Doubts {
		page.Must(line)
	}
	for _, line := range r.Notes {
		page.Must(line)
	}
	if r.Rest != "" {
		page.Must("to rename the possible uses too: " + r.Rest + "; add only=PATH:LINE,… to choose")
	}
	if len(r.Family) > 0 {
		page.Must("renamed with it: " + text.SomeOf(r.Family, mostNamed))
	}
	if r.Taken != nil {
		r.Taken.render(page, "lines with possible uses that were renamed", mostTaken, next.Search.Action("exact", "query", r.To))
	}
}

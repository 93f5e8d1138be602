package overlay

import (
	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
)

// List is the overlays in force, for anyone.
type List struct {
	Overlays []Overlay `json:"overlays"`
	Caller   Caller    `json:"-"`
}

// Render prints one overlay a line.
func (l List) Render(page *budget.Page) {
	if len(l.Overlays) == 0 {
		page.Must("no overlays")
	}
	page.List(len(l.Overlays), func(i int) string {
		o := l.Overlays[i]
		line := o.String()
		if o.Passing() && !o.AppliesTo(l.Caller) {
			line += " [of session " + o.Session + "]"
		}
		if o.Stale {
			line += " [stale]"
		}
		if o.Reason != "" {
			line += " — " + o.Reason
		}
		return line
	}, budget.More(len(l.Overlays), "give a scope or a target"))
}

// Change is what one action did to the overlays.
type Change struct {
	Set     []Overlay `json:"set"`
	Removed []Overlay `json:"removed"`
	// Notes say what the user may not expect.
	Notes []string `json:"notes,omitempty"`
}

// Lines says what was done, a line for each overlay.
func (c *Change) Lines() (lines []string) {
	for _, o := range c.Removed {
		lines = append(lines, "removed "+o.String())
	}
	for _, o := range c.Set {
		lines = append(lines, o.String())
	}
	return lines
}

// Render prints what was done, then the notes.
func (c *Change) Render(page *budget.Page) {
	for _, note := range c.Notes {
		page.Footer(text.Shorten(note, 400))
	}
	page.Lines(c.Lines(), next.Overlays.Action("history").String())
}

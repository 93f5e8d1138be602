package baseline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
)

// Checked is the outcome of a check.
type Checked struct {
	Frequency string `json:"frequency"`
	Action    string `json:"action"`
	Before    string `json:"latest_before"`
	After     string `json:"latest_after"`
	// File is the new revision, if there is one.
	File    string   `json:"rev_file,omitempty"`
	Hashes  []string `json:"hashes"`
	Changes []Change `json:"changes"`
	// Baseline is set when this check started it, with that many Files.
	Baseline string `json:"baseline_file,omitempty"`
	Files    int    `json:"files,omitempty"`
	// Unlisted counts those whose symbols a first check had no room to list.
	Unlisted int `json:"unlisted_files,omitempty"`
	// Foreign is another program's snapshot of this scope.
	Foreign string `json:"left_alone,omitempty"`
	// WholeText puts all of each symbol in its block, not only its first line.
	WholeText bool `json:"-"`
}

// Render prints the lines that clients of ctree parse.
func (c *Checked) Render(page *budget.Page) {
	page.Must(fmt.Sprintf("frequency=%s\naction=%s\nlatest_before=%s\nlatest_after=%s", c.Frequency, c.Action, c.Before, c.After))
	if c.Foreign != "" {
		page.Footer("left alone, as pith did not write it: " + c.Foreign)
	}
	if c.Unlisted > 0 {
		page.Footer(fmt.Sprintf("%s past the first %d MiB got no hashes; their changes will", text.Plural(c.Unlisted, "file"), mostListedBytes>>20))
	}
	if c.File == "" {
		page.Must("(no new rev)")
		if c.Baseline != "" {
			page.Addf("started a baseline of %s: %s", text.Plural(c.Files, "file"), c.Baseline)
		}
		return
	}
	page.Must("rev_file=" + c.File)
	// A hash costs about 6 tokens and its block about 45, so where all cannot
	// be shown, the list of hashes must leave room for some blocks.
	const tokensPerHash = 7
	page.Must("hashes=" + strings.Join(c.Hashes[:min(len(c.Hashes), max(1, page.Left()/2/tokensPerHash))], ","))
	page.List(len(c.Changes), func(i int) string { return c.block(c.Changes[i]) }, func(shown int) string {
		return fmt.Sprintf("… %d more of %d: %s", len(c.Changes)-shown, len(c.Changes), revisionsSince(cmp.Or(c.Before, revisionName(0))).With("skip", shown))
	})
}

func (c *Checked) block(change Change) string {
	if c.WholeText {
		return change.header() + change.Text + "\n--" + change.Hash
	}
	return change.header() + change.Head + "\n--" + change.Hash
}

// header opens a block. In ctree's terms a method is a function too.
func (c Change) header() string {
	kind := c.Kind
	if decl.IsCallable(kind) {
		kind = decl.Function
	}
	fields := c.place(kind, c.Name)
	switch c.Action {
	case Removed:
		fields += " change=removed"
	case Renamed:
		fields += " change=renamed from=" + quote(c.origin())
	}
	return c.Hash + "\n" + fields + "\n"
}

// origin is what differed about a renamed symbol.
func (c Change) origin() string {
	if c.FromPath != c.Path {
		return c.FromPath
	}
	return c.From
}

func (c Change) line() string {
	kind := c.Kind
	if c.IsDependency() {
		kind = c.Source
	}
	line := fmt.Sprintf("%s %s %s %s %s:%d", c.Hash, c.Action, kind, text.Shorten(c.Qualified, maxHeadBytes), c.Path, c.Line)
	if c.Action == Renamed {
		line += " from " + c.origin()
	}
	return strings.TrimSpace(line)
}

// Revisions is a list of changes, oldest first.
type Revisions struct {
	// Latest is empty if the scope has no baseline.
	Latest  string   `json:"latest"`
	Changes []Change `json:"changes"`
	// Pending changes are on disk and in no revision yet, so they have no hash.
	Pending []Change `json:"pending"`
	Hidden  int      `json:"hidden,omitempty"`

	query               Query
	first, last, latest int
}

// Render prints a line for each change, under the number of its revision.
func (r *Revisions) Render(page *budget.Page) {
	if r.Latest == "" {
		page.Must("no revisions: this scope has no baseline yet; " + next.RecordRevision.String() + " starts one")
		return
	}
	r.admitGaps(page)
	if len(r.Changes) == 0 {
		page.Must(fmt.Sprintf("no changes recorded since %s; latest=%s", revisionName(r.first-1), r.Latest))
	}
	all := slices.Concat(r.Changes, r.Pending)
	page.List(len(all), func(i int) string {
		switch change := all[i]; {
		case i > 0 && change.Revision == all[i-1].Revision:
			return change.line()
		case change.Revision == "":
			return "in no revision yet; " + next.RecordRevision.String() + " records these:\n" + change.line()
		default:
			return "rev " + change.Revision + "\n" + change.line()
		}
	}, func(shown int) string {
		if shown >= len(r.Changes) {
			return fmt.Sprintf("… %d more in no revision yet: %s", len(all)-shown, next.RecordRevision)
		}
		rest := fmt.Sprintf("… %d more: %s", len(all)-shown, revisionsSince(revisionName(r.first-1)).With("skip", r.query.Skip+shown))
		// A first revision has every symbol, and would bury what came after it.
		if first := revisionName(1); all[0].Revision == first && all[len(all)-1].Revision != first {
			rest += fmt.Sprintf("; what came after %s: %s", first, revisionsSince(first))
		}
		return rest
	})
}

func (r *Revisions) admitGaps(page *budget.Page) {
	if r.query.Since == "" && r.first > 1 {
		page.Footer(fmt.Sprintf("… %s: %s", text.Plural(r.first-1, "earlier revision"), revisionsSince("0000")))
	}
	if r.last < r.latest {
		page.Footer(fmt.Sprintf("… %s: %s", text.Plural(r.latest-r.last, "later revision"), revisionsSince(revisionName(r.last))))
	}
	if r.Hidden > 0 {
		page.Footer(text.Plural(r.Hidden, "change") + " in files that an overlay hides: " + next.ListOverlays.String())
	}
}

// Entry is a change with its full text.
type Entry struct {
	Change
	Text string `json:"text"`
}

// Texts is what some hashes stand for.
type Texts struct {
	Entries []Entry  `json:"entries"`
	Unknown []string `json:"unknown"`
	// Damaged revisions could not be searched.
	Damaged []string `json:"damaged,omitempty"`
}

// Missing says which hashes were not found, or is empty.
func (t *Texts) Missing() string {
	if len(t.Unknown) == 0 {
		return ""
	}
	missing := "unknown hash " + text.Shorten(strings.Join(t.Unknown, ", "), maxHeadBytes) + "; " + next.Revisions.String() + " lists the known ones"
	if len(t.Damaged) > 0 {
		missing += "; cannot read " + strings.Join(t.Damaged, ", ")
	}
	return missing
}

// Render prints a block for each entry. Only a first one that is too long by
// itself is cut.
func (t *Texts) Render(page *budget.Page) {
	if missing := t.Missing(); missing != "" {
		page.Footer(missing)
	}
	block := func(i int) string { return t.Entries[i].header() + t.Entries[i].Text + "\n--" + t.Entries[i].Hash }
	rest := func(shown int) string {
		const mostNamed = 10
		var hashes []string
		needed := 50 // for the notices that a reply may carry
		for i := shown; i < min(len(t.Entries), shown+mostNamed); i++ {
			hashes = append(hashes, t.Entries[i].Hash)
			needed += budget.Count(block(i)) + 1
		}
		return fmt.Sprintf("… %d not shown whole: %s", len(t.Entries)-shown, next.ChangeText.With("hashes", strings.Join(hashes, ","), "max_tokens", needed))
	}
	if len(t.Entries) > 0 && !page.Fits(block(0)) {
		page.Footer(rest(0))
		page.Must(block(0))
		return
	}
	page.List(len(t.Entries), block, rest)
}

// Cleaned names the snapshots that were removed, and those of another program.
type Cleaned struct {
	Removed []string `json:"removed"`
	Foreign []string `json:"left_alone"`
}

// Render prints how many were removed.
func (c *Cleaned) Render(page *budget.Page) {
	page.Must("removed " + text.Plural(len(c.Removed), "snapshot"))
	page.List(len(c.Foreign), func(i int) string { return "left alone, as pith did not write it: " + c.Foreign[i] },
		func(shown int) string { return fmt.Sprintf("… and %d more", len(c.Foreign)-shown) })
}

func revisionsSince(name string) next.Call { return next.Revisions.With("since", next.Quoted(name)) }

package baseline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pith/internal/base/symboldiff"
)

// Action is what happened to a symbol or a dependency.
type Action string

// The actions. A symbol that moved to another file counts as renamed.
const (
	Added   Action = "added"
	Removed Action = "removed"
	Changed Action = "changed"
	Renamed Action = "renamed"
)

const (
	symbolSource     = "symbol"
	dependencySource = "dependency"
)

// Change is one entry of a revision. For a removed one, the place and the text
// are the last that it had.
type Change struct {
	Hash      string `json:"hash,omitempty"`
	Revision  string `json:"rev,omitempty"`
	Action    Action `json:"change"`
	Source    string `json:"source"`
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Qualified string `json:"qualified"`
	Scope     string `json:"scope,omitempty"`
	Path      string `json:"path"`
	Line      int    `json:"line"`
	From      string `json:"from,omitempty"`
	FromPath  string `json:"from_path,omitempty"`
	// Head is the line that holds the name.
	Head string `json:"head"`
	Text string `json:"-"`
}

// IsDependency reports whether the change is to an import, not to a symbol.
func (c Change) IsDependency() bool { return c.Source == dependencySource }

func (c Change) place(kind, name string) string {
	return fmt.Sprintf("source=%s kind=%s name=%s scope=%s path=%s line=%d", c.Source, kind, quote(name), c.Scope, quote(c.Path), c.Line)
}

// keys say which old and new items are the same one. The first finds the items
// that did not change, and those from firstRenameKey on find the renamed ones.
var keys = []func(item) string{
	func(i item) string { return join(i.Path, i.Kind, i.Qualified, i.content) },
	func(i item) string { return join(i.Path, i.Source, i.Qualified, i.signature) },
	func(i item) string { return join(i.Path, i.Source, i.Qualified, i.Kind) },
	func(i item) string { return join(i.Path, i.Source, i.Qualified) },
	symbolKey(func(i item) string { return join(i.Kind, i.Qualified, i.code) }),
	symbolKey(func(i item) string { return join(i.Path, i.Kind, withoutWord(i.code, i.Name, -1)) }),
	symbolKey(func(i item) string { return join(i.Path, i.Kind, withoutWord(i.code, i.Name, 1)) }),
}

const firstRenameKey = 4

func join(parts ...string) string { return strings.Join(parts, "\x00") }

func symbolKey(key func(item) string) func(item) string {
	return func(i item) string {
		if i.IsDependency() {
			return ""
		}
		return key(i)
	}
}

// changesOf lists what tells the files' old items from their new ones.
func changesOf(files []filePair) []Change {
	var before, after []item
	for _, file := range files {
		before, after = append(before, file.before...), append(after, file.after...)
	}
	var changes []Change
	pairs, removed, added := symboldiff.Match(before, after, keys...)
	for _, pair := range pairs {
		if pair.New.Action = Changed; pair.Key >= firstRenameKey {
			pair.New.Action, pair.New.From, pair.New.FromPath = Renamed, pair.Old.Qualified, pair.Old.Path
		}
		if pair.Key > 0 {
			changes = append(changes, pair.New.Change)
		}
	}
	for _, old := range removed {
		old.Action = Removed
		changes = append(changes, old.Change)
	}
	for _, current := range added {
		current.Action = Added
		changes = append(changes, current.Change)
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return changes
}

// withoutWord blanks the first few places where word stands alone, or all of
// them if most is negative.
func withoutWord(code, word string, most int) string {
	var out strings.Builder
	for most != 0 && word != "" {
		head, rest, found := strings.Cut(code, word)
		if !found {
			break
		}
		out.WriteString(head)
		previous, _ := utf8.DecodeLastRuneInString(out.String())
		next, _ := utf8.DecodeRuneInString(rest)
		if isWordRune(previous) || isWordRune(next) {
			out.WriteString(word)
		} else {
			out.WriteByte(0)
			most--
		}
		code = rest
	}
	return out.String() + code
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

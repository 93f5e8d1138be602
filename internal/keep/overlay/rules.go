package overlay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"pith/internal/base/glob"
	"pith/internal/base/next"
	"pith/internal/base/source"
)

// Evicted is the reason of an exclude that the ledger made. It gives way to any
// pin, however wide.
const Evicted = "evicted"

// rule is an overlay made ready for matching.
type rule struct {
	Overlay
	pattern glob.Pattern
	// depth counts the plain path parts before any wildcard, and detail the
	// plain characters from there on.
	depth, detail int
	age           int
	hiddenBy      string
	// needle is in every path that matches, and far quicker to look for.
	needle string
}

func newRule(o Overlay) rule {
	pattern, _ := glob.Compile(o.Target) // checked when the overlay was read
	if o.Literal {
		pattern = glob.Exactly(o.Target)
	}
	r := rule{Overlay: o, pattern: pattern}
	if pattern.String() != "" {
		parts := strings.Split(pattern.String(), "/")
		if r.depth = slices.IndexFunc(parts, hasWildcard); r.depth < 0 || o.Literal {
			r.depth = len(parts)
		}
		rest := strings.Join(parts[r.depth:], "")
		r.detail = len(rest) - strings.Count(rest, "*") - strings.Count(rest, "?")
	}
	if !strings.ContainsAny(o.Target, "[{") {
		for _, plain := range strings.FieldsFunc(pattern.String(), func(c rune) bool { return c == '*' || c == '?' || c == '/' }) {
			if len(plain) > len(r.needle) {
				r.needle = plain
			}
		}
	}
	if o.Operation == Exclude {
		r.hiddenBy = fmt.Sprintf("excluded by the overlay %s; to lift it: %s", o, o.Lift())
	}
	return r
}

// hasWildcard leaves brackets out: app/[id] is far more often a folder.
func hasWildcard(part string) bool { return strings.ContainsAny(part, "*?{") }

func (r rule) matches(path string) bool {
	return strings.Contains(path, r.needle) && r.pattern.Match(path)
}

// Lift is the move that ends an overlay.
func (o Overlay) Lift() next.Call {
	switch o.Scope {
	case Global:
		return next.Overlays.Action("clear", "scope", "global")
	case Team, User, LeanCtx:
		return next.Overlays.Action("include", "target", o.Target)
	}
	return next.Overlays.Action("remove", "target", o.Target)
}

// strongestFirst orders by the most specific target, then the narrower scope,
// then the newer.
func strongestFirst(a, b *rule) int {
	return cmp.Or(
		cmp.Compare(b.depth, a.depth),
		cmp.Compare(b.detail, a.detail),
		cmp.Compare(slices.Index(narrowestFirst, a.Scope), slices.Index(narrowestFirst, b.Scope)),
		b.Timestamp.Compare(a.Timestamp),
		cmp.Compare(a.age, b.age),
	)
}

// rules finds those that match a path without trying each: plain targets are
// looked up by the path and its folders.
type rules struct {
	plain map[string][]*rule
	wild  []*rule
}

// Resolve works out how the overlays, oldest first, apply to one caller.
func Resolve(overlays []Overlay, caller Caller) source.Overlays {
	var resolved source.Overlays
	var key []byte
	all := rules{plain: map[string][]*rule{}}
	for i, o := range overlays {
		if !o.AppliesTo(caller) {
			continue
		}
		r := newRule(o)
		r.age = len(overlays) - i
		if o.isGlob() {
			all.wild = append(all.wild, &r)
		} else {
			all.plain[r.pattern.String()] = append(all.plain[r.pattern.String()], &r)
		}
		if o.Operation == Include || o.Operation == Pin && !o.isGlob() && !strings.HasSuffix(o.Target, "/") {
			resolved.Forced = append(resolved.Forced, r.pattern)
		}
		key = fmt.Appendln(key, o, o.Literal, o.Timestamp.Unix(), o.Reread)
	}
	if len(key) > 0 {
		resolved.Mark, resolved.Key = all.mark, xxh3.Hash(key)
	}
	return resolved
}

func (all rules) mark(path string) source.Mark {
	matching := append(make([]*rule, 0, 8), all.plain[""]...)
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		matching = append(matching, all.plain[path[:end]]...)
	}
	for _, r := range all.wild {
		if r.matches(path) {
			matching = append(matching, r)
		}
	}
	slices.SortFunc(matching, strongestFirst)
	var mark source.Mark
	for _, r := range slices.Backward(matching) {
		r.apply(&mark, path)
	}
	if mark.HiddenBy != "" {
		mark.Included, mark.Pinned = false, false
	}
	return mark
}

// apply writes over what weaker rules said about the same matter.
func (r rule) apply(mark *source.Mark, path string) {
	switch r.Operation {
	case Exclude:
		if !mark.Pinned || r.Reason != Evicted {
			mark.HiddenBy = r.hiddenBy
		}
	case Include:
		mark.HiddenBy, mark.Included = "", true
	case Pin:
		mark.HiddenBy, mark.Pinned = "", true
	case Unpin:
		mark.Pinned = false
	case SetView:
		mark.View = r.Value
	case SetPriority:
		mark.Boost, _ = priorityFactor(r.Value)
	case MarkOutdated:
		mark.Outdated = mark.Outdated || !slices.Contains(r.Reread, path)
	}
}

// FromSettings turns the exclusions of a settings file into overlays.
func FromSettings(scope Layer, targets []string) []Overlay {
	var overlays []Overlay
	for _, target := range targets {
		// The settings were checked when they were read.
		if o, err := (Overlay{Target: strings.TrimPrefix(target, "/"), Operation: Exclude}).Normalized(); err == nil {
			o.Scope = scope
			overlays = append(overlays, o)
		}
	}
	return overlays
}

// Outranking finds an overlay on the same target that contradicts made from a
// narrower scope, which is why made may seem to do nothing.
func Outranking(overlays []Overlay, caller Caller, made Overlay) (Overlay, bool) {
	for _, o := range overlays {
		contradicts := o.Operation.Opposite() == made.Operation ||
			o.Operation == made.Operation && o.Value != made.Value ||
			o.Operation == Exclude && made.Operation == Pin || o.Operation == Pin && made.Operation == Exclude
		narrower := slices.Index(narrowestFirst, o.Scope) < slices.Index(narrowestFirst, made.Scope)
		if contradicts && narrower && o.HasTarget(made.Target) && o.AppliesTo(caller) {
			return o, true
		}
	}
	return Overlay{}, false
}

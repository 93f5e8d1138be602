package refactor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/change/edit"
	"pith/internal/find/binding"
	"pith/internal/find/symbol"
)

// draft is the project as some changes would leave it.
type draft struct {
	*binding.Resolver
	paths   []string
	changes map[string][]change // in order
	// starts gives the new offset of each change.
	starts map[string][]int
}

func rewrite(resolver *binding.Resolver, all []change) (*draft, error) {
	r := &draft{changes: map[string][]change{}, starts: map[string][]int{}}
	for _, c := range all {
		r.changes[c.path] = append(r.changes[c.path], c)
	}
	r.paths = slices.Sorted(maps.Keys(r.changes))
	texts := map[string][]byte{}
	for _, path := range r.paths {
		slices.SortStableFunc(r.changes[path], func(a, b change) int { return a.Offset - b.Offset })
		old, done := resolver.File(path).Text, 0
		var content []byte
		for _, c := range r.changes[path] {
			if c.Offset < done {
				return nil, fmt.Errorf("two renames change one place in %s; give each symbol one new name, in a call of its own", path)
			}
			content = append(content, old[done:c.Offset]...)
			r.starts[path] = append(r.starts[path], len(content))
			content, done = append(content, c.New...), c.end()
		}
		texts[path] = append(content, old[done:]...)
	}
	r.Resolver = resolver.WithTexts(texts)
	return r, nil
}

// before gives the old offset of a new one, and the change that wrote the text there, if one did.
func (r *draft) before(path string, offset int) (old int, by *change) {
	starts := r.starts[path]
	i := sort.SearchInts(starts, offset+1) - 1
	if i < 0 {
		return offset, nil
	}
	c := &r.changes[path][i]
	if past := offset - starts[i] - len(c.New); past >= 0 {
		return c.end() + past, nil
	}
	return c.Offset, c
}

// after gives the new offset of an old one. That of a change's text is the start of the change.
func (r *draft) after(path string, offset int) int {
	changes := r.changes[path]
	i := sort.Search(len(changes), func(i int) bool { return changes[i].Offset > offset }) - 1
	if i < 0 {
		return offset
	}
	if past := offset - changes[i].end(); past >= 0 {
		return r.starts[path][i] + len(changes[i].New) + past
	}
	return r.starts[path][i]
}

// recheck resolves the new texts. Each place that was rewritten must still mean the symbol, and no other may.
func (p Planner) recheck(one *renaming, before *binding.Resolver, after *draft) error {
	if !one.family[0].IsBound() {
		return p.recheckOutline(one)
	}
	own := map[place]bool{}
	var family []binding.Definition
	for _, c := range one.changes {
		own[place{c.path, c.Offset}] = true
		for _, d := range after.Declared(c.path, after.after(c.path, c.Offset), len(c.New)) {
			if c.declares && d.Name == one.To {
				family = append(family, d)
			}
		}
	}
	if len(family) == 0 {
		return fmt.Errorf("%s would not be a declared name there", one.To)
	}
	isOwn := func(path string, offset int) bool {
		old, by := after.before(path, offset)
		return by != nil && own[place{path, old}]
	}
	if err := p.checkRelatives(after, family, isOwn); err != nil {
		return err
	}
	search, err := after.Uses(family)
	if err != nil {
		return err
	}
	certain := map[place]bool{}
	for _, use := range search.Uses {
		old, _ := after.before(use.Path, use.Start)
		if !isOwn(use.Path, use.Start) {
			// A key that may stand for any member of its name makes a possible use of each, though they still mean their own.
			if use.Certainty == binding.Certain || !slices.ContainsFunc(after.At(after.File(use.Path), use.Start), func(m binding.Meaning) bool { return m.Certain }) {
				err = p.checkBystander(one, before, use, old)
			}
		} else if rival, found := after.Rival(use); found {
			err = fmt.Errorf("at %s, %s already means %s", p.at(after.Resolver, use.Path, use.Start), one.To, p.describe(rival))
		} else if use.Certainty == binding.Certain {
			certain[place{use.Path, old}] = true
		}
		if err != nil {
			return err
		}
	}
	for _, c := range one.changes {
		if c.isCertain && !certain[place{c.path, c.Offset}] {
			return p.captured(one, after, c, family)
		}
	}
	return nil
}

func (p Planner) at(resolver *binding.Resolver, path string, offset int) string {
	return p.where(path, resolver.File(path).Lines.At(offset))
}

// checkRelatives refuses a name that would make the symbol one thing with another, or override it.
func (p Planner) checkRelatives(after *draft, family []binding.Definition, isOwn func(path string, offset int) bool) error {
	for _, relative := range after.Family(family[0]) {
		switch at := p.where(relative.File.Path, relative.Line); {
		case !relative.Certain || isOwn(relative.File.Path, relative.Offset()):
		case slices.ContainsFunc(family, func(d binding.Definition) bool { return after.Same(d, relative.Definition) }):
			if p.withheld(relative.File.Path) {
				return fmt.Errorf("%s is already defined at %s", relative.Name, at)
			}
			return fmt.Errorf("%s is already defined at %s", relative.Qualified, at)
		default:
			return fmt.Errorf("%s is already a member at %s, and one would override the other", relative.Name, at)
		}
	}
	for _, member := range family {
		if reason, fixed := after.OutsideUse(member); fixed && member.IsMember() {
			return fmt.Errorf("as %s, %s", member.Name, reason)
		}
	}
	return nil
}

// checkBystander judges a place that has the new name already, and may mean the symbol afterwards.
func (p Planner) checkBystander(one *renaming, before *binding.Resolver, use binding.Use, old int) error {
	if use.Alias || use.Certainty > binding.Possible || use.Role == facts.Declared && use.Certainty != binding.Certain {
		return nil
	}
	file := before.File(use.Path)
	if file == nil {
		return nil
	}
	meanings := before.At(file, old)
	wasKnown := slices.ContainsFunc(meanings, func(m binding.Meaning) bool { return m.Certain })
	if use.Certainty == binding.Certain || wasKnown {
		return errors.New(p.at(before, use.Path, old) + " uses another " + one.To + ", which this one would hide or clash with")
	}
	return nil
}

// captured explains a rewritten place that no longer means the symbol.
func (p Planner) captured(one *renaming, after *draft, c change, family []binding.Definition) error {
	start := after.after(c.path, c.Offset)
	at := p.at(after.Resolver, c.path, start)
	for _, meaning := range after.Between(after.File(c.path), start, start+len(c.New)) {
		for _, other := range meaning.Definitions {
			if meaning.Name == one.To && !slices.Contains(family, other) {
				return fmt.Errorf("at %s, %s already means %s", at, one.To, p.describe(other))
			}
		}
	}
	return fmt.Errorf("at %s, %s would not mean this symbol", at, one.To)
}

// recheckOutline is all that can be checked of a symbol with no facts.
func (p Planner) recheckOutline(one *renaming) error {
	target := one.family[0]
	for _, other := range target.File.Outline.Symbols {
		if other.Qualified == strings.TrimSuffix(target.Qualified, target.Name)+one.To {
			return fmt.Errorf("%s is already defined at %s", one.To, p.where(target.File.Path, other.Line))
		}
	}
	return nil
}

// resume takes the possible uses that an earlier call left. It gives the symbol its old name again,
// in memory, and plans that call anew. If no symbol has the new name either, the error is absent.
func (p Planner) resume(ctx context.Context, resolver *binding.Resolver, rename Rename, absent error) (*renaming, error) {
	oldName := symbol.Name(strings.TrimSuffix(strings.TrimRight(rename.Symbol, "0123456789"), ":"))
	if !strings.Contains(rename.Symbol, ":") || strings.Contains(rename.Symbol, "::") {
		oldName = symbol.Name(rename.Symbol)
	}
	at := strings.LastIndex(rename.Symbol, oldName)
	if at < 0 {
		return nil, absent
	}
	back, err := p.planRename(ctx, resolver, Rename{Symbol: rename.Symbol[:at] + rename.To + rename.Symbol[at+len(oldName):], Path: rename.Path, To: oldName})
	if err != nil {
		return nil, absent
	}
	earlier, err := rewrite(resolver, back.changes)
	if err != nil {
		return nil, err
	}
	rename.Path, rename.Precise = back.family[0].File.Path, false
	one, err := p.planRename(ctx, earlier.Resolver, rename)
	if err != nil {
		return nil, err
	}
	for i, c := range one.changes {
		offset, by := earlier.before(c.path, c.Offset)
		if one.changes[i].Offset = offset; by != nil {
			one.changes[i].Name = edit.Name{Offset: offset, Old: by.Old, New: by.Old}
		}
	}
	one.changes = slices.CompactFunc(one.changes, func(a, b change) bool { return a.path == b.path && a.Offset == b.Offset })
	return one, nil
}

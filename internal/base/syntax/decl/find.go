package decl

import (
	"slices"
	"strings"
)

// Enclosing is the innermost symbol that holds a line, or nil. Of several that
// lie on just the same lines, it is the first.
func (o *Outline) Enclosing(line int) *Symbol {
	var innermost *Symbol
	for i := range o.Symbols {
		symbol := &o.Symbols[i]
		if symbol.Start > line {
			break
		}
		if line <= symbol.End && (innermost == nil || symbol.End-symbol.Start < innermost.End-innermost.Start) {
			innermost = symbol
		}
	}
	return innermost
}

// Find gives every symbol that a name path names, in the order of the text.
// Cart.total, Cart/total and Cart::total mean the same; owners may be left out
// from the left, unless a leading / anchors the path at the top of the file.
// A title counts only where no definition has the name.
func (o *Outline) Find(namePath string) []Symbol {
	var found []Symbol
	for _, i := range o.FindIndexes(namePath) {
		found = append(found, o.Symbols[i])
	}
	if slices.ContainsFunc(found, func(s Symbol) bool { return !IsTitled(s.Kind) }) {
		return slices.DeleteFunc(found, func(s Symbol) bool { return IsTitled(s.Kind) })
	}
	return found
}

// FindIndexes gives the places in Symbols of all that a name path names, titles too.
func (o *Outline) FindIndexes(namePath string) []int {
	namePath = strings.TrimSpace(namePath)
	if found := o.match(namePath); len(found) > 0 {
		return found
	}
	// An Objective-C method goes by the first word of its selector.
	if strings.HasSuffix(namePath, ":") && !strings.Contains(namePath, "::") {
		first, _, _ := strings.Cut(namePath, ":")
		return o.match(first)
	}
	// As copied from code or a document: (*Cart).total, total(), Cart#total, ## Usage, Cart.Companion.empty.
	plain := strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(namePath, "()"), "#"))
	if plain == namePath && !strings.ContainsAny(plain, "(#\\:`$<[") && !strings.Contains(plain, "Companion") {
		return nil
	}
	if found := o.match(strings.ReplaceAll(plain, "`", "")); len(found) > 0 {
		return found
	}
	spellings := strings.NewReplacer("(*", "", "(", "", ").", ".", "::", ".", "#", ".", `\`, ".", ":", ".", "$", "", "Companion.", "", "Companion/", "")
	return o.match(spellings.Replace(withoutTypeArguments(plain)))
}

// withoutTypeArguments turns Mutex<T>::lock into Mutex::lock, and Set[T].Add into
// Set.Add. Brackets that do not pair, as in operator<, are part of the name.
func withoutTypeArguments(namePath string) string {
	var bare strings.Builder
	depth := 0
	for _, r := range namePath {
		switch {
		case r == '<' || r == '[':
			depth++
		case depth > 0 && (r == '>' || r == ']'):
			depth--
		case depth == 0:
			bare.WriteRune(r)
		}
	}
	if depth > 0 || strings.Contains(namePath, "operator") {
		return namePath
	}
	return bare.String()
}

func (o *Outline) match(namePath string) []int {
	rest, anchored := strings.CutPrefix(namePath, "/")
	rest = strings.TrimSuffix(rest, "/")
	var found []int
	for i := range o.Symbols {
		symbol := &o.Symbols[i]
		// A heading may itself start or end with a slash.
		owners, matched := cutPath(symbol, namePath)
		if matched && anchored && !strings.HasPrefix(symbol.Qualified[len(owners):], "/") {
			matched = false
		}
		if !matched && rest != namePath {
			owners, matched = cutPath(symbol, rest)
			matched = matched && (!anchored || owners == "" || o.isNamespace(strings.TrimSuffix(owners, ".")))
		}
		if matched {
			found = append(found, i)
		}
	}
	return found
}

// cutPath takes a path off the end of a symbol's qualified name. Names may hold
// separators, so the two are compared from the right and never split.
func cutPath(symbol *Symbol, path string) (owners string, matched bool) {
	owners = symbol.Qualified
	for path != "" && owners != "" {
		last, wanted := owners[len(owners)-1], path[len(path)-1]
		switch {
		case last == wanted, last == '.' && wanted == '/':
			path = path[:len(path)-1]
		case last == '.' && strings.HasSuffix(path, "::"):
			path = path[:len(path)-2]
		default:
			return "", false
		}
		owners = owners[:len(owners)-1]
	}
	coversName := len(symbol.Qualified)-len(owners) >= len(symbol.Name)
	return owners, path == "" && coversName && (owners == "" || strings.HasSuffix(owners, "."))
}

func (o *Outline) isNamespace(qualified string) bool {
	for i := range o.Symbols {
		if o.Symbols[i].Kind == Namespace && o.Symbols[i].Qualified == qualified {
			return true
		}
	}
	return false
}

// Children gives the places of each symbol's members: those inside its text, and
// those declared apart from it, as Go's and Rust's methods are.
func (o *Outline) Children() func(parent int) []int {
	inside, byOwner := map[int][]int{}, map[string][]int{}
	for i := range o.Symbols {
		symbol := &o.Symbols[i]
		inside[symbol.Parent], byOwner[symbol.Owner()] = append(inside[symbol.Parent], i), append(byOwner[symbol.Owner()], i)
	}
	return func(parent int) []int {
		owner, children := &o.Symbols[parent], slices.Clone(inside[parent])
		for _, i := range byOwner[owner.Qualified] {
			above := o.Symbols[i].Parent
			apart := above == owner.Parent || above >= 0 && (o.Symbols[above].Kind == Impl || o.Symbols[above].Kind == Constructor)
			if apart && above != parent && !IsTitled(owner.Kind) {
				children = append(children, i)
			}
		}
		slices.Sort(children)
		return children
	}
}

// Depth is the number of symbols whose text holds this one.
func (o *Outline) Depth(symbol int) int {
	depth := 0
	for parent := o.Symbols[symbol].Parent; parent >= 0; parent = o.Symbols[parent].Parent {
		depth++
	}
	return depth
}

package lang

import (
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

type (
	node     = grammar.Node
	found    = grammar.Found
	rule     = grammar.Rule
	rewriter = grammar.Rewriter
	walker   = grammar.Walker
	ref      = facts.Ref
)

// shownWith exports what has one of some modifiers.
func shownWith(words string) func(*node, string, string) bool {
	return func(_ *node, _, modifiers string) bool { return hasWord(modifiers, words) }
}

// hiddenWith exports all but what has one of some modifiers.
func hiddenWith(words string) func(*node, string, string) bool {
	return func(_ *node, _, modifiers string) bool { return !hasWord(modifiers, words) }
}

func hasWord(text, list string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool { return words.Among(word, list) })
}

// constantInCapitals takes a name such as MAX_SIZE for a constant's.
func constantInCapitals(_ *node, f *found) bool {
	if f.Name == strings.ToUpper(f.Name) && f.Name != strings.ToLower(f.Name) {
		f.Kind = decl.Constant
	}
	return true
}

// constantWith takes what has one of some modifiers for a constant.
func constantWith(words string) func(*node, *found) bool {
	return func(n *node, f *found) bool {
		if hasWord(n.Text()[:max(f.NameAt-n.Start, 0)], words) {
			f.Kind = decl.Constant
		}
		return true
	}
}

// publicField exports a record's component, which has no modifier that says so.
func publicField(_ *node, f *found) bool {
	f.Exported = true
	return true
}

// promoted makes a field of a constructor's parameter.
func promoted(n *node, f *found) bool {
	f.Promoted, f.Exported = true, !hasWord(n.Text()[:max(f.NameAt-n.Start, 0)], "private")
	return true
}

// testKind tells by a function's name whether it opens a suite, a test, or neither.
func testKind(function, suites, tests string) string {
	switch {
	case words.Among(function, suites):
		return decl.Suite
	case words.Among(function, tests):
		return decl.Test
	}
	return ""
}

// takeTitle names a test by a string, on one line and without its quotes.
func takeTitle(f *found, kind string) bool {
	f.Name, f.Kind = decl.Title(f.Name), kind
	return true
}

// leaves goes down from some nodes by one step again and again, and gives the nodes of some types that it meets.
func leaves(from []*node, step, types string) (met []*node) {
	for _, n := range from {
		if n.Is(types) {
			met = append(met, n)
		} else {
			met = append(met, leaves(n.All(step), step, types)...)
		}
	}
	return met
}

// splitOwner turns a name such as Orders::Line into Line, owned by Orders.
func splitOwner(f *decl.Found, separator string) {
	if at := strings.LastIndex(f.Name, separator); at >= 0 && at+len(separator) < len(f.Name) {
		f.Owner = strings.Trim(strings.ReplaceAll(f.Name[:at], separator, "."), ".")
		f.Name = f.Name[at+len(separator):]
	}
}

// importOf reads a path such as java.util.List, whose last part is a name or a wildcard.
func importOf(path, separator, alias string) decl.Import {
	at := strings.LastIndex(path, separator)
	switch last := path[max(at, 0):]; {
	case at <= 0:
		return decl.Import{Path: path, Alias: alias}
	case last == separator+"*", last == separator+"_":
		return decl.Import{Path: path[:at], Wildcard: true}
	}
	return decl.Import{Path: path[:at], Names: []decl.ImportedName{{Name: path[at+len(separator):], Alias: alias}}}
}

func unquote(text string) string { return strings.Trim(text, "\"'`") }

// maxKeyDepth is how deep the keys of a data file are outlined, and maxNesting
// how deep a scanner follows blocks.
const (
	maxKeyDepth = 6
	maxNesting  = 40
)

func startsInUpperCase(name string) bool { return strings.IndexFunc(name, unicode.IsUpper) == 0 }

// joint marks the side of a word on which a program joins more to it, as "on_#{event}" or do_##name does.
const joint = "#"

// namePieces gives the beginnings and endings of a name, at each underscore, from which a program may put it together.
func namePieces(name string) (pieces []string) {
	for at := 1; at < len(name); at++ {
		if name[at] == '_' {
			pieces = append(pieces, name[:at+1]+joint, joint+name[at:])
		}
	}
	return pieces
}

package references

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/words"
	"pith/internal/find/scope"
)

var (
	decorator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:@|#\[|^\s*\[)(?:\w+(?:\.|::))*(\w+)`) })
	// The language picks what has one of these words by its place or its type.
	dispatchWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:[oO]verride|operator|implicit|given)\b`) })
	wordOnly     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[#$\pL_][$\pL\pN_]*[?!=]?$`) })
)

// UnnamedUse says why the symbol is used where its name does not stand, or is "".
func (r *Result) UnnamedUse() string {
	if slices.ContainsFunc(r.Definitions, isCalledImplicitly) {
		return "the language or a library calls this without naming it"
	}
	return ""
}

// PossibleUnnamedUse says why it may be, or is "".
func (r *Result) PossibleUnnamedUse() string {
	for _, definition := range r.Definitions {
		if isDefaultExport(definition) && len(r.resolver.Imports.Importers(definition.File.Path)) == 0 {
			return "it is the default export of a file that nothing imports, so a framework may load it by path"
		}
		if reason := mayBeCalledFromOutside(r.resolver, definition); reason != "" {
			return reason
		}
	}
	return ""
}

func isCalledImplicitly(d scope.Definition) bool {
	name, family := d.Name, d.File.Family
	switch {
	case name == "main", name == "Main", name == "init" && family == "go":
		return true
	case strings.HasPrefix(name, "__") && (strings.HasSuffix(name, "__") || family == "php" || family == "lua"):
		return true
	case decl.IsCallable(d.Kind) && (!wordOnly().MatchString(name) || strings.HasPrefix(name, "operator") && family == "c"):
		return true // an operator, a destructor or [Symbol.iterator]
	}
	_, afterParameters, _ := strings.Cut(d.Signature, ")")
	return d.ImplementsTrait() || dispatchWord().MatchString(d.Head()) && family != "go" || family == "c" && dispatchWord().MatchString(afterParameters)
}

func mayBeCalledFromOutside(resolver *scope.Resolver, d scope.Definition) string {
	isGo := d.File.Family == "go"
	head := d.Head()
	// Only where the compiler enforces it does a member's visibility keep a library out.
	isSealed := words.Among("private", head) || words.Among(d.File.Family, "java csharp") && !d.Exported && !words.Among("protected", head)
	isConventional := words.Among(d.Name, conventionalMethods[d.File.Family]) || words.Among(d.Name, conventionalMethods[d.File.Outline.Language])
	if d.IsMember() && (!isGo || d.Kind == decl.Method) && isConventional && (!isSealed || words.Among(d.Name, serialHooks)) {
		return "the language or its standard library may call a method of this name"
	}
	if isGo && d.Kind == decl.Method && d.Exported && resolver.Imports.RequiresLibraries(d.File.Path) {
		return "a library may call this through an interface of its own"
	}
	for _, match := range decorator().FindAllStringSubmatch(head, -1) {
		if !words.Among(match[1], inertDecorators) {
			return "it is marked " + match[1] + ", so a library may use it"
		}
	}
	if d.IsMember() && !isGo && !isSealed && d.File.Outline.Language != "kotlin" { // Kotlin must say override
		for _, base := range resolver.ForeignBases(d) {
			if !isInertBase(base) {
				return "its type extends " + base + ", which is not in the project and may use it"
			}
		}
	}
	return ""
}

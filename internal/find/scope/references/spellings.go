package references

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/find/scope"
	"pith/internal/find/symbol"
)

// sought is one spelling of the symbol.
type sought struct {
	name string
	// weakest caps the certainty of what is found.
	weakest Kind
	// isExported says that a module offers the alias, so that it may follow a receiver of unknown type.
	isExported bool
	// fits is set for a spelling that a language derives from the symbol's own.
	// It says where that can stand.
	fits func(file *scope.File, offset int) bool
}

var (
	assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:,[\w@.\s,]*)?[-+*/%|&^<>]{0,2}=[^=~>]`) })
	accessor   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:get|set|is)(\p{Lu}+)(.*)`) })
)

func withSpelling(spellings []sought, added sought) []sought {
	if added.name == "" || slices.ContainsFunc(spellings, func(known sought) bool { return known.name == added.name }) {
		return spellings
	}
	return append(spellings, added)
}

// otherSpellings gives the names under which a symbol is used with no mention of its own.
func otherSpellings(definitions []scope.Definition) []sought {
	var spellings []sought
	for _, definition := range definitions {
		for _, spelling := range spellingsOf(definition) {
			spellings = withSpelling(spellings, spelling)
		}
	}
	return spellings
}

func spellingsOf(d scope.Definition) []sought {
	if owner := constructed(d); owner != "" && owner != d.Name {
		return []sought{{name: owner, weakest: Possible}}
	}
	if field, isSetter := strings.CutSuffix(d.Name, "="); isSetter && wordOnly().MatchString(d.Name) {
		field = strings.TrimSuffix(field, "_") // as Scala writes it
		return []sought{{name: field, weakest: Possible, fits: func(file *scope.File, offset int) bool {
			return file.Family == d.File.Family && assignment().Match(file.Text[offset+len(field):])
		}}}
	}
	if short, isAttribute := strings.CutSuffix(d.Name, "Attribute"); isAttribute && d.File.Family == "csharp" && d.Kind == decl.Class {
		return []sought{{name: short, weakest: Possible, fits: func(file *scope.File, offset int) bool {
			return file.Family == "csharp" && file.InSquareBrackets(offset)
		}}}
	}
	if d.File.Family == "java" {
		return accessorSpellings(d)
	}
	return nil
}

// accessorSpellings joins Java's getNick and setNick to the nick of Kotlin, or of Lombok.
func accessorSpellings(d scope.Definition) (spellings []sought) {
	in := func(language string, names ...string) {
		fits := func(file *scope.File, _ int) bool { return file.Outline.Language == language }
		for _, name := range names {
			spellings = append(spellings, sought{name: name, weakest: Possible, fits: fits})
		}
	}
	isJava := d.File.Outline.Language == "java"
	if parts := accessor().FindStringSubmatch(d.Name); parts != nil && isJava && d.Kind == decl.Method {
		capitals, rest := parts[1], parts[2]
		if last := len(capitals) - 1; last > 0 && rest != "" { // getURLPath is urlPath
			capitals, rest = capitals[:last], capitals[last:]+rest
		}
		in("kotlin", strings.ToLower(capitals)+rest)
		if strings.HasPrefix(d.Name, "set") {
			in("kotlin", "is"+d.Name[len("set"):])
		}
	}
	isValue := slices.Contains([]string{decl.Field, decl.Property, decl.Variable, decl.Constant}, d.Kind) && !d.IsLocal()
	if isValue && d.Name != "" && (!isJava || bytes.Contains(d.File.Text, []byte("lombok"))) {
		capital := strings.ToUpper(d.Name[:1]) + d.Name[1:]
		in("java", "get"+capital, "is"+capital, "set"+capital)
		if flag, isFlag := strings.CutPrefix(d.Name, "is"); isFlag {
			in("java", "set"+flag)
		}
	}
	return spellings
}

// derived judges a place that fits a derived spelling.
func (j *judge) derived(file *scope.File, offset int, name string) Kind {
	if file.Regions.At(offset) != syntax.Code || file.DeclaredAt(offset, name) != nil {
		return namesake
	}
	meaning := j.resolver.Resolve(file, offset, name)
	isOfAnotherType := func(found scope.Definition) bool {
		return found.IsMember() && !j.any(func(target scope.Definition) bool { return j.resolver.AreKin(target, found) })
	}
	if meaning.Kind == scope.Local || meaning.Kind == scope.Defined && !meaning.Doubtful && isOfAnotherType(meaning.Definitions[0]) {
		return namesake
	}
	return Possible
}

// constructed is the name of the class that a constructor makes, or "".
func constructed(definition scope.Definition) string {
	if definition.Kind == decl.Constructor || slices.Contains([]string{"__init__", "__new__", "initialize", "__construct"}, definition.Name) {
		return symbol.Name(definition.Owner())
	}
	return ""
}

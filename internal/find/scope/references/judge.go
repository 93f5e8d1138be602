package references

import (
	"path"
	"slices"
	"strings"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/find/scope"
)

// judge decides whether a place means one of the target definitions.
type judge struct {
	resolver *scope.Resolver
	targets  []scope.Definition
	verdicts map[scope.Definition]Kind
	embedded map[scope.Definition]bool
}

func newJudge(resolver *scope.Resolver, targets []scope.Definition) *judge {
	j := &judge{resolver, targets, map[scope.Definition]Kind{}, map[scope.Definition]bool{}}
	for _, target := range targets {
		j.verdicts[target] = Certain
	}
	return j
}

func (j *judge) any(test func(scope.Definition) bool) bool {
	return slices.ContainsFunc(j.targets, test)
}

func (j *judge) place(file *scope.File, offset int, name string) Kind {
	if j.any(func(target scope.Definition) bool { return target.File.Family == "javascript" }) && isCodeInMDX(file, offset) {
		return Possible
	}
	if isProse(file) || file.Regions.At(offset) == syntax.Comment {
		return InComment
	}
	declared := file.DeclaredAt(offset, name)
	if declared != nil && !file.Imports(offset, name) && j.definition(scope.Definition{File: file, Symbol: declared}) == Certain {
		return Declaration
	}
	isProgram := scope.IsProgram(file.Outline.Language)
	switch {
	case file.Regions.At(offset) == syntax.String:
		return j.inString(file, offset, name)
	case !isProgram:
		return InString
	case !j.any(func(target scope.Definition) bool { return scope.IsProgram(target.File.Outline.Language) }):
		return Possible
	}
	meaning := j.resolver.Resolve(file, offset, name)
	if !j.any(func(target scope.Definition) bool { return target.File.Family == file.Family }) {
		if meaning.Kind == scope.Unknown {
			return InString // perhaps through a binding between the languages
		}
		return namesake
	}
	verdict := j.meaning(file, offset, name, meaning, file.FormAt(offset, name))
	if verdict >= weaklyNamesake {
		if other, form, isShorthand := j.resolver.ResolveOtherHalf(file, offset, name); isShorthand {
			return min(verdict, max(Possible, j.meaning(file, offset, name, other, form)))
		}
	}
	return verdict
}

func (j *judge) meaning(file *scope.File, offset int, name string, meaning scope.Meaning, form scope.Form) Kind {
	isForeign := meaning.Kind == scope.Foreign || meaning.Kind == scope.Module && !j.resolver.IsInProject(meaning)
	if isForeign && form == scope.Member && j.any(scope.Definition.MayExtendAnyType) {
		return Possible
	}
	switch meaning.Kind {
	case scope.Defined:
		verdict := j.definitions(meaning)
		if verdict == namesake && form == scope.Member && file.IsDuckTyped() && meaning.Definitions[0].IsMember() && j.any(scope.Definition.IsMember) {
			return weaklyNamesake
		}
		return verdict
	case scope.Module:
		return j.module(file, meaning, name)
	case scope.Local:
		return j.local(file, meaning)
	case scope.Foreign:
		return namesake
	}
	return j.unknown(file, offset, form)
}

func isProse(file *scope.File) bool {
	// Elsewhere, a .txt may be a list of requirements or a build script.
	inDocs := strings.Contains("/"+file.Path, "/docs/") || strings.Contains("/"+file.Path, "/doc/")
	return source.RoleOf(file.Path)&source.Prose != 0 && (inDocs || path.Ext(file.Path) != ".txt")
}

func (j *judge) inString(file *scope.File, offset int, name string) Kind {
	switch {
	case file.IsImportPath(offset):
		return namesake
	case file.IsDocstring(offset):
		return InComment
	case file.Family == "python" && j.definitions(j.resolver.ResolveQuoted(file, offset, name)) == Certain:
		return Possible // an entry of __all__, or a type in quotes
	}
	return InString
}

func (j *judge) definitions(meaning scope.Meaning) Kind {
	best, worst := namesake, Certain
	for _, candidate := range meaning.Bodies() {
		verdict := j.definition(candidate)
		best, worst = min(best, verdict), max(worst, verdict)
	}
	if best == Certain && (worst != Certain || meaning.Doubtful) {
		return Possible
	}
	return best
}

// definition says whether a use of a definition is a use of the target.
func (j *judge) definition(candidate scope.Definition) Kind {
	verdict, known := j.verdicts[candidate]
	if known {
		return verdict
	}
	switch {
	case j.any(func(target scope.Definition) bool {
		return candidate.Same(target) || constructs(candidate, target) || constructs(target, candidate)
	}):
		verdict = Certain
	case j.any(func(target scope.Definition) bool {
		return target.Name == candidate.Name && target.File.Family == candidate.File.Family && j.resolver.MayDispatch(target, candidate)
	}):
		verdict = Possible
	default:
		verdict = namesake
	}
	j.verdicts[candidate] = verdict
	return verdict
}

func constructs(constructor, class scope.Definition) bool {
	return constructed(constructor) != "" && constructor.Owner() == class.Qualified && (constructor.File == class.File || class.File.Family == "c")
}

// module judges a name that comes from outside the project, unless its import
// only failed to resolve: that is likely if it names the target's file or folder.
func (j *judge) module(file *scope.File, meaning scope.Meaning, name string) Kind {
	if meaning.Doubtful {
		return Possible
	}
	if j.resolver.IsInProject(meaning) {
		// In CommonJS a module can be the function itself.
		if j.any(func(target scope.Definition) bool { return j.resolver.IsModuleOf(meaning, target) }) {
			return Certain
		}
		return namesake
	}
	segments := strings.FieldsFunc(strings.TrimSuffix(meaning.Import.Path, name), func(r rune) bool { return strings.ContainsRune(`./:\@`, r) })
	resembles := func(target scope.Definition) bool {
		stem, _, _ := strings.Cut(path.Base(target.File.Path), ".")
		folder := path.Base(strings.TrimSuffix(path.Dir(target.File.Path), "/src"))
		return !target.IsMember() && (slices.Contains(segments, folder) || slices.Contains(segments, stem) && target.File.Family != "go")
	}
	switch {
	case j.any(resembles):
		return Possible
	case file.Family != "go" && j.any(func(target scope.Definition) bool { return !target.IsMember() && !target.IsLocal() && target.Exported }):
		return weaklyNamesake
	}
	return namesake
}

func (j *judge) local(file *scope.File, meaning scope.Meaning) Kind {
	// pytest hands a fixture to the parameters that bear its name.
	isFixture := func(target scope.Definition) bool {
		return file.Family == "python" && strings.Contains(target.Head(), "fixture")
	}
	if j.any(isFixture) || meaning.Doubtful && j.any(scope.Definition.IsMember) {
		return Possible
	}
	return namesake
}

// unknown judges a name that could not be resolved, by where a name of the
// target's kind could stand at all.
func (j *judge) unknown(file *scope.File, offset int, form scope.Form) Kind {
	couldBe := func(target scope.Definition) bool {
		switch {
		case target.File.Family != file.Family, target.IsLocal() && target.File != file:
			return false
		case file.Family == "go" && !target.Exported && path.Dir(file.Path) != path.Dir(target.File.Path):
			return false
		case file.Family == "go" && form != scope.Bare && decl.HasMembers(target.Kind):
			return j.isEmbedded(target) // which makes a field of the type's name
		case form == scope.Key:
			return target.IsMember() && (file.Family != "go" || target.Kind == decl.Field)
		case target.IsMember():
			return form == scope.Member || !slices.Contains([]string{"go", "python"}, file.Family)
		case form == scope.Bare:
			return file.Family != "go" || path.Dir(file.Path) == path.Dir(target.File.Path) || file.HasWildcard()
		}
		return file.Family != "go" && (file.Family != "rust" || file.Text[offset-1] == ':')
	}
	if j.any(couldBe) {
		return Possible
	}
	return namesake
}

func (j *judge) isEmbedded(target scope.Definition) bool {
	embedded, known := j.embedded[target]
	if !known {
		embedded = j.resolver.IsEmbedded(target)
		j.embedded[target] = embedded
	}
	return embedded
}

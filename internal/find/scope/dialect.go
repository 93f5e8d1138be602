package scope

// dialect is what tells one language's scoping from another's.
type dialect struct {
	// declarers are the keywords that stand before a new variable.
	declarers []string
	// typeFirst: a variable is declared as "Cart cart".
	typeFirst bool
	// assignmentDeclares: "x = 1" makes x local.
	assignmentDeclares bool
	// functionScoped: a variable lasts to the end of its function, not of its braces.
	functionScoped bool
	// implicitThis: a method reaches its type's members by their bare names.
	implicitThis bool
	// packaged: files that declare one package see each other's names.
	packaged bool
	// global: every file sees every other's names, with no import.
	global bool
	// keyMark follows the name of a field or an argument, as in {total: 1} or f(total=1).
	keyMark byte
}

func dialectOf(language string) dialect {
	switch language {
	case "go":
		return dialect{declarers: []string{"var", "const", "type"}, packaged: true, keyMark: ':'}
	case "python", "notebook":
		return dialect{declarers: []string{"as", "lambda", "global"}, assignmentDeclares: true, functionScoped: true, keyMark: '='}
	case "javascript", "typescript", "vue", "svelte", "astro":
		return dialect{declarers: []string{"var", "let", "const"}, keyMark: ':'}
	case "rust":
		return dialect{declarers: []string{"let"}, keyMark: ':'}
	case "java", "groovy":
		return dialect{typeFirst: true, implicitThis: true, packaged: true}
	case "csharp":
		return dialect{typeFirst: true, implicitThis: true, packaged: true, keyMark: ':'}
	case "kotlin", "scala":
		return dialect{declarers: []string{"val", "var"}, implicitThis: true, packaged: true, keyMark: '='}
	case "swift":
		return dialect{declarers: []string{"let", "var"}, implicitThis: true, global: true, keyMark: ':'}
	case "dart":
		return dialect{typeFirst: true, implicitThis: true, keyMark: ':'}
	case "c", "cpp", "objc":
		return dialect{typeFirst: true, implicitThis: true, global: true}
	case "php":
		return dialect{typeFirst: true, assignmentDeclares: true, functionScoped: true, packaged: true, global: true}
	case "ruby":
		return dialect{assignmentDeclares: true, functionScoped: true, implicitThis: true, global: true, keyMark: ':'}
	case "lua":
		return dialect{declarers: []string{"local"}, functionScoped: true, global: true, keyMark: '='}
	case "shell", "awk":
		return dialect{declarers: []string{"local"}, functionScoped: true, global: true}
	case "sql", "protobuf", "elixir", "ocaml", "terraform", "zig":
		return dialect{global: true}
	}
	return dialect{}
}

// IsDuckTyped reports whether a value in the file may be of any type with the right members, whatever is declared.
func (f *File) IsDuckTyped() bool {
	return f.Family == "python" || f.Family == "javascript" || f.Family == "ruby" || f.Family == "lua"
}

// IsProgram reports whether a language has names that refer to definitions,
// unlike data, markup and prose.
func IsProgram(language string) bool {
	d := dialectOf(language)
	return d.declarers != nil || d.typeFirst || d.global
}

package lang

import (
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

var zig = Language{
	Name:       "zig",
	Extensions: ".zig",
	Lexer:      lex.Rules{lex.SlashComment, {Kind: lex.String, Open: `\\`, Close: "\n"}, lex.Quoted(`"`), lex.Character},
	NeverAfter: ". ( = & ! ? * try return",
	MayMean:    visibleOutside,
	Scan: func(out *decl.Builder, rules lex.Rules) {
		z := zigScanner{rules.Tokens(out.Text).Paired(), out}
		z.members(0, z.Len(), decl.Struct, 0)
		z.imports()
	},
	Bracketed:   true,
	CountsEnums: true,
}

type zigScanner struct {
	*lex.Tokens
	out *decl.Builder
}

// members reads the inside of a container. A file is one too.
func (z zigScanner) members(first, limit int, container string, depth int) {
	for first < limit && depth < maxNesting {
		keyword := first
		for z.Is(keyword, "pub export extern inline noinline threadlocal comptime") && z.Kind(keyword+1) != ':' || z.Kind(keyword) == lex.Text {
			keyword++
		}
		last := z.Next(keyword) - 1
		switch {
		case keyword >= limit, z.Kind(keyword) == '{':
		case z.Is(keyword, "fn"):
			last = z.function(first, keyword, limit, depth)
		case z.Is(keyword, "const var"):
			last = z.variable(first, keyword, limit, depth)
		case z.Is(keyword, "test") && z.Kind(keyword+1) != ':':
			last = z.test(keyword, limit, depth)
		case z.Is(keyword, "usingnamespace"):
			last = z.Seek(keyword, limit, ";")
		default:
			last = z.field(first, keyword, limit, container)
			z.containersIn(keyword, last+1, depth)
		}
		first = max(last, first) + 1
	}
}

// declare also reads a name written as @"any text".
func (z zigScanner) declare(kind string, first, name, body, last int) decl.Found {
	if z.Kind(name) == '@' && z.Kind(name+1) == lex.Text {
		name++
	}
	found := z.Declaration(kind, first, name, body, last)
	found.Name, found.Exported = unquote(found.Name), z.Is(first, "pub export")
	if z.Kind(name) != lex.Word && z.Kind(name) != lex.Text || found.Name == "_" {
		found.Name = ""
	}
	return found
}

func (z zigScanner) function(first, keyword, limit, depth int) (last int) {
	// The result's type may have braces of its own, as error{Full}!void has.
	body := z.Seek(keyword, limit, "{ ;")
	for body < limit && z.Kind(body) == '{' && (z.containerAt(body) != "" || z.Kind(body-1) == ')' && z.Is(z.Previous(body-1), "switch")) {
		body = z.Seek(z.Next(body), limit, "{ ;")
	}
	last = min(z.Next(body), limit) - 1
	z.out.Add(z.declare(decl.Function, first, keyword+1, body, last))
	z.containersIn(body+1, last, depth)
	return last
}

// containerAt is the kind of type whose members a brace opens, or "".
func (z zigScanner) containerAt(brace int) string {
	keyword := brace - 1
	if z.Kind(keyword) == ')' {
		keyword = z.Previous(keyword)
	}
	switch {
	case z.Kind(brace) != '{', z.Kind(keyword-1) == '.':
	case z.Is(keyword, "struct union opaque"):
		return decl.Struct
	case z.Is(keyword, "enum error"):
		return decl.Enum
	}
	return ""
}

// containersIn finds the types in a body or a value. What a generic function
// returns has no name, so its members are the function's.
func (z zigScanner) containersIn(i, limit, depth int) {
	for ; i < limit && depth < maxNesting; i++ {
		if z.Is(i, "const") && z.Kind(i+2) == '=' && z.Is(i+3, "struct union enum packed extern") {
			i = max(i, z.variable(i, i, limit, depth+1))
		} else if kind := z.containerAt(i); kind != "" {
			z.members(i+1, z.At(i).Partner, kind, depth+1)
			i = z.Next(i) - 1
		}
	}
}

func (z zigScanner) variable(first, keyword, limit, depth int) (last int) {
	end := keyword + 1
	for end < limit && z.Kind(end) != ';' && (!z.At(end).First || !z.Is(end, "pub const var test") || z.At(end).Indent > z.At(first).Indent) {
		end = z.Next(end)
	}
	if last = end; end >= limit || z.Kind(end) != ';' {
		last = min(end, limit) - 1
	}
	value := z.Seek(keyword, last, "=") + 1
	// A private name for a module, or for something in one, declares nothing new.
	if z.Is(value+1, "import") && !z.Is(first, "pub") || !z.Is(first, "pub") && z.isAlias(keyword+1, value, last) {
		return last
	}
	found := z.declare(decl.Variable, first, keyword+1, last, last)
	found.Body = min(found.Body, lex.LineEnd(z.Source, found.NameAt))
	if z.Is(keyword, "const") {
		found.Kind = decl.Constant
	}
	if brace := z.Seek(value, last, "{"); z.Is(value, "struct union enum opaque error packed extern") && z.containerAt(brace) != "" {
		found.Kind, found.Body = z.containerAt(brace), z.At(brace-1).End
	}
	z.out.Add(found)
	z.containersIn(value, last, depth)
	return last
}

// isAlias recognises const Allocator = std.mem.Allocator.
func (z zigScanner) isAlias(name, value, semicolon int) bool {
	for value < semicolon && z.Kind(value) == lex.Word && z.Kind(value+1) == '.' {
		value += 2
	}
	return value+1 == semicolon && z.Kind(value-1) == '.' && z.Text(value) == z.Text(name)
}

func (z zigScanner) test(keyword, limit, depth int) (last int) {
	body := z.Seek(keyword, limit, "{")
	last = min(z.Next(body), limit) - 1
	if body > keyword+1 {
		found := z.Declaration(decl.Test, keyword, keyword+1, body, last)
		found.Name = decl.Title(z.Span(keyword+1, body-1))
		z.out.Add(found)
		z.containersIn(body+1, last, depth)
	}
	return last
}

func (z zigScanner) field(first, name, limit int, container string) (last int) {
	comma := name
	for comma < limit && !z.Is(comma, ", ;") && (!z.At(comma).First || !z.Is(comma, "pub fn const var") || comma == name) {
		comma = z.Next(comma)
	}
	comma = min(comma, limit)
	found, after := z.declare(decl.Field, first, name, comma, comma-1), name+1
	if z.Kind(name) == '@' {
		after++
	}
	if found.Exported = true; container == decl.Enum {
		found.Kind = decl.Constant
	}
	if z.Is(after, ": =") || after == comma {
		found.Body = min(found.Body, lex.LineEnd(z.Source, found.NameAt))
		z.out.Add(found)
	}
	if z.Is(comma, ", ;") {
		return comma
	}
	return comma - 1
}

func (z zigScanner) imports() {
	for i := range z.Len() {
		if z.Kind(i) != '@' || !z.Is(i+1, "import") || z.Kind(i+3) != lex.Text {
			continue
		}
		module := decl.Import{Path: unquote(z.Text(i + 3)), Wildcard: z.Is(i-1, "usingnamespace")}
		if module.Relative = strings.HasSuffix(module.Path, ".zig"); z.Kind(i-1) == '=' && z.Kind(i+5) == ';' {
			module.Alias = z.Text(i - 2)
		}
		z.out.Import(z.At(i).Start, module)
	}
}

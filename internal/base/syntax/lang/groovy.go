package lang

import (
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

// Groovy is scanned, because its tree-sitter grammar knows no constructor, enum or trait.
var groovy = Language{
	Name:         "groovy",
	Extensions:   ".groovy .gradle .gvy .jenkinsfile",
	FileNames:    "Jenkinsfile",
	Interpreters: "groovy",
	Lexer: lex.Rules{
		lex.SlashComment, lex.BlockComment, {Kind: lex.Comment, Open: "#!", Close: "\n", Adapt: lex.After("")},
		lex.Long(`"""`, "${", "$"), lex.Long(`'''`), lex.Quoted(`"`, "${", "$"), lex.Quoted(`'`),
		{Kind: lex.String, Open: "$/", Close: "/$", Operand: true},
		{Kind: lex.String, Open: "/", Close: "/", Escapes: true, OneLine: true, Operand: true},
	},
	NeverAfter: ". < = @ ! return new extends implements throws instanceof",
	Scan: func(out *decl.Builder, rules lex.Rules) {
		g := groovyScanner{rules.Tokens(out.Text).Paired(), out}
		g.block(0, g.Len(), "", 0)
	},
	Bracketed: true,
}

type groovyScanner struct {
	*lex.Tokens
	out *decl.Builder
}

// groovyStatement is where a statement's parts are, as tokens.
type groovyStatement struct {
	first, head, word int // its start, and that past the annotations and past the modifiers
	end               int // the token after it
}

const groovyModifiers = "public protected private static final abstract synchronized transient volatile native strictfp sealed def var"

// block reads the statements of a script, or of the class with a name.
func (g groovyScanner) block(first, limit int, class string, depth int) {
	for first < limit && depth < maxNesting {
		s := groovyStatement{first: first, head: g.afterAnnotations(first)}
		for s.word = s.head; g.Is(s.word, groovyModifiers) || g.Is(s.word, "default") && class != ""; {
			s.word = g.afterAnnotations(s.word + 1)
		}
		s.end = g.statementEnd(s.word, limit)
		switch {
		case s.word >= limit, g.Kind(s.word) == ';':
		case g.Is(s.word, "package"):
			g.out.Outline.Package = strings.TrimSuffix(g.Span(s.word+1, s.end-1), ";")
		case g.Is(s.word, "import"):
			g.importAt(s)
		case g.Is(s.word, "class interface trait enum record") && g.Kind(s.word+1) == lex.Word, g.Kind(s.word) == '@':
			g.class(s, depth)
		case !g.member(s, class, depth):
			g.namedBlocks(s.word, s.end, depth)
		}
		first = max(s.end, first+1)
	}
}

func (g groovyScanner) afterAnnotations(i int) int {
	for g.Kind(i) == '@' && !g.Is(i+1, "interface") {
		for i += 2; g.Kind(i) == '.'; {
			i += 2
		}
		if g.Kind(i) == '(' {
			i = g.Next(i)
		}
	}
	return i
}

// statementEnd goes to a semicolon, or to the end of a line that does not go on.
func (g groovyScanner) statementEnd(i, limit int) int {
	for ; i < limit; i = g.Next(i) {
		next := g.Next(i)
		goesOn := g.Is(i, "= , . + - & | ? : extends implements throws") || g.Is(next, "{ . ? : else catch finally extends implements throws")
		if g.Kind(i) == ';' || g.At(next).First && !goesOn {
			return min(next, limit)
		}
	}
	return limit
}

func (g groovyScanner) importAt(s groovyStatement) {
	first, as := s.word+1, g.Seek(s.word, s.end, "as ;")
	if g.Is(first, "static") {
		first++
	}
	alias := ""
	if as < s.end && g.Is(as, "as") {
		alias = g.Text(as + 1)
	}
	g.out.Import(g.At(s.word).Start, importOf(g.Span(first, as-1), ".", alias))
}

func (g groovyScanner) declare(kind string, s groovyStatement, name, body int) decl.Found {
	found := g.Declaration(kind, s.first, name, body, s.end-1)
	found.Head, found.Exported = g.At(s.head).Start, g.Seek(s.head, s.word, "private") == s.word
	return found
}

func (g groovyScanner) class(s groovyStatement, depth int) {
	keyword := s.word
	if g.Kind(keyword) == '@' {
		keyword++
	}
	kind, brace := strings.Replace(g.Text(keyword), "record", decl.Class, 1), g.Seek(keyword, s.end, "{")
	g.out.Add(g.declare(kind, s, keyword+1, brace))
	if g.Is(keyword, "record") && g.Kind(keyword+2) == '(' {
		g.list(keyword+3, g.At(keyword+2).Partner, decl.Field)
	}
	if brace == s.end {
		return
	}
	members, closer := brace+1, g.At(brace).Partner
	if kind == decl.Enum {
		members = g.statementEnd(g.afterAnnotations(members), closer)
		g.list(brace+1, members, decl.Constant)
	}
	g.block(members, closer, g.Text(keyword+1), depth+1)
}

// list reads an enum's constants, whose name comes first, or a record's components, whose name comes last.
func (g groovyScanner) list(first, limit int, kind string) {
	for first < limit {
		comma, name := g.Seek(first, limit, ", ;"), g.afterAnnotations(first)
		if kind == decl.Field {
			name = g.afterType(name, comma)
			comma = g.Seek(name, limit, ",")
		}
		if name < comma && g.Kind(name) == lex.Word {
			g.out.Add(g.Declaration(kind, first, name, g.Seek(name, comma, "{"), comma-1))
		}
		first = comma + 1
	}
}

// afterType passes java.util.Map<String, T>[], and gives i itself where no name follows one.
func (g groovyScanner) afterType(i, limit int) int {
	end := i + 1
	for g.Kind(end) == '.' && g.Kind(end+1) == lex.Word {
		end += 2
	}
	last := g.Text(end - 1)
	isType := g.Kind(i) == lex.Word && (last[0] >= 'A' && last[0] <= 'Z' || g.Is(i, "void int long short byte char float double boolean"))
	for end = g.afterAngles(end, limit); g.Kind(end) == '[' && g.Kind(end+1) == ']'; {
		end += 2
	}
	if isType && end < limit && (g.Kind(end) == lex.Word || g.Kind(end) == lex.Text && g.Kind(end+1) == '(') && !g.Is(end, "as in instanceof") {
		return end
	}
	return i
}

func (g groovyScanner) afterAngles(i, limit int) int {
	for at, depth := i, 0; g.Kind(i) == '<' && at < limit; at = g.Next(at) {
		if g.Kind(at) == '<' {
			depth++
		} else if g.Kind(at) == '>' {
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return i
}

// member reads a method or a variable. Without a type or a modifier, the same shapes are calls and assignments.
func (g groovyScanner) member(s groovyStatement, class string, depth int) bool {
	typeAt := g.afterAngles(s.word, s.end)
	name := g.afterType(typeAt, s.end)
	isConstructor := class != "" && g.Text(name) == class && name == typeAt
	if name == s.first && !isConstructor || g.Kind(name) != lex.Word && g.Kind(name) != lex.Text {
		return false
	}
	body := g.Seek(name, s.end, "{")
	switch {
	case g.Kind(name+1) == '(':
		found := g.declare(decl.Function, s, name, body)
		if g.Kind(name) == lex.Text {
			found.Name, found.Kind = decl.Title(found.Name), decl.Test
		} else if isConstructor {
			found.Kind = decl.Constructor
		}
		g.out.Add(found)
	case name+1 == s.end || g.Is(name+1, "= , ;"):
		found := g.declare(decl.Variable, s, name, s.end)
		found.Body = min(found.Body, lex.LineEnd(g.Source, found.NameAt))
		if body == name+2 && class == "" {
			found.Kind = decl.Function
		} else if found.Name == strings.ToUpper(found.Name) {
			found.Kind = decl.Constant
		}
		g.out.Add(found)
	default:
		return false
	}
	g.namedBlocks(body, s.end, depth)
	return true
}

// namedBlocks finds Gradle's tasks, Jenkins's stages, and the methods of anonymous classes.
func (g groovyScanner) namedBlocks(i, limit, depth int) {
	for ; i < limit; i++ {
		switch {
		case g.Kind(i) != lex.Word:
		case g.Is(i, "new"):
			if brace := g.Seek(i, min(i+maxNesting, limit), "("); g.Kind(brace) == '(' && g.Kind(g.Next(brace)) == '{' {
				brace = g.Next(brace)
				g.block(brace+1, g.At(brace).Partner, "new", depth+1)
				i = g.At(brace).Partner
			}
		case !g.At(i).First:
		case g.Is(i, "task") && g.Kind(i+1) == lex.Word && !g.At(i+1).First:
			g.namedBlock(decl.Block, i, i+1, limit)
		case g.Is(i, "task") && g.Kind(i+1) == '(' && g.Kind(i+2) == lex.Text:
			g.namedBlock(decl.Block, i, i+2, limit)
		case g.Is(i, "tasks") && g.Is(i+2, "register create") && g.Kind(i+4) == lex.Text:
			g.namedBlock(decl.Block, i, i+4, limit)
		case g.Is(i, "stage") && g.Kind(i+1) == '(' && g.Kind(i+2) == lex.Text:
			g.namedBlock(decl.Stage, i, i+2, limit)
		}
	}
}

func (g groovyScanner) namedBlock(kind string, first, name, limit int) {
	end := g.statementEnd(first, limit)
	found := g.Declaration(kind, first, name, g.Seek(first, end, "{"), end-1)
	found.Name = decl.Title(found.Name)
	g.out.Add(found)
}

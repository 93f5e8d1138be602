package codepattern

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"pith/internal/base/scan"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

type kind uint8

const (
	operand kind = iota // a name, a number or a string
	keyword
	opener
	closer
	separator // a comma, a semicolon, or a string's text between two interpolations
	prefix
	infix
	suffix
)

// How tightly operators bind. The common languages agree on all but the bitwise ones.
const (
	assignment = 1 + iota
	conditional
	interval
	either
	both
	negation
	comparison
	bitOr
	bitXor
	bitAnd
	shift
	sum
	product
	cast
	unary
	power
	member
)

var levels = func() map[string]uint8 {
	levels := map[string]uint8{}
	for level, operators := range map[uint8]string{
		assignment: "= := += -= *= /= %= &= |= ^= <<= >>= ||= &&= ??= **= //= .= => -> <-", conditional: "? :", interval: ".. ..= ...",
		either: "|| or ?? ?: |>", both: "&& and", negation: "not", comparison: "== != < > <= >= === !== <=> ~= =~ in is instanceof",
		bitOr: "|", bitXor: "^", bitAnd: "& &^", shift: "<< >> >>>", sum: "+ -", product: "* / % // @", cast: "as satisfies",
		unary: "! ~ ++ -- await typeof void delete sizeof mut", power: "**", member: ". ?. :: new",
	} {
		for operator := range strings.FieldsSeq(operators) {
			levels[operator] = level
		}
	}
	return levels
}()

const (
	reserved      = "return if elif else while for switch"
	wordOperators = "or and not in is instanceof as satisfies await typeof void delete sizeof mut new"
)

// contextual gives the languages of the keywords that are names elsewhere. Even
// there they count only before a space, as some follow no rule but that.
var contextual = map[string]string{
	"case throw yield do class static const import try": "",
	"func go defer range var struct type":               "go swift",
	"raise assert with from def lambda del async":       "python notebook",
	"let var function async":                            scripts + " swift dart csharp",
	"let fn match pub struct move async unsafe":         "rust zig",
	"val var fun def when":                              "kotlin scala groovy",
	"def raise then when unless until function local":   "ruby elixir lua",
	"function echo fn":                                  "php",
	"assert":                                            "java dart",
}

const scripts = "javascript typescript vue svelte astro html"

type token struct {
	start, end int32
	// partner is the index of a bracket's other half.
	partner int32
	// indent is that of the token's line.
	indent uint16
	kind   kind
	level  uint8
	// opensLine is set on a line's first token, and opensStatement if the line break ends a statement.
	opensLine, opensStatement bool
	// inList is set directly within round or square brackets.
	inList bool
	// opensTag is set on the "<" of a tag in JSX or HTML, whose ">" is its partner.
	opensTag bool
}

// dialect is the little that the matcher must know of a language.
type dialect struct {
	// semicolons end its statements, and line breaks do not.
	semicolons bool
	// strictLines says that an operator cannot carry a statement on from the start of a line.
	strictLines bool
	generics    bool
	arrowMember bool // a->b
	bareTuples  bool // return a, b
	isPython    bool
	isRust      bool
	isScript    bool // JavaScript and its kin
}

func dialectOf(language string) dialect {
	return dialect{
		semicolons:  words.Among(language, "c cpp objc java csharp rust php dart zig sql protobuf css"),
		strictLines: words.Among(language, "go python notebook"),
		generics:    words.Among(language, "c cpp objc java csharp rust dart kotlin swift typescript vue svelte astro groovy"),
		arrowMember: words.Among(language, "c cpp objc php perl"),
		bareTuples:  words.Among(language, "go python notebook lua ruby"),
		isPython:    language == "python" || language == "notebook",
		isRust:      language == "rust",
		isScript:    words.Among(language, scripts),
	}
}

// code is a text as tokens.
type code struct {
	dialect
	source  []byte
	tokens  []token
	regions lex.Regions
	// isBalanced says that every bracket has its partner.
	isBalanced bool
}

func (c *code) text(i int) []byte { return c.source[c.tokens[i].start:c.tokens[i].end] }

func (c *code) is(i int, text string) bool {
	return i >= 0 && i < len(c.tokens) && string(c.text(i)) == text
}

func (c *code) endsOperand(i int) bool {
	return i >= 0 && (c.tokens[i].kind == operand || c.tokens[i].kind == closer || c.tokens[i].kind == suffix)
}

// after is the index that follows a token, or the group that it opens.
func (c *code) after(i int) int {
	if c.tokens[i].kind == opener {
		return int(c.tokens[i].partner) + 1
	}
	return i + 1
}

type tokenizer struct {
	*code
	open []int32
	// angleEnd is where the outermost list of type arguments ends.
	angleEnd int
	// inParameters is set between the bars of "|a, b|".
	inParameters bool
	wordClasses  map[string]uint8
}

// tokenize leaves out what is before an offset.
func tokenize(language string, source []byte, from int) *code {
	t := tokenizer{code: &code{dialect: dialectOf(language), source: source, regions: syntax.Regions(language, source), isBalanced: true}}
	t.wordClasses = wordClassesOf(language)
	t.tokens = make([]token, 0, len(source)/6)
	regions, opensLine, indent := t.regions, true, lex.Indent(source)
	for len(regions) > 0 && regions[0].End <= from {
		regions = regions[1:]
	}
	for at := from; at < len(source); {
		limit := len(source)
		if len(regions) > 0 {
			limit = regions[0].Start
		}
		next := token{start: int32(at), end: int32(at + 1), opensLine: opensLine, indent: uint16(min(indent, 1<<15))}
		switch c := source[at]; {
		case at >= limit:
			region := regions[0]
			if regions, at = regions[1:], region.End; region.Kind == lex.Comment {
				continue
			}
			next.end = int32(at)
			t.classifyString(&next)
		case c == '\n':
			at, opensLine, indent = at+1, true, lex.Indent(source[at+1:])
			continue
		case c == '\\' && (lex.HasPrefix(source[at:], "\\\n") || lex.HasPrefix(source[at:], "\\\r\n")):
			at = lex.LineEnd(source, at) + 1
			continue
		case c <= ' ':
			at++
			continue
		case scan.IsWordByte(c) || c == '$':
			t.classifyWord(&next, limit)
		default:
			t.classifyMark(&next, limit)
		}
		t.add(next)
		at, opensLine = int(next.end), false
	}
	for _, unclosed := range t.open {
		t.tokens[unclosed].kind, t.isBalanced = separator, false
	}
	return t.code
}

// classifyString makes brackets of the pieces around a string's interpolations.
func (t *tokenizer) classifyString(next *token) {
	piece := t.source[next.start:next.end]
	opens, closes := strings.IndexByte("{($", piece[len(piece)-1]) >= 0, false
	if len(t.open) > 0 {
		if inner := t.text(int(t.open[len(t.open)-1])); len(inner) > 1 {
			closes = piece[0] == '}' || piece[0] == ')' || t.source[t.tokens[max(len(t.tokens)-2, 0)].end-1] == '$'
		}
	}
	switch {
	case opens && closes:
		next.kind = separator
	case opens:
		next.kind = opener
	case closes:
		next.kind = closer
	}
}

func (t *tokenizer) classifyWord(next *token, limit int) {
	end, isNumber := int(next.end), t.source[next.start]-'0' < 10
	for end < limit && (scan.IsWordByte(t.source[end]) || t.source[end] == '$' || isNumber && t.source[end] == '.' && end+1 < limit && t.source[end+1]-'0' < 10) {
		end++
	}
	next.end = int32(end)
	last, word, after := len(t.tokens)-1, t.source[next.start:end], t.source[end:min(end+2, len(t.source))]
	if word[0] < 'a' || last >= 0 && t.tokens[last].kind == infix && t.tokens[last].level == member {
		return
	}
	isSpaced := len(after) == 2 && after[0] <= ' ' && strings.IndexByte("=.,):", after[1]) < 0
	switch class := t.wordClasses[string(word)]; {
	case class == isReserved, class == isContextual && isSpaced:
		next.kind = keyword
	case class == isOperator && isSpaced:
		next.kind, next.level = prefix, levels[string(word)]
		// In "not in" and "is not", the two words are one comparison.
		if t.endsOperand(last) && !next.opensLine && string(word) == "not" || t.is(last, "is") && string(word) == "not" || t.is(last, "not") && string(word) == "in" {
			next.kind, next.level = infix, comparison
		} else if next.level < unary && next.level != negation {
			next.kind = infix
		}
	}
}

const (
	isReserved = 1 + iota
	isContextual
	isOperator
)

var wordClasses sync.Map // by language

func wordClassesOf(language string) map[string]uint8 {
	if classes, known := wordClasses.Load(language); known {
		return classes.(map[string]uint8)
	}
	classes := map[string]uint8{}
	add := func(list string, class uint8) {
		for word := range strings.FieldsSeq(list) {
			classes[word] = class
		}
	}
	for list, languages := range contextual {
		if languages == "" && language != "go" || words.Among(language, languages) {
			add(list, isContextual)
		}
	}
	if add(reserved, isReserved); language == "go" {
		add("case const import", isReserved)
	} else {
		add(wordOperators, isOperator)
	}
	wordClasses.Store(language, classes)
	return classes
}

// tagStart tells a tag from a comparison, by a name that touches the "<" and has no operator after it.
var tagStart = regexp.MustCompile(`^</?[A-Za-z$][\w$.:-]*(?:<[A-Z]|\s*/?>(?:[^=]|$)|\s+(?:[A-Za-z${@#]|:[a-z]|//|/\*))`)

const longestTagStart = 200

func (t *tokenizer) classifyMark(next *token, limit int) {
	at, last := int(next.start), len(t.tokens)-1
	touches := last >= 0 && t.tokens[last].end == next.start
	switch c := t.source[at]; {
	case c == '(' || c == '[' || c == '{', c == '<' && t.generics && (at < t.angleEnd || touches && t.opensTypeArguments(at)):
		next.kind = opener
		return
	case c == '<' && t.isScript && tagStart.Match(t.source[at:min(at+longestTagStart, len(t.source))]):
		next.kind, next.opensTag = opener, true
		return
	case c == ')' || c == ']' || c == '}', c == '>' && (at < t.angleEnd || len(t.open) > 0 && t.tokens[t.open[len(t.open)-1]].opensTag):
		next.kind = closer
		return
	case c == ',' || c == ';':
		next.kind = separator
		return
	}
	for end := min(at+3, limit); end > at; end-- {
		if level, known := levels[string(t.source[at:end])]; known {
			next.end, next.level = int32(end), level
			break
		}
	}
	mark, follows := string(t.source[at:next.end]), t.endsOperand(last)
	switch {
	case mark == "|" && t.inParameters:
		next.kind, next.level, t.inParameters = infix, assignment, false
	case (mark == "|" || mark == "||") && !follows && (t.isRust || !t.generics):
		next.kind, next.level, t.inParameters = prefix, assignment, mark == "|"
	case mark == "->" && t.arrowMember:
		next.kind, next.level = infix, member
	case follows && touches && (mark == "++" || mark == "--" || mark == "!" || mark == "..." || mark == "?" && t.isRust):
		next.kind, next.level = suffix, member
	case mark == "?." && t.isRust:
		next.kind, next.level, next.end = suffix, member, next.start+1
	case next.level == member, follows && next.level != unary && next.level != 0 && !t.startsAnew(next):
		next.kind = infix
	case mark == "=" || mark == ":" || mark == "=>":
		next.kind = infix
	default:
		next.kind, next.level = prefix, unary
	}
}

// startsAnew reports an operator that opens a statement of its own, as in "*p = 1".
func (t *tokenizer) startsAnew(next *token) bool {
	return next.opensLine && !t.isInList() && (t.strictLines || t.is(len(t.tokens)-1, "}") && strings.IndexByte("*&@", t.source[next.start]) >= 0)
}

func (t *tokenizer) isInList() bool {
	return len(t.open) > 0 && (t.isPython || !t.is(int(t.open[len(t.open)-1]), "{"))
}

// opensTypeArguments tells Map<K, V> from a comparison, by what stands before the matching ">".
func (t *tokenizer) opensTypeArguments(at int) bool {
	const longest = 400
	if before := t.source[at-1]; !scan.IsWordByte(before) && before != ':' && before != '.' {
		return false
	}
	angles, brackets := 0, 0
	for i := at; i < min(at+longest, len(t.source)) && brackets >= 0; i++ {
		switch c, rest := t.source[i], t.source[i:]; {
		case lex.HasPrefix(rest, "->"), lex.HasPrefix(rest, "=>"):
			i++
		case lex.HasPrefix(rest, "&&"), lex.HasPrefix(rest, "||"), lex.HasPrefix(rest, "=="), lex.HasPrefix(rest, "<<"), lex.HasPrefix(rest, "<="), c == '/', c == ';' && brackets == 0:
			return false
		case c == '<':
			angles++
		case c == '>':
			if angles--; angles == 0 {
				if brackets > 0 || len(rest) > 1 && scan.IsWordByte(rest[1]) {
					return false
				}
				t.angleEnd = i + 1
				return true
			}
		case c == '(' || c == '[' || c == '{':
			brackets++
		case c == ')' || c == ']' || c == '}':
			brackets--
		}
	}
	return false
}

func (t *tokenizer) add(next token) {
	index, last := int32(len(t.tokens)), len(t.tokens)-1
	if next.kind == closer {
		t.close(&next, index)
	}
	next.inList = t.isInList()
	if next.opensLine && !next.inList && last >= 0 && next.kind != infix && next.kind != closer {
		mayEnd := t.endsOperand(last) || t.is(last, "return") || t.isPython
		next.opensStatement = mayEnd && (!t.semicolons || t.is(last, "}"))
	}
	if t.tokens = append(t.tokens, next); next.kind == opener {
		t.open = append(t.open, index)
	}
}

// close pairs a closer with the nearest opener of its kind. A bracket that is left
// over becomes a separator, which no hole passes.
func (t *tokenizer) close(next *token, index int32) {
	const mostUnclosed = 3
	mark := t.source[next.start:next.end]
	for depth := len(t.open) - 1; depth >= max(len(t.open)-1-mostUnclosed, 0); depth-- {
		open := t.text(int(t.open[depth]))
		if which := strings.IndexByte("([{<", open[0]); len(open) == 1 && (which < 0 || !bytes.Equal(mark, []byte{")]}>"[which]})) || len(open) > 1 && len(mark) == 1 && strings.IndexByte(")]}>", mark[0]) >= 0 {
			continue
		}
		for _, unclosed := range t.open[depth+1:] {
			t.tokens[unclosed].kind, t.isBalanced = separator, false
		}
		next.partner, t.tokens[t.open[depth]].partner = t.open[depth], index
		t.open = t.open[:depth]
		return
	}
	next.kind, t.isBalanced = separator, false
}

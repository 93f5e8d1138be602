package cscan

import (
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

// ScanDart adds the declarations of Dart.
func ScanDart(out *decl.Builder, rules lex.Rules) {
	s := scanner{Tokens: rules.Tokens(out.Text), out: out, dart: true}
	s.Pair()
	s.block(0, block{limit: s.Len()})
	out.AddAll(s.found)
}

// dartStatement reads one statement, and returns the token after it.
func (s *scanner) dartStatement(first int, in block) int {
	signature := s.afterAnnotations(first)
	keyword := signature
	for s.Is(keyword, "abstract base final sealed interface") || s.Is(keyword, "mixin") && s.Is(keyword+1, "class") {
		keyword++
	}
	switch {
	case signature >= in.limit:
		return in.limit
	case !in.inClass && s.Is(signature, "import export part library"):
		return s.dartDirective(signature, in)
	case !in.inClass && s.Is(keyword, "class mixin enum extension"):
		return s.dartType(head{first: first, signature: signature, keyword: keyword}, in)
	}
	h := s.readHead(first, signature, in)
	if getter := s.Seek(signature, h.stop, "get"); s.Kind(getter+1) == lex.Word && getter < h.stop {
		h.call = call{name: getter + 1, parameters: getter + 1}
		last := s.functionEnd(h, in)
		s.found = append(s.found, s.declare(decl.Property, h, getter+1, h.stop, last, in))
		return last + 1
	}
	return s.declaration(first, signature, in)
}

// afterAnnotations passes @override and @Json.key("a").
func (s *scanner) afterAnnotations(i int) int {
	for s.Kind(i) == '@' {
		for i += 2; s.Kind(i) == '.'; {
			i += 2
		}
		if s.Kind(i) == '(' && s.At(i).Start == s.At(i-1).End {
			i = s.Next(i)
		}
	}
	return i
}

func (s *scanner) dartDirective(keyword int, in block) int {
	end := s.statementEnd(head{first: keyword, stop: keyword + 1}, in)
	if s.Kind(keyword+1) != lex.Text {
		return end + 1
	}
	found := decl.Import{Path: strings.Trim(s.Text(keyword+1), `"'`), Reexport: s.Is(keyword, "export"), Relative: s.Is(keyword, "part")}
	if as := s.Seek(keyword, end, "as"); as < end {
		found.Alias = s.Text(as + 1)
	}
	for name, hide := s.Seek(keyword, end, "show")+1, s.Seek(keyword, end, "hide"); name < hide; name += 2 {
		found.Names = append(found.Names, decl.ImportedName{Name: s.Text(name)})
	}
	found.Wildcard = found.Alias == "" && found.Names == nil
	s.out.Import(s.At(keyword).Start, found)
	return end + 1
}

func (s *scanner) dartType(h head, in block) int {
	kind, name := strings.Replace(s.Text(h.keyword), "mixin", decl.Trait, 1), h.keyword+1
	brace := min(s.Seek(name, in.limit, "{ ;"), in.limit-1)
	for kind == decl.Extension && s.Is(name, "type const") {
		name++
	}
	// An extension without a name goes by the type that it extends.
	if on := s.Seek(name, brace, "on"); on < brace && (on == name || s.Kind(name) == '<') {
		name = on + 1
	}
	last := s.Next(brace) - 1
	if s.Kind(name) == lex.Word && name <= brace {
		s.found = append(s.found, s.declare(kind, h, name, brace, last, in))
	}
	if s.Kind(brace) == '{' {
		members := brace + 1
		if kind == decl.Enum {
			members = s.Seek(members, last, ";")
			s.enumerators(brace+1, members)
		}
		s.block(members, block{limit: last, owner: s.Text(name), inClass: true, depth: in.depth})
	}
	return last + 1
}

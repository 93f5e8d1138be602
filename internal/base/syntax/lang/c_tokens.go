package lang

import (
	"pith/internal/base/syntax/cscan"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/lex"
)

// extractC reads the plain code with the grammar, and then from the tokens all that
// the grammar was not shown: directives, macros' bodies, and branches that were left out.
func extractC(out *facts.Builder) error {
	_, err := cGrammar.Extract(out, &cNames, cscan.Plain(out.Text, cLexer), 0, cLexer)
	t, scopeAt := cLexer.Tokens(out.Text), out.Sweep()
	for first := 0; first < t.Len(); {
		limit := first + 1
		for !t.At(limit).First {
			limit++
		}
		out.Current = scopeAt(t.At(first).Start)
		switch {
		case t.Kind(first) != '#':
			cLooseNames(out, t, first, limit, scopeAt)
		case t.Is(first+1, "define") && first+2 < limit:
			cMacro(out, t, first+2, limit)
		case t.Is(first+1, "if ifdef ifndef elif elifdef elifndef undef"), t.Is(first+1, "include") && t.Kind(first+2) == lex.Word:
			for i := first + 2; i < limit; i++ {
				if t.Kind(i) == lex.Word && !t.Is(i, "defined") {
					out.InSpace(facts.Macros, out.Name(tokenSpan(t, i)))
				}
			}
		case t.Is(first+1, "pragma"):
			for i := first + 3; i < limit; i++ {
				if t.Kind(i) == lex.Word {
					out.Stray(tokenSpan(t, i))
				}
			}
		}
		first = limit
	}
	return err
}

// cMacro declares a macro for its file and for whatever includes that.
func cMacro(out *facts.Builder, t *lex.Tokens, name, limit int) {
	macro, body := facts.Decl{Flags: facts.Private, In: facts.FileScope}, name+1
	hasParameters := t.Kind(body) == '(' && t.At(body).Start == t.At(name).End
	if hasParameters {
		macro.Kind = facts.Function
	}
	if id := out.Declare(tokenSpan(t, name), macro); hasParameters {
		out.EnterBody(id, facts.FunctionScope, facts.Span{Start: t.At(name).Start, End: t.At(limit - 1).End})
		for ; body < limit && t.Kind(body) != ')'; body++ {
			if t.Kind(body) == lex.Word {
				out.Declare(tokenSpan(t, body), facts.Decl{Kind: facts.Parameter})
			} else if t.Kind(body) == '.' && t.Kind(body+1) == ')' {
				out.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Flags: facts.Variadic})
			}
		}
	}
	scope := out.Current
	cLooseNames(out, t, body, limit, func(int) facts.ScopeID { return scope })
}

// cLooseNames reads the unclaimed names among some tokens by the marks beside each.
func cLooseNames(out *facts.Builder, t *lex.Tokens, first, limit int, scopeAt func(offset int) facts.ScopeID) {
	var last ref
	for i := first; i < limit; i++ {
		at := tokenSpan(t, i)
		if t.Is(i, "::") && t.Kind(i-1) == lex.Word {
			continue
		}
		if t.Kind(i) != lex.Word || out.IsClaimed(at) || cscan.IsKeyword(t, i) {
			last = 0
			continue
		}
		out.Current = scopeAt(at.Start)
		isParameter := out.Binding(out.Declared(out.Current, t.Text(i))).Kind == facts.Parameter
		switch {
		case t.Kind(i+1) == '#' && t.Kind(i+2) == '#' && !isParameter:
			out.Means(t.Text(i)+joint, out.Stray(at))
			continue
		case t.Kind(i-1) == '#' && t.Kind(i-2) == '#' && !isParameter:
			out.Means(joint+t.Text(i), out.Stray(at))
			continue
		case t.Is(i-1, "::") && (last != 0 || t.Kind(i-2) == '>') && !isParameter:
			last = out.Member(last, at)
		case t.Is(i-1, ". ->") && !isParameter:
			last = out.Member(0, at)
		case t.Is(i, "std"):
			last = out.Namespace("std")
		default:
			last = out.Name(at)
		}
		if t.Kind(i+1) == '(' {
			out.With(facts.Spread, out.Call(last))
		}
	}
}

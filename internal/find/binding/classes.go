package binding

import (
	"slices"
	"strings"

	"pith/internal/base/syntax/facts"
)

// The rules here hold for the dialects with Classes.

// isHiddenFrom reports whether a binding is a private member, and a file not its own.
func (d def) isHiddenFrom(u *unit) bool {
	return d.u != u && d.has(facts.Private) && d.has(facts.Sealed) && d.u.dialect.Classes && d.isMember()
}

// orItsType settles a name that is both a variable's and its type's, by the member that is taken from it.
func (r *Resolver) orItsType(m meaning, q query, use *facts.Expr) meaning {
	if use.Role != facts.Read || use.Args == 0 || len(m.found) == 0 || m.found[0].kind() > facts.Property {
		return m
	}
	if d := m.found[0]; d.u.Name(d.u.Exprs[d.binding().Type].Name) != q.name {
		return m
	}
	q.space = facts.Types
	types, inner := r.lexical(q, use.Scope), query{name: q.from.Name(q.from.Exprs[use.Args].Name), from: q.from}
	switch members := r.memberOfEach(r.valuesOf(types), inner).found; {
	case len(members) == 0:
		return m.or(types)
	case slices.ContainsFunc(members, func(b bound) bool { return !b.has(facts.Static) || b.place().scope().Kind == facts.ExtensionScope }):
		return m
	}
	return types
}

// withTypeParameters picks, among types that share a name, the one with a number of type parameters.
func withTypeParameters(m meaning, count int) (picked bound, found bool) {
	if len(m.found) < 2 || !m.found[0].u.dialect.Classes {
		return picked, false
	}
	for _, b := range m.found {
		switch {
		case b.kind() != facts.Type && b.kind() != facts.Interface && b.kind() != facts.Alias, b.binding().Body == 0:
			return picked, false
		case len(typeParameters(b.body())) != count:
		case found && !b.has(facts.Reopened):
			return picked, false
		case !found:
			picked, found = b, true
		}
	}
	return picked, found
}

// fromNamespacesAround reads a namespace's name as one that starts from any namespace around the use.
func (r *Resolver) fromNamespacesAround(v value, q query) meaning {
	if q.from.dialect.ClosedGlobal || !q.from.dialect.Classes || v.name == "" || q.skip == 0 {
		return meaning{}
	}
	for id := q.from.Exprs[q.skip].Scope; id != 0; id = q.from.Scopes[id].Parent {
		for around := q.from.Name(q.from.Scopes[id].Name); around != ""; around = around[:max(strings.LastIndexByte(around, '.'), 0)] {
			inner := v
			if inner.name = around + "." + v.name; r.opensTo(inner, q).isFound() {
				return r.opensTo(inner, q)
			}
		}
	}
	return meaning{}
}

// preludeBaseWith names the standard library's type whose member a member overrides, or is "".
func (r *Resolver) preludeBaseWith(d def) string {
	if !d.isMember() || !d.u.dialect.Classes || d.place().scope().Kind != facts.TypeScope {
		return ""
	}
	for _, owner := range r.selfOf(d.place()) {
		if base := r.preludeBaseOf(owner, d); base != "" {
			return base
		}
	}
	return ""
}

func (r *Resolver) preludeBaseOf(owner value, d def) string {
	for _, base := range r.lineage(owner) {
		if base.kind != typeValue || !base.u.isPrelude || base.body == 0 {
			continue
		}
		for _, id := range base.u.In(base.u.named(d.name(), 0), base.body) {
			// A prelude's method takes any number of arguments to stand for all its overloads.
			member := def{base.u, id}
			if _, most := arity(member); r.mayOverride(d, member) || most > maxAliases && member.isCallable() && d.isCallable() && !d.has(facts.Static|facts.Sealed) {
				return base.typeName()
			}
		}
	}
	return ""
}

// expectedReceiver gives the receiver that a lambda's place gives it.
func (r *Resolver) expectedReceiver(lambda place) values {
	expected := r.expectedOf(lambda)
	if len(expected) == 0 && lambda.scope().Bases != 0 {
		return unknown
	}
	return expected.each(func(function value) values {
		for _, id := range function.u.Members(function.body) {
			if d := (def{function.u, id}); d.kind() == facts.Receiver {
				return function.env.apply(r.valueOf(d))
			}
		}
		return nil
	})
}

// functionsFirst looks for a function to call before a variable, where a language keeps the two apart and can call both.
func functionsFirst(q query, find func(query) meaning) meaning {
	if narrow := q; q.call != 0 && q.from.dialect.Classes && q.space&facts.Functions != 0 && q.space&facts.Values != 0 {
		narrow.space &^= facts.Values
		if m := find(narrow); m.isFound() {
			return m
		}
	}
	return find(q)
}

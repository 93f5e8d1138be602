package binding

import (
	"slices"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

// member looks a name up inside a value.
func (r *Resolver) member(v value, q query) meaning {
	switch v.kind {
	case moduleValue:
		return r.moduleMember(v, q)
	case namespaceValue:
		if found := r.opensTo(v, q); found.isFound() {
			return found
		}
		if !v.instance {
			// Nothing says where a namespace's name ends and a library's type begins.
			if m := r.inPrelude(q); m.isFound() {
				return m
			}
			if m := r.fromNamespacesAround(v, q); m.isFound() {
				return m
			}
			if len(v.args) > 0 && q.from.dialect.Classes && q.space != facts.Types {
				return unknownMeaning
			}
			v.name = strings.TrimPrefix(v.name+"."+q.name, ".")
			return meaning{others: values{v}}
		}
		return r.member(v.asLibrary(), q)
	case parameterValue:
		return r.boundMember(v, q)
	case libraryValue:
		return r.libraryMember(v, q)
	case tupleValue:
		inner := r.outside(q.from, q.name)
		inner.args = v.args // it may be the name of one of them
		return meaning{others: values{inner}}
	case functionValue:
		if own := r.ownMembers(v, q); len(own) > 0 {
			return meaning{found: own}
		}
		// Anything may be added to a function, and a decorator may put anything in its place.
		if q.from.dialect.Structural || q.from.dialect.Dynamic && v.id != 0 && v.binding().Marks != 0 {
			return meaning{others: unknown, missing: values{v}}
		}
		return meaning{others: values{r.outside(q.from, q.name)}, missing: values{v}}
	case typeValue:
		if class := q.from.dialect.ClassSpace; q.space&class != 0 && q.space&^class != 0 {
			return r.memberOfSide(v, q, class)
		}
		if v.isShape() {
			return r.shapeMember(v, q)
		}
		return r.typeMember(v, q)
	}
	return unknownMeaning
}

// memberOfSide looks among an instance's members or among a class's own, whichever the value is.
// A class may also have been extended with a module, whose members are written as an instance's.
func (r *Resolver) memberOfSide(v value, q query, class facts.Space) meaning {
	instances, own := q, q
	instances.space, own.space = q.space&^class, q.space&(class|facts.Constants)
	if v.instance {
		return r.typeMember(v, instances)
	}
	m := r.typeMember(v, own)
	if !m.isFound() {
		m.found = slices.DeleteFunc(r.typeMember(v, instances).found, func(b bound) bool {
			return def{b.u, b.place().scope().Owner}.kind() != facts.Interface
		})
		if len(m.found) > 0 && !slices.ContainsFunc(r.lineage(v), func(base value) bool { return base.kind != typeValue }) {
			m.others = nil
		}
	}
	return m
}

// outside is a member of something outside the project.
func (r *Resolver) outside(from *unit, name string) value {
	return value{kind: libraryValue, def: def{u: from}, name: name, above: true}
}

// asLibrary reads a namespace that holds nothing of the project's as a library's type.
func (v value) asLibrary() value {
	if v.kind == namespaceValue {
		v.kind, v.name = libraryValue, v.name[strings.LastIndexByte(v.name, '.')+1:]
	}
	return v
}

// boundMember looks in the bounds of a type parameter, of which any one may have the name.
func (r *Resolver) boundMember(v value, q query) (m meaning) {
	for _, limit := range r.boundOf(v) {
		if limit.kind == parameterValue {
			continue
		}
		found := r.memberOfEach(values{limit}, q)
		if found.isFound() {
			found.found = slices.Clone(found.found)
			for i := range found.found {
				found.found[i].env = &env{self: &v, outer: found.found[i].env}
			}
			return found
		}
		m = m.or(found)
	}
	// Outside its own declaration, it stands for an argument that could not be worked out.
	if scope := v.def.place().scope(); len(m.others) == 0 || v.u != q.from || q.offset < scope.Start || q.offset >= scope.End {
		return unknownMeaning
	}
	return m
}

// boundOf gives the bounds of a type parameter. One that a method declares for its receiver has those of the type's own.
func (r *Resolver) boundOf(v value) values {
	if p := v.def.place(); v.binding().Type == 0 && p.scope().Kind == facts.ExtensionScope && v.u.dialect.Embeds {
		position := slices.Index(typeParameters(p), v.def)
		for _, owner := range r.selfOf(p) {
			if owner.kind == typeValue && position < len(typeParameters(owner.place())) {
				v.def = typeParameters(owner.place())[position]
			}
		}
	}
	return r.eval(v.u, v.binding().Type).instances()
}

func (r *Resolver) libraryMember(v value, q query) meaning {
	if v.path != "" && !v.instance {
		inner := r.submodule(v, q.name)
		if m := r.inPrelude(q); inner.kind != moduleValue && m.isFound() {
			return m
		}
		return meaning{others: values{inner}}
	}
	if own := r.ownMembers(v, q); len(own) > 0 {
		return meaning{found: own}
	}
	if wrapped := r.unwrapped(v); wrapped != nil {
		return r.memberOfEach(wrapped, q)
	}
	if r.isOpaque(v, q.from) || q.from.dialect.Derefs && v.instance && slices.ContainsFunc(slices.Concat(v.args...), func(arg value) bool { return !arg.isOutside() }) {
		return unknownMeaning
	}
	inner := r.outside(q.from, q.name)
	inner.args = v.args // what it gives may be one of them
	return meaning{others: values{inner}, missing: values{v}}
}

// isOpaque reports whether a library's value may be anything, even one of the project's own.
func (r *Resolver) isOpaque(v value, from *unit) bool {
	return words.Among(v.name, from.dialect.Unknowns) && !v.above || v.above && (!from.dialect.PlainResults || len(v.args) > 0)
}

func (r *Resolver) memberOfEach(vs values, q query) (m meaning) {
	if q.unwraps++; q.unwraps > maxNesting {
		return unknownMeaning
	}
	for _, v := range vs {
		m = m.or(r.member(v, q))
	}
	return m
}

// unwrapped gives what a library's wrapper passes for, or nil.
func (r *Resolver) unwrapped(v value) values {
	switch {
	case !v.isOutside() || v.above || !words.Among(v.typeName(), v.u.dialect.Wrappers):
		return nil
	case len(v.args) == 0 || len(v.args[0]) == 0:
		return unknown
	}
	return v.args[0].instances()
}

func (r *Resolver) typeMember(v value, q query) meaning {
	var found, unfitting []bound
	settled := func(owner value) bool {
		found = r.ownMembers(owner, q)
		if len(found) > 0 && q.from.dialect.Overloads && q.call != 0 && !slices.ContainsFunc(found, func(b bound) bool { return accepts(b.def, q.from, q.call) }) {
			unfitting, found = append(unfitting, found...), nil
		}
		return len(found) > 0
	}
	var ancestors values
	if v.above || !settled(v) {
		ancestors = v.environment().apply(r.lineage(v))
		_ = slices.ContainsFunc(ancestors, settled)
	}
	isOpen := v.isOutside() || slices.ContainsFunc(ancestors, value.isOutside)
	if len(found) == 0 && !isOpen {
		found = unfitting
	}
	if len(found) > 0 {
		for i := range found {
			found[i].env = &env{self: &v, outer: found[i].env}
		}
		return meaning{found: found}
	}
	for _, ancestor := range append(values{v}, ancestors...) {
		// Where files are pasted in, a class's name is also its member, which its subclasses inherit.
		if q.from.dialect.Includes && ancestor.kind == typeValue && ancestor.id != 0 && ancestor.def.name() == q.name && q.fits(ancestor.def) {
			return meaningOf([]def{ancestor.def})
		}
		if wrapped := r.unwrapped(ancestor); wrapped != nil {
			return r.memberOfEach(wrapped, q)
		}
	}
	m := meaning{others: unknown, missing: values{v}}
	isExpected := q.from.dialect.Classes && v.body != 0 && v.place().scope().Kind == facts.ObjectScope && len(ancestors) > 0 && (ancestors[0].above || len(ancestors[0].args) > 0)
	if isOpen && !isExpected && !slices.ContainsFunc(ancestors, func(base value) bool { return base.kind == unknownValue }) {
		inner := r.outside(q.from, q.name)
		if v.isOutside() || !q.from.dialect.Classes {
			inner.args = v.args
		}
		for _, base := range ancestors {
			if len(inner.args) == 0 && base.isOutside() && !words.Among(base.typeName(), q.from.dialect.InertBases) {
				inner.args = base.args
			}
		}
		m.others = values{inner}
	}
	return m.or(meaning{found: unfitting})
}

// ownMembers gives the members of a name that a type declares itself, or that extensions add to it.
func (r *Resolver) ownMembers(v value, q query) (found []bound) {
	if v.kind != typeValue && v.kind != libraryValue && (v.kind != functionValue || v.id == 0) {
		return nil
	}
	fits := func(d def) bool { return q.fits(d) && (d.kind() != facts.TypeParameter || !v.instance) }
	if v.kind == typeValue && v.body != 0 {
		for _, id := range v.u.inScope(v.u.named(q.name, q.space), v.body) {
			if d := (def{v.u, id}); fits(d) && !q.isPathOf(d) {
				found = append(found, bound{d, v.environment()})
			}
		}
	}
	// A class and its instances may each have a member of one name.
	if isOther := func(b bound) bool { return b.has(facts.Static) == v.instance }; q.from.dialect.Structural && slices.ContainsFunc(found, func(b bound) bool { return !isOther(b) }) {
		found = slices.DeleteFunc(found, isOther)
	}
	if len(found) > 0 && (!q.from.dialect.Overloads || q.call == 0 || slices.ContainsFunc(found, func(b bound) bool { return accepts(b.def, q.from, q.call) })) {
		return found
	}
	var inherent, ofTraits []bound
	for _, d := range r.declaredIn(r.containerOf(v, q.from), q.name) {
		switch b := (bound{d, r.environmentIn(v, d.place())}); {
		case !fits(d), q.isPathOf(d):
		case d.place().scope().Kind == facts.ExtensionScope && d.place().scope().Bases != 0 && !d.u.dialect.Overloads:
			ofTraits = append(ofTraits, b)
		default:
			inherent = append(inherent, b)
		}
	}
	if len(inherent) == 0 {
		return ofTraits
	}
	return inherent
}

// environmentIn gives the type parameters of one of a type's scopes their arguments.
func (r *Resolver) environmentIn(v value, p place) *env {
	e := v.environment()
	switch {
	case len(v.args) == 0 || p == v.place():
	case p.scope().Kind != facts.ExtensionScope:
		e = e.bind(p, v.args)
	default:
		for _, extended := range r.eval(p.u, p.scope().Extends) {
			for i := range min(len(extended.args), len(v.args)) {
				e = r.unify(e, extended.args[i], v.args[i], 0)
			}
		}
	}
	return e
}

// lineage gives all the bases of a type, nearest first, in terms of its own type parameters.
func (r *Resolver) lineage(v value) values {
	if v.kind != typeValue && (v.kind != functionValue || v.id == 0) {
		return nil
	}
	const maxAncestors = 64
	return remember(&r.memos, &r.lineages, v.typeID(), unknown, func() (all values) {
		bases := r.bases(v)
		if v.u.dialect.Embeds {
			all = slices.Clone(bases)
		}
		for _, base := range bases {
			if !v.u.dialect.Embeds {
				all = append(all, base)
			}
			for _, further := range r.lineage(base) {
				all = append(all, base.environment().apply(values{further})...)
			}
		}
		// A base that several share comes after them all, but the least deeply embedded wins.
		if !v.u.dialect.Embeds {
			slices.Reverse(all)
		}
		var distinct values
		for _, base := range all {
			isKnown := func(known value) bool { return known.typeID() == base.typeID() && known.name == base.name }
			if !isKnown(v) && !slices.ContainsFunc(distinct, isKnown) {
				distinct = append(distinct, base)
			}
		}
		if !v.u.dialect.Embeds {
			slices.Reverse(distinct)
		}
		if len(distinct) > maxAncestors {
			return append(distinct[:maxAncestors], value{})
		}
		return distinct
	})
}

// bases gives those that a type's own scopes name.
func (r *Resolver) bases(v value) (bases values) {
	if v.id != 0 && v.def.kind() == facts.Type && v.binding().Type != 0 {
		bases = r.eval(v.u, v.binding().Type)
	}
	for _, p := range r.scopesOf(v) {
		for _, ref := range p.u.Refs(p.scope().Bases) {
			for _, base := range r.eval(p.u, ref) {
				if wrapped := r.unwrapped(base); wrapped != nil {
					bases = append(slices.Clip(bases), wrapped...)
				} else {
					bases = append(slices.Clip(bases), base)
				}
			}
		}
	}
	bases = slices.Clone(bases)
	for i := range bases {
		if bases[i] = bases[i].asLibrary(); bases[i].kind == parameterValue || bases[i].kind == moduleValue {
			bases[i] = value{}
		}
		bases[i].instance, bases[i].self = true, false
	}
	return bases
}

// scopesOf gives the scopes that may name a type's bases.
func (r *Resolver) scopesOf(v value) (scopes []place) {
	if v.body != 0 && v.kind == typeValue && holdsMembers(v.place().scope().Kind) {
		scopes = append(scopes, v.place())
	}
	if v.id == 0 {
		return scopes
	}
	if v.has(facts.Reopened) {
		for _, part := range r.parts(v.def)[1:] {
			if part.binding().Body != 0 {
				scopes = append(scopes, part.body())
			}
		}
	}
	if !v.u.dialect.Conforms || v.u.isPrelude {
		return scopes
	}
	c, units := r.inside(v.def), []*unit{v.u}
	if c.reach == inFamily {
		units = r.unitsOf(r.FilesWith(c.word), v.u.family, nil)
	}
	for _, u := range units {
		for id := range u.Scopes {
			p := place{u, facts.ScopeID(id)}
			if scope := p.scope(); scope.Kind == facts.ExtensionScope && scope.Bases != 0 && u.Name(u.Exprs[u.Head(scope.Extends)].Name) == c.word && r.containerAt(p).key == c.key {
				scopes = append(scopes, p)
			}
		}
	}
	return scopes
}

// selfOf gives an instance of the type or object that a scope holds members of, or the namespace that it is.
func (r *Resolver) selfOf(p place) values {
	switch scope := p.scope(); scope.Kind {
	case facts.ExtensionScope:
		return r.eval(p.u, scope.Extends).each(func(v value) values {
			if v.kind == functionValue && v.id != 0 {
				v.kind, v.body = typeValue, 0 // a function that serves as a class
			}
			v.instance, v.self = v.kind != namespaceValue || !p.u.dialect.Includes, v.kind == typeValue
			return values{v}
		})
	case facts.TypeScope, facts.ObjectScope:
		v := value{kind: typeValue, def: def{p.u, scope.Owner}, body: p.id, instance: true, self: true}
		for _, parameter := range typeParameters(p) {
			v.args = append(v.args, values{{kind: parameterValue, def: parameter}})
		}
		return values{v}
	case facts.NamespaceScope:
		return values{{kind: namespaceValue, def: def{u: p.u}, name: p.u.Name(scope.Name)}}
	}
	return nil
}

// self gives the receiver of the code in a scope.
func (r *Resolver) self(u *unit, id facts.ScopeID) values {
	for ; id != 0 && !u.Scopes[id].HidesSelf; id = u.Scopes[id].Parent {
		switch scope, owner := &u.Scopes[id], (def{u, u.Scopes[id].Owner}); {
		case scope.Kind == facts.TypeScope, scope.Kind == facts.ExtensionScope:
			return r.selfOf(place{u, id})
		case owner.id != 0 && owner.place().scope().Kind == facts.ObjectScope && !owner.has(facts.Static):
			return r.selfOf(owner.place())
		}
	}
	return unknown
}

// keyOf looks up the name of an argument to a function, or of a field in a type's literal.
func (r *Resolver) keyOf(v value, q query, use *facts.Expr) (m meaning) {
	if use.Flags&facts.OrName != 0 {
		switch underlying := r.underlying(v); {
		case underlying.kind == unknownValue || underlying.kind == parameterValue:
			return r.lexical(q, use.Scope).or(unknownMeaning)
		case underlying.isOutside() && underlying.path == "" && len(underlying.args) > 0:
			return r.lexical(q, use.Scope)
		case underlying.kind == libraryValue:
			// A library's type may be a map, whose keys are variables.
			if m := r.lexical(q, use.Scope); len(m.found) > 0 && m.found[0].kind() <= facts.Receiver {
				if m.found[0].has(facts.Private) {
					return m
				}
				return m.or(r.member(v, q))
			}
		}
		return r.member(v, q)
	}
	if q.from.dialect.Structural {
		return r.attributeOf(v, q)
	}
	callables := r.callables(v)
	for _, callable := range callables {
		for _, id := range callable.u.In(callable.u.named(q.name, 0), callable.body) {
			if d := (def{callable.u, id}); d.kind() == facts.Parameter && !d.has(facts.Variadic) {
				m.found = append(m.found, bound{def: d})
			}
		}
	}
	switch {
	case m.isFound():
		return m
	case v.kind == typeValue && !v.instance:
		return r.member(v, q)
	case v.kind == libraryValue || v.kind == namespaceValue || v.kind == functionValue && v.u.isPrelude:
		return meaning{others: values{r.outside(q.from, q.name)}}
	}
	return unknownMeaning
}

// underlying gives the type that a type with no body is made from.
func (r *Resolver) underlying(v value) value {
	for range maxNesting {
		if v.kind != typeValue || v.id == 0 || v.binding().Type == 0 {
			break
		}
		from := v.environment().apply(r.eval(v.u, v.binding().Type))
		if len(from) != 1 {
			return value{}
		}
		v = from[0]
	}
	return v
}

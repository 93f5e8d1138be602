package binding

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"pith/internal/base/syntax/facts"
)

// def is a binding in a file.
type def struct {
	u  *unit
	id facts.BindingID
}

func (d def) binding() *facts.Binding    { return &d.u.Bindings[d.id] }
func (d def) name() string               { return d.u.Name(d.binding().Name) }
func (d def) kind() facts.Kind           { return d.binding().Kind }
func (d def) has(flags facts.Flags) bool { return d.binding().Flags&flags != 0 }
func (d def) place() place               { return place{d.u, d.binding().Scope} }
func (d def) body() place                { return place{d.u, d.binding().Body} }
func (d def) site() *facts.Expr          { return &d.u.Exprs[d.binding().Site] }

func holdsMembers(kind facts.ScopeKind) bool {
	return kind == facts.TypeScope || kind == facts.ExtensionScope || kind == facts.ObjectScope
}

func (d def) isMember() bool {
	return holdsMembers(d.place().scope().Kind) && d.kind() != facts.TypeParameter
}

// isLocal reports whether the binding can be named only inside one function or block.
func (d def) isLocal() bool {
	kind := d.place().scope().Kind
	return kind == facts.FunctionScope || kind == facts.BlockScope || d.kind() == facts.TypeParameter && holdsMembers(kind)
}

func (d def) isCallable() bool { return d.kind() == facts.Function || d.kind() == facts.Constructor }

func (d def) isType() bool {
	return d.kind() == facts.Type || d.kind() == facts.Interface || d.kind() == facts.Object
}

// container is all the scopes, in whatever files, that are the inside of one thing.
type container struct {
	// key is the same for each of those scopes, and for no other.
	key string
	// word, if any, stands in each of their files.
	word string
	// home is a file with one of them, or one that can see them.
	home *unit
	// reach says where the others may be.
	reach reach
	// isType is false for a module or a namespace.
	isType bool
}

type reach uint8

const (
	inFile reach = iota
	inItsFolder
	inFamily
)

func namespaceOf(u *unit, name string) container {
	key, word := u.family+":", name[strings.LastIndexByte(name, '.')+1:]
	if name != "" {
		key += "." + name
	}
	if u.dialect.FoldCase != 0 {
		key = strings.ToLower(key)
	}
	return container{key: key, word: word, home: u, reach: inFamily}
}

func (r *Resolver) containerAt(p place) container {
	alone := func() container {
		return container{key: p.u.path + "#" + strconv.Itoa(int(p.id)), home: p.u, isType: p.id != facts.FileScope}
	}
	return remember(&r.memos, &r.containers, p, container{home: p.u}, func() container {
		switch scope, sharing := p.scope(), p.u.dialect.Sharing; {
		case p.u.isPrelude && (p.id == facts.FileScope || scope.Kind == facts.NamespaceScope):
			return container{key: p.u.family + "!", home: p.u}
		case p.id == facts.FileScope && sharing == facts.ByFolder:
			return container{key: path.Dir(p.u.path) + "/:" + p.u.Name(p.u.Package), home: p.u, reach: inItsFolder}
		case p.id == facts.FileScope && sharing == facts.ByNamespace, scope.Kind == facts.NamespaceScope:
			return namespaceOf(p.u, p.u.Name(scope.Name))
		case scope.Kind == facts.ExtensionScope:
			if extended := r.eval(p.u, scope.Extends); len(extended) > 0 && extended[0].kind != unknownValue && extended[0].kind != parameterValue {
				return r.containerOf(extended[0], p.u)
			}
		case scope.Owner != 0 && scope.Kind != facts.FunctionScope:
			return r.inside(def{p.u, scope.Owner})
		}
		return alone()
	})
}

// inside is the container of a binding's members.
func (r *Resolver) inside(d def) container {
	c := container{key: r.key(d), word: d.name(), home: d.u, isType: true}
	switch dialect := d.u.dialect; {
	case d.isLocal() && !dialect.Extensions:
	case dialect.Sharing == facts.ByFolder:
		c.reach = inItsFolder
	case dialect.Extensions || d.has(facts.Reopened):
		c.reach = inFamily
	}
	return c
}

// containerOf gives that of a value's members, as a file sees them.
func (r *Resolver) containerOf(v value, from *unit) container {
	switch {
	case v.kind == namespaceValue:
		return namespaceOf(v.u, v.name)
	case v.kind == libraryValue:
		c := container{key: from.family + "!." + v.name, word: v.name, home: from, isType: true}
		if from.dialect.Extensions && from.dialect.Sharing != facts.ByFolder && v.name != "" {
			c.reach = inFamily
		}
		return c
	case v.id != 0:
		return r.inside(v.def)
	case v.body != 0:
		return r.containerAt(place{v.u, v.body})
	}
	return container{home: from}
}

// key is the same for the bindings that are parts of one thing, if their namespaces meet.
func (r *Resolver) key(d def) string {
	binding, scope, dialect := d.binding(), d.place().scope(), d.u.dialect
	key, name := r.containerAt(d.place()).key, d.name()
	if dialect.FoldCase != 0 && dialect.FoldCase.Meets(binding.Space) {
		name = strings.ToLower(name)
	}
	switch {
	case d.u.isPrelude:
	case binding.From != 0 && d.isLocal():
		name += "@" + strconv.Itoa(int(d.id))
	case dialect.Sharing != facts.ByImport && !d.isMember() && (d.kind() == facts.Import || d.has(facts.Private) && dialect.Sharing == facts.ByNamespace):
		key = d.u.path + "#" + key
	case scope.Kind == facts.ExtensionScope && scope.Bases != 0 && !dialect.Overloads:
		// Two traits may each give one type a method of one name.
		key += "+" + d.u.Name(d.u.Exprs[d.u.Head(d.u.Refs(scope.Bases)[0])].Name)
	case d.has(facts.Outward), dialect.Structural && d.has(facts.Static) && scope.Kind == facts.TypeScope:
		key += "+"
	}
	return key + "." + name
}

func (r *Resolver) same(a, b def) bool {
	if a == b {
		return true
	}
	return a.u.family == b.u.family && strings.EqualFold(a.name(), b.name()) && a.binding().Space.Meets(b.binding().Space) && r.key(a) == r.key(b)
}

// declaredIn gives the bindings of a name in a container, from every file that adds to it.
func (r *Resolver) declaredIn(c container, name string) []def {
	if c.key == "" {
		return nil
	}
	return remember(&r.memos, &r.contents, nameIn{c.key, name}, nil, func() (found []def) {
		var paths []string
		switch c.reach {
		case inItsFolder:
			paths = r.filesIn(name, path.Dir(c.home.path))
		case inFamily:
			paths = r.filesNaming(c.home.dialect, name)
		}
		if c.word != "" && len(paths) > 0 && c.home.dialect.FoldCase == 0 {
			paths = r.filesAmong(c.word, paths)
		} else if c.word != "" && len(paths) > 0 {
			paths = intersection(paths, r.filesNaming(c.home.dialect, c.word))
		}
		units := r.unitsDeclaring(paths, c.home.family, name, !c.isType)
		if !slices.Contains(units, c.home) {
			units = append(units, c.home)
		}
		for _, u := range units {
			for _, id := range u.named(name, 0) {
				if d := (def{u, id}); !d.isLocal() && r.liesIn(d, c) {
					found = append(found, d)
				}
			}
		}
		return found
	})
}

// liesIn reports whether a binding is in a container, or leaks into it.
func (r *Resolver) liesIn(d def, c container) bool {
	for p := d.place(); ; p.id = p.scope().Parent {
		if r.mayBeOf(p, c) && r.containerAt(p).key == c.key {
			return true
		}
		if !p.scope().Leaks {
			return false
		}
	}
}

// mayBeOf spares working out what an extension extends, where its text shows that to be another type.
func (r *Resolver) mayBeOf(p place, c container) bool {
	scope := p.scope()
	if scope.Kind != facts.ExtensionScope || p.u.dialect.Sharing != facts.ByFolder {
		return true
	}
	return c.isType && p.u.Name(p.u.Exprs[p.u.Head(scope.Extends)].Name) == c.word
}

// parts gives all the bindings that are one thing with a binding, itself among them.
func (r *Resolver) parts(d def) []def {
	var candidates []def
	if d.isLocal() {
		for _, id := range d.u.In(d.u.named(d.name(), 0), d.binding().Scope) {
			candidates = append(candidates, def{d.u, id})
		}
	} else {
		candidates = r.declaredIn(r.containerAt(d.place()), d.name())
	}
	parts := []def{d}
	for _, other := range candidates {
		if other != d && r.same(d, other) {
			parts = append(parts, other)
		}
	}
	return parts
}

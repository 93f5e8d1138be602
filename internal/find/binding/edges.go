package binding

import (
	"slices"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
)

// Edge is a place at which one definition calls, constructs or passes on another, or otherwise uses it.
type Edge struct {
	// From is the innermost symbol of the outline around the place that is no variable
	// inside a function. It has no Symbol for code that lies outside all.
	From, To Definition
	Offset   int // in From's file
	Line     int
	Role     facts.Role
	Certain  bool
	// Dispatch says that the place names a member that To overrides or implements.
	Dispatch bool
	// Callback says that it calls a variable or a parameter in which To is put.
	Callback bool
}

// IsCall reports whether the edge may run To: it calls it, constructs it or passes it as a value, or To is a property.
func (e Edge) IsCall() bool {
	return e.Role == facts.Call || e.Role == facts.Construct || e.Role == facts.Passed || e.Role <= facts.Write && e.To.Binding().Kind == facts.Property
}

// Around gives the definition that code at an offset belongs to: see Edge.From.
func (r *Resolver) Around(file *File, offset int) Definition {
	chain := file.Enclosing(offset)
	at := slices.IndexFunc(chain, func(symbol *syntax.Symbol) bool { return decl.IsCallable(symbol.Kind) || symbol.Kind == decl.Property })
	if len(chain) == 0 {
		return Definition{File: file}
	}
	return r.DefinitionOf(file, chain[max(at, 0)])
}

// Callers gives the edges that lead to some definitions of one name, with any
// role but Declared, by path and offset. Use Edge.IsCall for the calls among them.
func (r *Resolver) Callers(targets ...Definition) ([]Edge, error) {
	search, err := r.Uses(targets)
	if err != nil {
		return nil, err
	}
	uses := slices.DeleteFunc(search.Uses, func(use Use) bool { return use.Certainty > Possible || use.Role == facts.Declared })
	var paths []string
	for _, use := range uses {
		paths = append(paths, use.Path)
	}
	if err := r.Preload(slices.Compact(paths)); err != nil {
		return nil, err
	}
	var edges []Edge
	for _, use := range uses {
		file := r.File(use.Path)
		if file == nil || !r.HasFacts(file) {
			continue // changed during this call
		}
		// A call of an override does not run what it overrides.
		if use.Related && !r.mayDispatch(use.site, targets) {
			continue
		}
		edges = append(edges, Edge{
			From: r.Around(file, use.Start), To: targets[0], Offset: use.Start, Line: file.Lines.At(use.Start),
			Role: use.Role, Certain: use.Certainty == Certain && !use.Related, Dispatch: use.Related,
		})
	}
	return edges, nil
}

func (r *Resolver) mayDispatch(use site, targets []Definition) bool {
	if use.u.Exprs[use.u.Exprs[use.ref].Of].Op == facts.OpSuper && use.u.Exprs[use.ref].Op == facts.OpMember && !use.u.dialect.Dynamic {
		return false
	}
	return slices.ContainsFunc(r.resolve(use.u, use.ref).found, func(b bound) bool {
		return slices.ContainsFunc(targets, func(target Definition) bool { return target.IsBound() && r.overrides(b.def, target.def) == Other })
	})
}

// DeadEnd is a call that leads to nothing of the project's that is known.
type DeadEnd struct {
	Name         string
	Offset, Line int
	// Outside is true if it is a library's, and false if what it calls is unknown, as a callback is.
	Outside bool
}

// Callees gives the edges that start in a definition's text, in order, with any role but
// Declared. Its own variables and parameters are left out. With guess, each call also has
// possible edges to all that overrides its callee, and one on an unknown receiver to each
// member of that name. That parses every file that declares one, so a name that too many
// files hold is not guessed at: the other edges then come with ErrLimit.
func (r *Resolver) Callees(from Definition, guess bool) (edges []Edge, ends []DeadEnd, err error) {
	u := r.unitOf(from.File)
	if u == nil {
		return nil, nil, nil
	}
	start, end := 0, len(from.File.Text)
	if from.Symbol != nil {
		start, end = from.StartByte, from.EndByte
	}
	for _, ref := range u.between(start, end) {
		use := &u.Exprs[ref]
		if use.Op == facts.OpDeclare || use.Flags&facts.Implied != 0 && use.Role != facts.Call || r.ctx.Err() != nil {
			continue
		}
		edge, known := Edge{From: from, Offset: int(use.Start), Line: from.File.Lines.At(int(use.Start))}, len(edges)
		res := r.resolve(u, ref)
		isCommon := guess && r.isTooCommon(u, use, res)
		if isCommon {
			err = ErrLimit
		}
		for _, callee := range r.calleesOf(u, ref, res, guess && !isCommon) {
			isOwn := callee.u == u && start <= int(callee.site().Start) && int(callee.site().Start) < end
			if edge.To = r.definition(callee.def); edge.To.File != nil && (!isOwn || callee.isCallable()) && (!callee.isLocal() || callee.isCallable() || callee.isType()) {
				edge.Role, edge.Certain, edge.Dispatch = roleOf(use, callee.def), callee.certain, callee.dispatch
				edges = append(edges, edge)
			}
		}
		if (use.Role == facts.Call || use.Role == facts.Construct) && use.IsName() && !slices.ContainsFunc(edges[known:], func(e Edge) bool { return e.To.def.isCallable() || e.To.def.isType() }) {
			ends = append(ends, DeadEnd{u.Name(use.Name), edge.Offset, edge.Line, len(res.found) == 0 && !res.others.isUnknown()})
		}
	}
	return edges, ends, err
}

// isTooCommon reports whether a guess at a member would look at more files than Limit allows.
func (r *Resolver) isTooCommon(u *unit, use *facts.Expr, res resolution) bool {
	// Even the shortest walk can afford this many, and they are enough for any name in a small project.
	const alwaysAllowed = 150
	if r.Limit == 0 || !use.IsName() {
		return false
	}
	most := max(r.Limit, alwaysAllowed)
	holders := func() []string { return r.filesNaming(u.dialect, u.Name(use.Name)) }
	return isGuessedByName(use, res) && len(holders()) > most ||
		slices.ContainsFunc(res.found, func(b bound) bool { return mayBeOverridden(b.def, u, use) && len(r.reachOf(b.def, holders())) > most })
}

func mayBeOverridden(d def, u *unit, use *facts.Expr) bool {
	return d.isMember() && (d.isCallable() || d.kind() == facts.Property || u.dialect.Dynamic) && (u.Exprs[use.Of].Op != facts.OpSuper || u.dialect.Dynamic)
}

func isGuessedByName(use *facts.Expr, res resolution) bool {
	return use.Op == facts.OpMember && use.Flags&facts.Implied == 0 && slices.ContainsFunc(res.others, func(v value) bool { return v.kind != moduleValue })
}

type callee struct {
	def
	certain, dispatch bool
}

func (r *Resolver) calleesOf(u *unit, ref facts.Ref, res resolution, guess bool) (callees []callee) {
	use := &u.Exprs[ref]
	isCall, isCertain := use.Role == facts.Call || use.Role == facts.Construct, len(res.others) == 0 && use.Flags&facts.Unsure == 0
	add := func(c callee) {
		if !c.u.isPrelude && !slices.ContainsFunc(callees, func(known callee) bool { return known.def == c.def }) {
			callees = append(callees, c)
		}
	}
	for _, b := range res.found {
		isCertain = isCertain && r.same(b.def, res.found[0].def)
	}
	for _, b := range res.found {
		for _, body := range r.bodiesOf(b.def, u, use) {
			add(callee{body, isCertain, false})
		}
		if isCall && !b.isCallable() {
			for _, v := range r.valueOf(b.def).each(func(v value) values { return r.classesIn(v, guess) }) {
				for _, function := range r.callables(v) {
					if function.id != 0 {
						add(callee{function.def, isCertain && b.isType(), false})
					}
				}
			}
		}
		if guess && mayBeOverridden(b.def, u, use) {
			for _, other := range r.namesakesOf(b.def) {
				if isRun := other.isCallable() || other.kind() == facts.Property || b.kind() != facts.Variable; isRun && (r.implements(other, b.def) <= Possible || u.dialect.Dynamic && r.meets(b.def, other) == Certain) {
					add(callee{other, false, true})
				}
			}
		}
	}
	if !guess || !isGuessedByName(use, res) {
		return callees
	}
	for _, other := range r.namesakes(u, u.Name(use.Name), r.filesNaming(u.dialect, u.Name(use.Name))) {
		m := matcher{Resolver: r, targets: []def{other}}
		if (other.isCallable() || other.kind() == facts.Property) && slices.ContainsFunc(res.others, func(v value) bool { return m.guess(u, use, v, res, false) == Possible }) {
			add(callee{def: other})
		}
	}
	return callees
}

// classesIn gives the class that a value such as type[Cart] holds, with guess its subclasses too, or else the value itself.
func (r *Resolver) classesIn(v value, guess bool) values {
	classes := slices.Clone(r.unwrapped(v))
	if len(classes) == 0 || len(r.callables(v)) == 0 {
		return values{v}
	} else if guess {
		classes = append(classes, r.subtypesOf(classes[0])...)
	}
	for i := range classes {
		classes[i].instance = false
	}
	return classes
}

// bodiesOf gives the definitions that a prototype stands for, or else the binding itself.
func (r *Resolver) bodiesOf(d def, u *unit, use *facts.Expr) []def {
	if !d.has(facts.Prototype) {
		return []def{d}
	}
	bodies := slices.DeleteFunc(r.parts(d), func(part def) bool {
		return part.has(facts.Prototype) || use.Role == facts.Call && !sameArity(part, d) && u.dialect.Overloads
	})
	if len(bodies) == 0 {
		return []def{d}
	}
	return bodies
}

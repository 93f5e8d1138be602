package binding

import (
	"slices"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
)

// maxHolders bounds the variables and parameters that one callback is followed back through.
const maxHolders = 12

// Callbacks gives an edge from each call of a variable, field or parameter in a definition to
// the functions that are put there, by assignments and by arguments. None is certain. A function
// with no name is a Definition that is not bound.
func (r *Resolver) Callbacks(from Definition) (edges []Edge) {
	u := r.unitOf(from.File)
	if u == nil || from.Symbol == nil {
		return nil
	}
	for i := range u.Exprs {
		if u.Exprs[i].Op != facts.OpCall {
			continue
		}
		callee := u.Exprs[i].Of
		for u.Exprs[callee].Op == facts.OpIndex {
			callee = u.Exprs[callee].Of
		}
		use := &u.Exprs[callee]
		if use.Op != facts.OpName && use.Op != facts.OpMember || int(use.Start) < from.StartByte || int(use.Start) >= from.EndByte {
			continue
		}
		f := flow{Resolver: r}
		for _, b := range r.resolve(u, callee).found {
			f.holder(b.def)
		}
		for _, to := range f.functions {
			edges = append(edges, Edge{From: from, To: to, Offset: int(use.Start), Line: from.File.Lines.At(int(use.Start)), Role: facts.Call, Callback: true})
		}
	}
	return edges
}

// flow follows a value back to the functions that it may be.
type flow struct {
	*Resolver
	holders   []def
	functions []Definition
}

func (f *flow) holder(d def) {
	if d.kind() > facts.Parameter || d.u.isPrelude || len(f.holders) == maxHolders || slices.Contains(f.holders, d) {
		return
	}
	f.holders = append(f.holders, d)
	f.value(d.u, d.binding().Value)
	for _, use := range f.sitesOf(d) {
		if expr := &use.u.Exprs[use.ref]; expr.Op == facts.OpKey {
			f.value(use.u, use.u.valueAfter(use.ref))
		} else if expr.Role == facts.Write {
			f.value(use.u, facts.Ref(expr.Args))
		}
	}
	owner := def{d.u, d.place().scope().Owner}
	if d.kind() != facts.Parameter || owner.id == 0 {
		return
	}
	position := slices.Index(parameters(d.place()), d)
	for _, use := range f.sitesOf(owner) {
		if expr := &use.u.Exprs[use.ref]; (expr.Role == facts.Call || expr.Role == facts.Construct) && expr.Args != 0 {
			for i, arg := range use.u.Refs(use.u.Exprs[expr.Args].Args) {
				if i == position || i > position && d.has(facts.Variadic) {
					f.value(use.u, arg)
				}
			}
		}
	}
}

func (f *flow) sitesOf(d def) (sites []site) {
	search, err := f.Uses([]Definition{{def: d}})
	if err != nil {
		return nil // past the limit, the call stays a dead end
	}
	for _, use := range search.Uses {
		if use.Certainty <= Possible && use.u != nil && use.Role != facts.Declared {
			sites = append(sites, use.site)
		}
	}
	return sites
}

func (f *flow) value(u *unit, ref facts.Ref) {
	switch expr := &u.Exprs[ref]; expr.Op {
	case facts.OpName, facts.OpMember:
		for _, b := range f.resolve(u, ref).found {
			if b.isCallable() && !b.u.isPrelude {
				f.add(f.definition(b.def))
			}
			f.holder(b.def)
		}
	case facts.OpScope:
		if function := (place{u, facts.ScopeID(expr.Of)}); function.scope().Kind == facts.FunctionScope {
			f.add(f.anonymous(function))
		}
	case facts.OpIndex, facts.OpEach, facts.OpItem, facts.OpGeneric:
		f.value(u, expr.Of)
	case facts.OpCall, facts.OpList, facts.OpTuple, facts.OpUnion: // a call may wrap or collect what it is given
		for _, operand := range u.Refs(expr.Args) {
			f.value(u, operand)
		}
	}
}

func (f *flow) add(function Definition) {
	if function.File != nil {
		f.functions = append(f.functions, function)
	}
}

// anonymous makes up a symbol for a function that has none.
func (r *Resolver) anonymous(function place) Definition {
	file, scope := r.File(function.u.path), function.scope()
	if file == nil || r.unitOf(file) != function.u {
		return Definition{}
	}
	symbol := &syntax.Symbol{Qualified: "a function", Kind: decl.Function, StartByte: int(scope.Start), EndByte: int(scope.End), Parent: -1}
	symbol.Start, symbol.End = file.Lines.At(symbol.StartByte), file.Lines.At(max(symbol.EndByte-1, symbol.StartByte))
	symbol.Line = symbol.Start
	if around := r.Around(file, symbol.StartByte); around.Symbol != nil {
		symbol.Qualified += " in " + around.Qualified
	}
	return Definition{File: file, Symbol: symbol}
}

// valueAfter gives the name or the function that stands right after a key, which no fact ties to it.
func (u *unit) valueAfter(key facts.Ref) (value facts.Ref) {
	const widestGap = 40 // a formatter lines values up
	end := u.Exprs[key].End
	for _, ref := range u.between(int(end), int(end)+2*widestGap) {
		if use := &u.Exprs[ref]; value == 0 && use.Op == facts.OpName && use.Scope == u.Exprs[key].Scope && use.Start-end <= widestGap || value != 0 && use.Op == facts.OpMember && use.Of == value {
			value = ref
			continue
		}
		break
	}
	for i := range u.Exprs {
		if u.Exprs[i].Op == facts.OpScope {
			if start := u.Scopes[u.Exprs[i].Of].Start; start >= end && start-end <= widestGap && (value == 0 || start < u.Exprs[value].Start) {
				return facts.Ref(i)
			}
		}
	}
	return value
}

package binding

import (
	"slices"

	"pith/internal/base/syntax/facts"
	"pith/internal/find/imports"
)

// Where a type need not say what it implements, only the places at which its values
// are put show which other types rely on its members' names. Finding those takes the
// facts of every file, so only a rename asks.

// maxConverted is the most files that are read for that.
const maxConverted = 3000

// conversion is a place at which a value is put where some type is wanted.
type conversion struct {
	given, wanted values
	// value is the expression that is given, and call is set if that is an argument.
	value, call facts.Ref
}

// everyUnit gives the facts of all the files of a family, or nil if there are too many.
func (r *Resolver) everyUnit(family string) []*unit {
	paths := slices.DeleteFunc(slices.Clone(r.View.Index.Paths()), func(file string) bool { return imports.Family(r.View.Language(file)) != family })
	if len(paths) > maxConverted {
		return nil
	}
	return r.unitsOf(paths, family, nil)
}

func (r *Resolver) conversions(u *unit, visit func(conversion)) {
	for i := 0; i < len(u.Exprs) && r.ctx.Err() == nil; i++ {
		switch expr, ref := &u.Exprs[i], facts.Ref(i); {
		case expr.Op == facts.OpConvert:
			visit(conversion{r.eval(u, facts.Ref(expr.Args)), r.eval(u, expr.Of), facts.Ref(expr.Args), 0})
		case expr.Role == facts.Write && expr.Op != facts.OpKey:
			visit(conversion{r.eval(u, facts.Ref(expr.Args)), r.eval(u, ref), facts.Ref(expr.Args), 0})
		case expr.Op == facts.OpCall:
			for position, arg := range u.Refs(expr.Args) {
				visit(conversion{r.eval(u, arg), r.expectedArgument(u, ref, position), arg, ref})
			}
		}
	}
}

// holds reports whether some values, or their type arguments at any depth, pass a test.
func (vs values) holds(test func(value) bool) bool {
	return slices.ContainsFunc(vs, func(v value) bool {
		return test(v) || slices.ContainsFunc(v.args, func(arg values) bool { return arg.holds(test) })
	})
}

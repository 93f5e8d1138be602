package binding

import "pith/internal/base/syntax/facts"

const (
	// maxDepth bounds the questions that one question may rest on in a row.
	maxDepth = 150
	// maxRepeats bounds the answers that are worked out for one question and not kept.
	maxRepeats = 2000
)

// memos keep the answers to every question that may lead to others, or back to itself.
type memos struct {
	meanings   table[site, meaning]
	values     table[def, values]
	results    table[place, values]
	lineages   table[typeID, values]
	shapes     table[typeID, values]
	containers table[place, container]
	contents   table[nameIn, []def]
	exports    table[nameInUnit, meaning]
	evaluated  table[site, values]
	calls      table[site, values]
	loose      table[*unit, bool]
	subtypes   table[string, []value]
	fits       table[fit, bool]
	included   table[*unit, map[string]bool]
	everywhere table[string, []site]
	namespaces table[nameInUnit, []string]

	depth, repeats int
	// lowest is the depth of the outermost unanswered question that an answer has rested on.
	lowest int
}

// site is an expression in a file.
type site struct {
	u   *unit
	ref facts.Ref
}

// place is a scope in a file.
type place struct {
	u  *unit
	id facts.ScopeID
}

func (p place) scope() *facts.Scope { return &p.u.Scopes[p.id] }

type fit struct {
	sub, super string
	isStrict   bool
}

type nameIn struct{ container, name string }

type nameInUnit struct {
	u     *unit
	name  string
	space facts.Space
}

type table[K comparable, V any] map[K]entry[V]

type entry[V any] struct {
	answer V
	// depth is that of the question while it is being answered, and then 0.
	depth int
}

// remember answers a question once. One that leads back to itself gets the zero
// answer there, and whatever rested on that is not kept. One that is too deep gets tooDeep.
func remember[K comparable, V any](m *memos, t *table[K, V], key K, tooDeep V, answer func() V) V {
	known, isKnown := (*t)[key]
	switch {
	case isKnown:
		if known.depth != 0 {
			m.lowest = min(m.lowest, known.depth)
		}
		return known.answer
	case m.depth == 0:
		m.repeats = 0
	case m.depth == maxDepth || m.repeats > maxRepeats:
		m.lowest = 1
		return tooDeep
	}
	if *t == nil {
		*t = table[K, V]{}
	}
	m.depth++
	outer := m.lowest
	m.lowest, (*t)[key] = m.depth, entry[V]{depth: m.depth}
	found := answer()
	if m.lowest == m.depth {
		(*t)[key] = entry[V]{answer: found}
	} else {
		delete(*t, key)
		m.repeats++
	}
	m.depth, m.lowest = m.depth-1, min(outer, m.lowest)
	return found
}

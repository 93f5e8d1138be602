// Package symboldiff compares two versions of code by their symbols: which old
// symbol became which new one, which symbol a line belongs to, and which
// signatures changed. It never parses and never touches the disk.
//
// What makes two symbols the same depends on the question. A diff against git
// looks within one file, while a baseline also follows a symbol to another
// file. So each caller gives Match its own keys.
package symboldiff

import (
	"slices"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
)

// Pair is one symbol in both versions. Key is the index of the key that matched.
type Pair[T any] struct {
	Old, New T
	Key      int
}

// Match pairs the symbols whose first keys are equal, then those that are left
// by the next key, and so on. Symbols with one key, such as overloads, pair up
// in their order. An empty key pairs with nothing.
func Match[T any](before, after []T, keys ...func(T) string) (pairs []Pair[T], removed, added []T) {
	for k, keyOf := range keys {
		waiting := map[string][]int{}
		for i, old := range before {
			key := keyOf(old)
			waiting[key] = append(waiting[key], i)
		}
		delete(waiting, "")
		taken := make([]bool, len(before))
		removed, added = nil, nil
		for _, current := range after {
			key := keyOf(current)
			if queue := waiting[key]; len(queue) > 0 {
				pairs, taken[queue[0]], waiting[key] = append(pairs, Pair[T]{before[queue[0]], current, k}), true, queue[1:]
			} else {
				added = append(added, current)
			}
		}
		for i, old := range before {
			if !taken[i] {
				removed = append(removed, old)
			}
		}
		before, after = removed, added
	}
	return pairs, before, after
}

// Owners gives for each line, counted from 0, the index of the innermost symbol
// that holds it, or len(symbols) if none does.
func Owners(symbols []syntax.Symbol, lineCount int) []int {
	owners := slices.Repeat([]int{len(symbols)}, lineCount)
	for i, symbol := range symbols {
		for line := max(symbol.Start, 1); line <= min(symbol.End, lineCount); line++ {
			owners[line-1] = i
		}
	}
	return owners
}

// ChangedSignatures gives the new form of each function that kept its name and
// lost a signature. One more overload breaks no caller, and neither does a
// change to one of two equal declarations, so those are left out.
func ChangedSignatures(before, after []syntax.Symbol) []syntax.Symbol {
	key := func(s syntax.Symbol) string {
		if !decl.IsCallable(s.Kind) || decl.IsTitled(s.Kind) {
			return ""
		}
		return s.Qualified + "\x00" + strings.Join(strings.Fields(s.Signature), "")
	}
	pairs, removed, added := Match(before, after, key)
	kept, lost := map[string]bool{"": true}, map[string]bool{}
	for _, pair := range pairs {
		kept[key(pair.New)] = true
	}
	for _, old := range removed {
		lost[old.Qualified] = lost[old.Qualified] || !kept[key(old)]
	}
	return slices.DeleteFunc(added, func(s syntax.Symbol) bool { return !lost[s.Qualified] || kept[key(s)] })
}

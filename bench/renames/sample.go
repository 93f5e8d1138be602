package renames

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"pith/bench/rig"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lang"
)

// symbol is one to rename.
type symbol struct {
	id         int
	path, name string
	line       int
	group      string
	depth      int
}

func (s symbol) String() string {
	return fmt.Sprintf("%s %s at %s:%d", s.group, s.name, s.path, s.line)
}

var (
	mark      = regexp.MustCompile(`[-_]zq\d+x|_ZQ\d+X|Zq\d+x`)
	plainName = regexp.MustCompile(`^_?[A-Za-z]\w*[?!]?$`)
)

func (s symbol) newName() string {
	stem, added := strings.TrimRight(s.name, "?!"), fmt.Sprintf("Zq%dx", s.id)
	if stem == strings.ToUpper(stem) {
		added = "_" + strings.ToUpper(added)
	} else if strings.Contains(stem, "_") && stem == strings.ToLower(stem) {
		added = "_" + strings.ToLower(added)
	}
	return stem + added + s.name[len(stem):]
}

// sample takes from each group in turn, and never two symbols with one name.
func (t *trial) sample(count, seed int) (samples []symbol) {
	groups, files := map[string][]symbol{}, t.files()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if !regexp.MustCompile(t.sampled).MatchString(path) || strings.HasSuffix(path, "_test.go") {
			continue
		}
		language := lang.All[slices.IndexFunc(lang.All, func(l *lang.Language) bool { return l.Name == syntax.Detect(path, files[path]) })]
		symbols := rig.Get(language.Outline(files[path])).Symbols
		for _, s := range symbols {
			if group, depth := groupOf(s, symbols); group != "" && plainName.MatchString(s.Name) {
				groups[group] = append(groups[group], symbol{path: path, name: s.Name, line: s.Line, group: group, depth: depth})
			}
		}
	}
	random, names, taken := rand.New(rand.NewPCG(uint64(seed), 0)), slices.Sorted(maps.Keys(groups)), map[string]bool{}
	for turn := 0; len(samples) < count && len(names) > 0; turn++ {
		name := names[turn%len(names)]
		at := random.IntN(len(groups[name]))
		if s := groups[name][at]; !taken[s.name] {
			taken[s.name], s.id = true, len(samples)
			samples = append(samples, s)
		}
		if groups[name] = slices.Delete(groups[name], at, at+1); len(groups[name]) == 0 {
			names = slices.DeleteFunc(names, func(other string) bool { return other == name })
		}
	}
	// A class may take its file away, so what lies inside one goes first.
	slices.SortStableFunc(samples, func(a, b symbol) int { return b.depth - a.depth })
	return samples
}

// groupOf is "" for a local, a constructor, and whatever else is no type, function, value or member.
func groupOf(s syntax.Symbol, all []syntax.Symbol) (group string, depth int) {
	for at := s.Parent; at >= 0; at = all[at].Parent {
		if depth++; decl.IsCallable(all[at].Kind) || decl.IsTitled(all[at].Kind) {
			return "", 0
		}
	}
	isMember := s.Parent >= 0 && decl.HasMembers(all[s.Parent].Kind) && all[s.Parent].Kind != decl.Namespace && all[s.Parent].Kind != decl.Module
	switch s.Kind {
	case decl.Class, decl.Struct, decl.Interface, decl.Trait, decl.Enum, decl.Type:
		return "type", depth
	case decl.Method, decl.Function, decl.Prototype, decl.Field, decl.Property, decl.Constant, decl.Variable:
	default:
		return "", 0
	}
	switch {
	case isMember && (all[s.Parent].Kind == decl.Interface || all[s.Parent].Kind == decl.Trait):
		return "interface member", depth
	case s.Kind == decl.Method || isMember && decl.IsCallable(s.Kind):
		return "method", depth
	case isMember:
		return "field", depth
	}
	return "function or value", depth
}

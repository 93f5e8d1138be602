package overview

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"pith/internal/base/config"
	"pith/internal/base/glob"
)

// CtreeFolder is where ctree keeps its snapshots. No scope covers it.
const CtreeFolder = ".ctree"

// Defaults is the scope where nothing is set.
func Defaults() config.TreeSettings {
	return config.TreeSettings{
		Exclude:     []string{"**/tmp/**", "**/testdata/**", "**/.git/**", "**/vendor/**"},
		StrongWords: new(12), WeakWords: new(3),
		Reasoning: "medium", Syntax: config.AllSyntaxes, Template: "plain",
	}
}

// Coverage says which files an overview covers, and in how much detail.
type Coverage struct {
	config.TreeSettings
	include, exclude, strong, weak patterns
}

// NewCoverage takes each key from the first of layers that has it.
func NewCoverage(layers ...config.TreeSettings) (Coverage, error) {
	merged := Defaults()
	for _, layer := range slices.Backward(layers) {
		if err := layer.Check(); err != nil {
			return Coverage{}, err
		}
		merged = layer.Or(merged)
	}
	return Coverage{
		TreeSettings: merged,
		include:      compile(merged.Include), exclude: compile(merged.Exclude), strong: compile(merged.Strong), weak: compile(merged.Weak),
	}, nil
}

// Hash is eight hex digits of the strong and weak patterns, in any order, and
// the reasoning level. It names stored snapshots, so it must never change.
func (s Coverage) Hash() string {
	canonical := func(patterns []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(patterns))), "\x00")
	}
	return fmt.Sprintf("%08x", uint32(xxh3.HashString(canonical(s.Strong)+"\n"+canonical(s.Weak)+"\n"+s.Reasoning)))
}

// key differs between scopes that can give different overviews.
func (s Coverage) key() string {
	return fmt.Sprintf("%s %q %q %s", s.Hash(), s.Include, s.Exclude, s.Syntax)
}

// covers reports whether the globs take a file in, whatever its language.
func (s Coverage) covers(file string) bool {
	return (len(s.include) == 0 || s.include.match(file)) && !s.exclude.match(file) && !strings.HasPrefix(file, CtreeFolder+"/")
}

// opening lifts the default excludes for a caller who names a folder inside one.
func (s Coverage) opening(folder string) Coverage {
	if slices.Equal(s.Exclude, Defaults().Exclude) && s.exclude.match(folder+"/file") {
		s.exclude = nil
	}
	return s
}

func (s Coverage) speaks(language string) bool {
	return s.Syntax == config.AllSyntaxes || s.Syntax == language
}

// A level is how much is said about a file.
type level int

const (
	nameOnly level = iota
	weak
	strong
	// undecided files become strong or weak by their weight.
	undecided
)

func (s Coverage) levelOf(file string) level {
	switch {
	case s.strong.match(file):
		return strong
	case s.weak.match(file):
		return weak
	case len(s.strong) == 0:
		return undecided
	case len(s.weak) == 0:
		return weak
	default:
		return nameOnly
	}
}

// below gives a file's path inside folder, which is "" for the root.
func below(folder, file string) (string, bool) {
	if folder == "" {
		return file, true
	}
	rest, found := strings.CutPrefix(file, folder)
	if !found || rest != "" && rest[0] != '/' {
		return "", false
	}
	return strings.TrimPrefix(rest, "/"), true
}

type patterns []func(file string) bool

// compile takes globs that Scope.Check has passed.
func compile(globs []string) patterns {
	var compiled patterns
	for _, written := range globs {
		pattern, _ := glob.Compile(written)
		// Every file meets the default excludes, and few hold the plain name.
		name := path.Base(strings.TrimSuffix(pattern.String(), "/**"))
		if glob.IsWild(name) || name == "." || strings.ContainsAny(written, `{\`) {
			name = ""
		}
		compiled = append(compiled, func(file string) bool { return strings.Contains(file, name) && pattern.Match(file) })
	}
	return compiled
}

func (p patterns) match(file string) bool {
	return slices.ContainsFunc(p, func(matches func(string) bool) bool { return matches(file) })
}

// preset is the detail that a reasoning level stands for.
type preset struct {
	// strongShare is the part of the code that is strong when no glob says.
	strongShare         float64
	members, signatures bool
}

func (s Coverage) preset() preset {
	switch s.Reasoning {
	case "high":
		return preset{strongShare: 2.0 / 3, members: true, signatures: true}
	case "low":
		return preset{strongShare: 1.0 / 6}
	default:
		return preset{strongShare: 1.0 / 3, members: true}
	}
}

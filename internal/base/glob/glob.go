// Package glob matches paths against what a user names: a file, a folder or a
// pattern. It never touches the disk.
package glob

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Pattern matches slash-separated paths relative to the root. The zero Pattern
// matches every path.
type Pattern struct {
	literal string
	wild    string

	narrowing *narrowing
}

// The limits of a glob. The matcher tries every way to expand the braces.
const (
	maxBytes      = 4096
	maxExpansions = 10_000
)

// IsWild reports whether s has wildcards.
func IsWild(s string) bool { return strings.ContainsAny(s, "*?[{") }

// Compile reads a path or a glob. Either also matches all that is under a
// folder that it names, and a glob with no slash matches at any depth.
func Compile(pattern string) (Pattern, error) {
	cleaned := path.Clean("/" + strings.TrimSpace(pattern))[1:]
	if !IsWild(cleaned) {
		return Pattern{literal: cleaned}, nil
	}
	if !doublestar.ValidatePattern(cleaned) {
		return Pattern{}, fmt.Errorf("bad glob %q: a bracket or brace is not closed, or is empty", pattern)
	}
	if len(cleaned) > maxBytes || expansions(cleaned) > maxExpansions {
		return Pattern{}, fmt.Errorf("bad glob %.80q: it may have %d bytes, and its braces %d combinations; give several smaller ones", pattern, maxBytes, maxExpansions)
	}
	segments := strings.Split(cleaned, "/")
	for i, segment := range segments {
		segments[i] = withRouteFolder(segment)
	}
	wild := strings.Join(segments, "/")
	if !strings.Contains(strings.TrimRight(pattern, "/ "), "/") {
		wild = "**/" + wild
	}
	// Files such as [id].tsx look like globs, so the plain reading counts too.
	return Pattern{literal: cleaned, wild: wild}, nil
}

// withRouteFolder has a segment match a web framework's folder, such as [id] or
// [[...slug]]. It stays a choice of one character too if it is written as those
// are: in order, as [abc], or with a range.
func withRouteFolder(segment string) string {
	name := strings.Trim(segment, "[]")
	if !strings.HasPrefix(segment, "[") || !strings.HasSuffix(segment, "]") || strings.ContainsAny(name, `[]*?{},\!^`) {
		return segment
	}
	folder := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(segment)
	if slices.IsSorted([]byte(name)) || len(name) > 2 && name[1] == '-' {
		return "{" + folder + "," + segment + "}"
	}
	return folder
}

// expansions is at least the number of ways to choose from the pattern's braces.
func expansions(pattern string) float64 {
	total := 1.0
	var choices []float64 // of each brace that is open
	for i := 0; i < len(pattern); i++ {
		switch last := len(choices) - 1; {
		case pattern[i] == '\\':
			i++
		case pattern[i] == '{':
			choices = append(choices, 1)
		case pattern[i] == ',' && last >= 0:
			choices[last]++
		case pattern[i] == '}' && last >= 0:
			total, choices = total*choices[last], choices[:last]
		}
	}
	return total
}

// Match reports whether the pattern names file, or a folder that holds it.
func (p Pattern) Match(file string) bool {
	if !p.narrowing.match(file) {
		return false
	}
	if rest, found := strings.CutPrefix(file, p.literal); found && (p.literal == "" || rest == "" || rest[0] == '/') {
		return true
	}
	for end := len(file); p.wild != "" && end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if doublestar.MatchUnvalidated(p.wild, file[:end]) {
			return true
		}
	}
	return false
}

// MayMatchUnder reports whether the pattern could match something in folder.
func (p Pattern) MayMatchUnder(folder string) bool {
	if p.Match(folder) || strings.HasPrefix(p.literal, folder+"/") {
		return true
	}
	if p.wild == "" {
		return false
	}
	base, _ := doublestar.SplitPattern(p.wild)
	return base == "." || strings.HasPrefix(folder+"/", base+"/")
}

// String is the pattern in its clean form.
func (p Pattern) String() string { return strings.TrimPrefix(p.literal+p.narrowing.String(), " ") }

// Exactly is the pattern for one existing file or folder, whatever its name holds.
func Exactly(rel string) Pattern { return Pattern{literal: path.Clean("/" + rel)[1:]} }

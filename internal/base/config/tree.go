package config

import (
	"cmp"
	"slices"
	"strings"

	"pith/internal/base/glob"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// AllSyntaxes is the value of syntax that leaves no language out.
const AllSyntaxes = "all"

// TreeSettings is the table [tree]: what the overview and its snapshots cover. An
// absent key is nil or empty, so that another source can fill it.
type TreeSettings struct {
	Include     Globs  `toml:"include"`
	Exclude     Globs  `toml:"exclude"`
	Strong      Globs  `toml:"strong"`
	Weak        Globs  `toml:"weak"`
	StrongWords *int   `toml:"sw"`
	WeakWords   *int   `toml:"ww"`
	Reasoning   string `toml:"reasoning"`
	Syntax      string `toml:"syntax"`
	Template    string `toml:"template"`
}

// Globs is a list of patterns. A single one needs no brackets.
type Globs []string

// UnmarshalText reads a single pattern.
func (g *Globs) UnmarshalText(pattern []byte) error {
	*g = Globs{string(pattern)}
	return nil
}

// Or fills each absent key from fallback.
func (s TreeSettings) Or(fallback TreeSettings) TreeSettings {
	or := func(patterns, others []string) []string {
		if patterns == nil {
			return others
		}
		return patterns
	}
	return TreeSettings{
		Include: or(s.Include, fallback.Include), Exclude: or(s.Exclude, fallback.Exclude),
		Strong: or(s.Strong, fallback.Strong), Weak: or(s.Weak, fallback.Weak),
		StrongWords: cmp.Or(s.StrongWords, fallback.StrongWords), WeakWords: cmp.Or(s.WeakWords, fallback.WeakWords),
		Reasoning: cmp.Or(plain(s.Reasoning), fallback.Reasoning), Template: cmp.Or(plain(s.Template), fallback.Template),
		Syntax: cmp.Or(language(s.Syntax), fallback.Syntax),
	}
}

// Check refuses bad globs and unknown values.
func (s TreeSettings) Check() error {
	return cmp.Or(
		checkGlobs("include", s.Include), checkGlobs("exclude", s.Exclude),
		checkGlobs("strong", s.Strong), checkGlobs("weak", s.Weak),
		checkWords("sw", s.StrongWords), checkWords("ww", s.WeakWords),
		checkChoice("reasoning", plain(s.Reasoning), "high", "medium", "low"),
		checkChoice("template", plain(s.Template), "plain", "hugo", "jinja"),
		checkSyntax("syntax", s.Syntax),
	)
}

func plain(value string) string { return strings.ToLower(strings.TrimSpace(value)) }

// language also takes a language by an extension of its files, such as ts.
func language(value string) string {
	name := plain(value)
	if name == "" || name == AllSyntaxes || slices.Contains(syntax.Languages(), name) {
		return name
	}
	name = strings.NewReplacer("golang", "go", "c#", "cs", "c++", "cpp").Replace(name)
	return cmp.Or(syntax.Detect("file."+name, nil), name)
}

func checkSyntax(key, value string) error {
	if value == "" {
		return nil
	}
	return checkChoice(key, language(value), append([]string{AllSyntaxes}, syntax.Languages()...)...)
}

func checkGlobs(key string, patterns []string) error {
	for _, pattern := range patterns {
		if _, err := glob.Compile(pattern); err != nil {
			return Invalid(key, pattern, "%v", err)
		}
		if strings.TrimSpace(pattern) == "" || slices.Contains(strings.Split(pattern, "/"), "..") {
			return Invalid(key, pattern, "bad glob %q: it must name something inside the root", pattern)
		}
	}
	return nil
}

func checkWords(key string, words *int) error {
	if words != nil && *words < 0 {
		return Invalid(key, "", "a number of words cannot be %d", *words)
	}
	return nil
}

func checkChoice(key, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return Invalid(key, "", "%q is not one of %s", text.Shorten(value, 80), strings.Join(choices, ", "))
}

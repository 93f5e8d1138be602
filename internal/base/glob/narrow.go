package glob

import (
	"slices"
	"strings"
)

// narrowing is what a path must also meet.
type narrowing struct {
	written      []string
	either, none []Pattern
	weaker       *narrowing
}

// Narrowed also asks that a path matches one of the globs, and none of those
// that start with !. As in ripgrep, a name with no slash matches at any depth.
func (p Pattern) Narrowed(globs ...string) (Pattern, error) {
	if len(globs) == 0 {
		return p, nil
	}
	added := &narrowing{written: globs, weaker: p.narrowing}
	for _, written := range globs {
		plain, isNegated := strings.CutPrefix(strings.TrimSpace(written), "!")
		if !IsWild(plain) && !strings.Contains(strings.TrimRight(plain, "/"), "/") {
			plain = "**/" + plain
		}
		compiled, err := Compile(plain)
		if err != nil {
			return p, err
		}
		if isNegated {
			added.none = append(added.none, compiled)
		} else {
			added.either = append(added.either, compiled)
		}
	}
	p.narrowing = added
	return p, nil
}

func (n *narrowing) match(file string) bool {
	matches := func(p Pattern) bool { return p.Match(file) }
	return n == nil || (len(n.either) == 0 || slices.ContainsFunc(n.either, matches)) && !slices.ContainsFunc(n.none, matches) && n.weaker.match(file)
}

func (n *narrowing) String() string {
	if n == nil {
		return ""
	}
	return n.weaker.String() + " " + strings.Join(n.written, ",")
}

// ripgrep's names for the kinds of file that have another extension, or several.
var extensionsOf = map[string]string{
	"c": "c,h", "cpp": "cpp,cc,cxx,hpp,hh,hxx,h,inl", "csharp": "cs", "css": "css,scss", "elixir": "ex,exs", "haskell": "hs",
	"html": "html,htm", "javascript": "js,jsx,mjs,cjs,vue", "js": "js,jsx,mjs,cjs,vue", "kotlin": "kt,kts", "markdown": "md,markdown,mdx",
	"md": "md,markdown,mdx", "objc": "m,h", "ocaml": "ml,mli", "perl": "pl,pm", "protobuf": "proto", "py": "py,pyi", "python": "py,pyi",
	"ruby": "rb,rake,gemspec", "rust": "rs", "scala": "scala,sbt", "sh": "sh,bash,zsh", "ts": "ts,tsx,mts,cts", "typescript": "ts,tsx,mts,cts",
	"yaml": "yaml,yml",
}

// OfType is the glob for a kind of file, by ripgrep's name for it or by its extension.
func OfType(name string) string {
	name = strings.ToLower(strings.TrimLeft(name, "*."))
	if extensions, known := extensionsOf[name]; known {
		name = extensions
	}
	if strings.Contains(name, ",") {
		return "*.{" + name + "}"
	}
	return "*." + name
}

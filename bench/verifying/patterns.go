package verifying

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pith/bench/fetch"
	"pith/bench/rig"
	"pith/internal/base/budget"
	"pith/internal/find/codepattern"
)

// corpus is code with patterns to find in it.
type corpus struct {
	language, glob string
	root           func(*rig.Rig) string
	patterns       []string
}

func release(registry, name, version string) func(*rig.Rig) string {
	return func(r *rig.Rig) string { return r.Copy(fetch.Release(registry, name, version), "patterns-"+registry) }
}

var corpora = []corpus{
	{"go", "*.go", func(r *rig.Rig) string { return r.GoTree() }, []string{
		"http.NewRequest($A, $B, $C)", "fmt.Errorf($$$)", "strings.HasPrefix($S, $PREFIX)", "len($A) == 0", "defer $M.Unlock()",
		"$A = append($A, $B)", "make([]byte, $N)", "if err != nil { return nil, $E }", "$W.Header().Set($K, $V)",
	}},
	{"python", "*.py", release("pypi", "click", "8.2.1"), []string{
		"isinstance($A, $B)", "$A is None", "raise TypeError($$$)", "$D.get($K, $V)", "len($A) > 1", "self.$NAME = $NAME", "getattr($A, $B, None)",
	}},
	{"typescript", "*.ts", release("npm", "rxjs", "7.8.2"), []string{
		"$S.subscribe($$$)", "new Observable($F)", "isFunction($A)", "$A == null", "$A?.unsubscribe()", "throw new Error($M)", "typeof $A === 'number'",
	}},
	{"rust", "*.rs", release("crates", "regex-syntax", "0.8.5"), []string{
		"$A.unwrap()", "Box::new($A)", "assert_eq!($A, $B)", "return Err($E)", "$V.push($X)", "$A.len() == $B", "Ok(())",
	}},
}

// Patterns compares the places that search finds with ast-grep's, and their times.
// With quick it takes only net/http of the Go tree, all of which ast-grep parses for each pattern.
func Patterns(r *rig.Rig, args []string) error {
	peer := filepath.Join(filepath.Dir(fetch.PythonTool("ast-grep-cli==0.39.5")), "ast-grep")
	rig.Header("Pattern", "Both", "Only pith", "Of those, in a Rust macro", "Only ast-grep", "pith", "ast-grep", "pith, CPU", "ast-grep, CPU")
	for _, c := range corpora {
		if len(args) > 0 && !slices.Contains(args, c.language) && slices.ContainsFunc(corpora, func(c corpus) bool { return slices.Contains(args, c.language) }) {
			continue
		}
		root := c.root(r)
		if c.language == "go" && slices.Contains(args, "quick") {
			root = filepath.Join(root, "net", "http")
		}
		rig.Run(r.Command(root, "pith", "search", "index"))
		// ast-grep takes a macro's arguments for bare tokens, and finds no expression there.
		var macros map[string]string
		if c.language == "rust" {
			macros = placesOf(rig.Run(r.Command(root, peer, "scan", "--inline-rules", "{id: macros, language: rust, rule: {kind: macro_invocation}}", "--json=stream")).Output)
		}
		for _, pattern := range c.patterns {
			own, ownCost := ownPlaces(r, root, c, pattern)
			other, otherCost := peerPlaces(r, peer, root, c, pattern)
			onlyOwn, onlyOther := without(own, other), without(other, own)
			outside := slices.DeleteFunc(slices.Clone(onlyOwn), func(place string) bool { return isInside(place, macros) })
			rig.Row("`"+pattern+"`", len(own)-len(onlyOwn), len(onlyOwn), len(onlyOwn)-len(outside), len(onlyOther), ownCost.wall, otherCost.wall, ownCost.cpu, otherCost.cpu)
			if slices.Contains(args, "differences") {
				fmt.Printf("  only pith: %q\n  only ast-grep: %q\n", outside[:min(len(outside), 8)], onlyOther[:min(len(onlyOther), 8)])
			}
		}
	}
	countTokens(r)
	return nil
}

// without lists the places of one side that the other lacks, with their text.
func without(places, others map[string]string) (only []string) {
	for _, place := range slices.Sorted(maps.Keys(places)) {
		if _, shared := others[place]; !shared {
			only = append(only, fmt.Sprintf("%s %.70s", place, places[place]))
		}
	}
	return only
}

func ownPlaces(r *rig.Rig, root string, c corpus, pattern string) (map[string]string, cost) {
	ran, took := measured(r.Command(root, "pith", "search", "--action", "pattern", "--path", c.glob, "--json", "--", pattern))
	var result codepattern.Result
	rig.Must(json.Unmarshal([]byte(ran.Output), &result))
	places := map[string]string{}
	for _, place := range result.Results {
		places[fmt.Sprintf("%s:%d-%d:%d", place.Path, place.Start, place.End, place.Column)] = place.Text
	}
	return places, took
}

// peerPlaces gives ast-grep a Go call inside a function, since it would read one alone as a conversion.
func peerPlaces(r *rig.Rig, peer, root string, c corpus, pattern string) (map[string]string, cost) {
	args := []string{"run", "--lang", c.language, "--pattern", pattern, "--globs", c.glob, "--json=stream"}
	if c.language == "go" && strings.HasSuffix(pattern, ")") && !strings.Contains(pattern[:strings.Index(pattern, "(")], " ") {
		args[4] = "func f() { " + pattern + " }"
		args = append(args, "--selector", "call_expression")
	}
	ran, took := measured(r.Command(root, peer, args...))
	if ran.Output == "" {
		rig.Must(fmt.Errorf("ast-grep found no %s, and ended with %d: %s", pattern, ran.Code, ran.Errors))
	}
	return placesOf(ran.Output), took
}

func placesOf(output string) map[string]string {
	places := map[string]string{}
	for line := range strings.Lines(output) {
		var match struct {
			File, Text, Lines string
			CharCount         struct{ Leading int }
			Range             struct{ Start, End struct{ Line int } }
		}
		rig.Must(json.Unmarshal([]byte(line), &match))
		column := len(string([]rune(match.Lines)[:match.CharCount.Leading])) + 1
		places[fmt.Sprintf("%s:%d-%d:%d", filepath.ToSlash(match.File), match.Range.Start.Line+1, match.Range.End.Line+1, column)] = match.Text
	}
	return places
}

// isInside reports whether a place's lines lie within those of any of some others.
func isInside(place string, others map[string]string) bool {
	read := func(place string) (file string, start, end int) {
		file, lines, _ := strings.Cut(place, ":")
		rig.Get(fmt.Sscanf(lines, "%d-%d", &start, &end))
		return file, start, end
	}
	file, start, end := read(place)
	for other := range others {
		if otherFile, from, to := read(other); otherFile == file && from <= start && end <= to {
			return true
		}
	}
	return false
}

// countTokens is what an agent sends and reads to change one call everywhere. With
// sed it also counts the places, which pith's reply does unasked.
func countTokens(r *rig.Rig) {
	const sed = `sed -i -E 's/\bhttp\.NewRequest\(/http.NewRequestWithContext(ctx, /g' $(grep -rl --include='*.go' 'http\.NewRequest(' .) && grep -rc --include='*.go' 'http\.NewRequestWithContext(ctx, ' . | grep -v ':0$'`
	release := fetch.GoModule("github.com/go-chi/chi/v5@v5.2.1")
	rig.Header("Adding a context to chi's `http.NewRequest`", "Tokens of the call", "Tokens of the reply")
	ran := rig.Run(r.Command(r.Copy(release, "by-sed"), "sh", "-c", sed))
	rig.Row("sed and grep", budget.Count(sed), budget.Count(ran.Output))
	server := r.Serve(r.Copy(release, "by-pith"))
	defer server.Close()
	call := map[string]any{"path": "*.go", "pattern": "http.NewRequest($A, $B, $C)", "new_string": "http.NewRequestWithContext(ctx, $A, $B, $C)"}
	reply, _ := server.Call("edit", call)
	rig.Row("edit", budget.Count(string(rig.Get(json.Marshal(call)))), budget.Count(reply))
	fmt.Println("\n" + reply)
}

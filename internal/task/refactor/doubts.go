package refactor

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/next"
	"pith/internal/base/scan"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/base/words"
	"pith/internal/find/binding"
	"pith/internal/find/imports"
	"pith/internal/find/references"
	"pith/internal/find/symbol"
)

// doubts says what may still depend on the old name, beyond the possible uses.
func (p Planner) doubts(one *renaming) (doubts []string) {
	const mostNamed = 5
	resolver, target, name := one.found.Resolver, one.family[0], one.found.Name
	var reason string
	for _, member := range one.family {
		if why, _ := resolver.OutsideUse(member); reason == "" {
			reason = cmp.Or(why, resolver.OutsideUseBySubtype(member))
		}
	}
	if reason != "" {
		doubts = append(doubts, fmt.Sprintf("check what relies on the name %s: %s", name, reason))
	}
	doubts = append(doubts, p.ducks(one)...)
	one.runsStrings = sync.OnceValue(func() bool { return resolver.RunsStrings(target) })
	var unread, lookups []string
	for _, file := range one.found.Unread {
		if imports.Family(resolver.View.Language(file)) == target.File.Family {
			unread = append(unread, p.fileName(file)+" (it could not be parsed)")
		}
	}
	skipped := imports.SkippedWith(resolver.View, target.File.Family, func(content []byte) int { return len(binding.Occurrences(content, target.Name)) })
	if unread = append(unread, skipped...); len(unread) > 0 {
		doubts = append(doubts, fmt.Sprintf("%s is left as it is in %s", name, text.SomeOf(unread, mostNamed)))
	}
	one.each(func(file references.File, r references.Reference) {
		if r.Kind == references.InString && one.mayLookUp(file, r) || !r.InCode() && isInDoctest(file, r, target) || r.Kind == references.Possible && r.Start == r.End && target.IsMember() {
			lookups = append(lookups, p.where(r.Path, r.Line))
		}
	})
	if lookups = slices.Concat(lookups, visitors(resolver, target), p.listings(resolver, target)); len(lookups) > 0 {
		doubts = append(doubts, fmt.Sprintf("check what may look %s up by name: %s", name, text.SomeOf(slices.Compact(lookups), mostNamed)))
	}
	// An autoloader finds a class by its file's name, but a require names the path.
	if moved := movedWith(target, one.To); moved != "" && target.File.Outline.Language == "php" {
		doubts = append(doubts, "the file may have to bear its class's name: "+next.Edit.With("file_path", target.File.Path, "move_to", moved).String())
	}
	return doubts
}

// ducks are the doubts where one type may be passed for another that it knows nothing of.
func (p Planner) ducks(one *renaming) (doubts []string) {
	resolver, target := one.found.Resolver, one.family[0]
	dialect := syntax.Dialect(target.File.Outline.Language)
	if dialect == nil || !dialect.Dynamic || dialect.Structural || !target.IsMember() {
		return nil
	}
	if !slices.ContainsFunc(one.changes, func(c change) bool { return !c.declares }) {
		for _, use := range one.found.RuledOut {
			if file := resolver.File(use.Path); file != nil && slices.ContainsFunc(resolver.At(file, use.Start), func(m binding.Meaning) bool {
				return m.Certain && len(m.Definitions) > 0 && m.Definitions[0].Binding().Space.Meets(target.Binding().Space) && m.Definitions[0].File != target.File
			}) {
				return []string{fmt.Sprintf("nothing is seen to use it, so check whether it stands in for the %s at %s", target.Name, p.at(resolver, use.Path, use.Start))}
			}
		}
		return nil
	}
	for _, other := range resolver.StandIns(target) {
		if !slices.Contains(one.family, other) {
			return []string{"check whether a test passes " + p.describe(other) + " in its place"}
		}
	}
	return nil
}

func (p Planner) fileName(file string) string {
	if p.withheld(file) {
		return "an excluded file"
	}
	return file
}

// templates are the files whose markup may name a program's members.
const templates = ".erb .haml .slim .jbuilder .jinja .jinja2 .j2 .twig .hbs .ejs .pug .tmpl .gohtml .cshtml .razor .xaml .axaml .aspx .jsp .fxml .storyboard .xib"

// mayLookUp reports whether a string or a template may reach the symbol when the program runs.
func (one *renaming) mayLookUp(file references.File, r references.Reference) bool {
	target, line := one.family[0], file.Lines.Line(r.Line)
	before, after := file.Text[file.Lines.Offset(r.Line):r.Start], file.Text[r.End:]
	if words.Among(path.Ext(r.Path), templates) {
		return true
	}
	if path.Ext(r.Path) == ".html" && (bytes.Contains(line, []byte("{{")) || bytes.Contains(line, []byte("{%")) || bytes.Contains(line, []byte(`)="`)) || bytes.Contains(line, []byte(`]="`))) {
		return true
	}
	// A template in a string, such as "{{.Total}}" or "{0.total}", takes a member by its name.
	if target.IsMember() && file.Family == target.File.Family && inPlaceholder().Match(before) {
		return true
	}
	// A path such as "shop.cart.Cart" or "shop.cart:main" starts a string or a value, with no blank in it.
	if qualifier := bytes.TrimRight(before, `.:#\$+`); len(qualifier) < len(before) && (file.Family != target.File.Family || endsLiteral(after) || bytes.HasPrefix(after, []byte("."))) {
		start := len(qualifier)
		for start > 0 && scan.IsWordByte(qualifier[start-1]) {
			start--
		}
		if one.isQualifiedBy(string(qualifier[start:])) && (file.Family != target.File.Family || startsLiteral(qualifier)) {
			return true
		}
	}
	dialect := syntax.Dialect(file.Outline.Language)
	if file.Family != target.File.Family || dialect == nil || !dialect.Dynamic {
		return false
	}
	if asCode().Match(slices.Concat(before[max(0, len(before)-3):], []byte{0}, after[:min(len(after), 3)])) && one.runsStrings() {
		return true
	}
	// A class knows its own name, so a test may expect that in a message.
	return len(before) > 0 && isQuote(before[len(before)-1]) && endsLiteral(after) || !dialect.Structural && decl.HasMembers(target.Kind) && source.IsTest(r.Path)
}

var (
	inPlaceholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\{\{[^}]*|\{[\w.]*)\.$`) })
	// asCode matches the text around a name, with a zero in its place.
	asCode        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w)\]}](?:\.|::)\x00|\x00(?:\(|\.\w|::)`) })
	doctestPrompt = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:>>>|\.\.\.) `) })
)

func isInDoctest(file references.File, r references.Reference, target binding.Definition) bool {
	before := file.Text[file.Lines.Offset(r.Line):r.Start]
	return target.File.Outline.Language == "python" && doctestPrompt().Match(before) && (!target.IsMember() || bytes.HasSuffix(before, []byte(".")))
}

// visitors lists the methods that may be found by a class's name, as visit_Name is.
func visitors(resolver *binding.Resolver, target binding.Definition) (names []string) {
	if dialect := syntax.Dialect(target.File.Outline.Language); dialect == nil || !dialect.Dynamic || !decl.HasMembers(target.Kind) {
		return nil
	}
	snake := strings.ToLower(wordStart().ReplaceAllString(target.Name, "${1}_$2"))
	for _, name := range slices.Compact([]string{"visit_" + target.Name, "visit_" + strings.ToLower(target.Name), "visit_" + snake}) {
		if len(resolver.FilesWith(name)) > 0 {
			names = append(names, name)
		}
	}
	return names
}

// listings gives the places that go through the members of a method's class by reflection.
func (p Planner) listings(resolver *binding.Resolver, target binding.Definition) (places []string) {
	owner := symbol.Name(strings.TrimSuffix(target.Qualified, "."+target.Name))
	if dialect := syntax.Dialect(target.File.Outline.Language); dialect == nil || !dialect.Dynamic || !target.IsMember() || !decl.IsCallable(target.Kind) {
		return nil
	}
	listing := regexp.MustCompile(fmt.Sprintf(`\b%s\.(?:\w+_)?methods\b|\b(?:dir|vars|getmembers|getOwnPropertyNames)\(\s*(?:\w+\.)*%[1]s\b`, regexp.QuoteMeta(owner)))
	for _, holder := range resolver.FilesWith(owner) {
		content, _ := resolver.View.Unfiltered().Text(holder) // a file that has just gone lists nothing
		if at := listing.FindIndex(content); at != nil && imports.Family(resolver.View.Language(holder)) == target.File.Family {
			places = append(places, p.where(holder, text.NewLines(content).At(at[0])))
		}
	}
	return places
}

var wordStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])([A-Z])`) })

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func endsLiteral(after []byte) bool { return len(after) > 0 && isQuote(after[0]) }

// startsLiteral reports whether a text ends in a quote and a path.
func startsLiteral(before []byte) bool {
	before = bytes.TrimRightFunc(before, func(c rune) bool { return c > 0x7f || scan.IsWordByte(byte(c)) || strings.ContainsRune(`.:#\`, c) })
	return len(before) > 0 && isQuote(before[len(before)-1])
}

// isQualifiedBy reports whether a word is that of the type, module or package that holds one of the family.
func (one *renaming) isQualifiedBy(word string) bool {
	return word != "" && slices.ContainsFunc(one.family, func(d binding.Definition) bool {
		if owner := strings.TrimSuffix(d.Qualified, "."+d.Name); owner != d.Qualified {
			return strings.HasSuffix("."+owner, "."+word)
		}
		stem, _, _ := strings.Cut(path.Base(d.File.Path), ".")
		return word == stem || word == path.Base(path.Dir(d.File.Path)) || strings.HasSuffix("."+d.File.Outline.Package, "."+word)
	})
}

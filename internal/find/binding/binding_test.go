package binding

import (
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pith/internal/base/syntax/facts"
	"pith/internal/find/imports"
	"pith/internal/testkit"
	"pith/internal/testkit/viewkit"
)

// A mark stands before a name in an archive of testdata, and has a label:
//
//	«A=»    declares A; the first such mark is the target
//	«A»     is certainly A; «A call» also gives its role
//	«A^»    is certainly a relative of A: it overrides A, or A overrides it
//	«A?»    is possibly A
//
// Several may stand before one name. Any name that has no mark for A must be no use of A.
var mark = regexp.MustCompile(`«(\w+)([=^?]?)(?: (\w+))?»`)

type marked struct {
	path             string
	offset           int
	label, kind, how string
}

func readMarks(t testing.TB, name string) (files map[string]string, marks []marked) {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	files = map[string]string{}
	for _, file := range archive.Files {
		content, removed := string(file.Data), 0
		for _, at := range mark.FindAllStringSubmatchIndex(content, -1) {
			parts := mark.FindStringSubmatch(content[at[0]:at[1]])
			marks = append(marks, marked{file.Name, at[0] - removed, parts[1], parts[2], parts[3]})
			removed += at[1] - at[0]
		}
		files[file.Name] = mark.ReplaceAllString(content, "")
	}
	return files, marks
}

func resolverOf(t testing.TB, files map[string]string) *Resolver {
	return New(t.Context(), viewkit.Of(t, testkit.Tree(t, files)), new(imports.Cache))
}

func TestMarks(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			files, marks := readMarks(t, name)
			shared, seen := resolverOf(t, files), map[string]bool{}
			for _, m := range marks {
				if m.kind == "=" && !seen[m.label] {
					seen[m.label] = true
					checkLabel(t, shared.WithTexts(nil), m, marks)
				}
			}
			for _, m := range marks {
				if !seen[m.label] {
					t.Errorf("%s is never declared", m.label)
				}
			}
		})
	}
}

func checkLabel(t *testing.T, r *Resolver, target marked, marks []marked) {
	where := func(path string, offset int) string {
		lines := r.File(path).Lines
		line := lines.At(offset)
		text, column := string(lines.Line(line)), offset-lines.Offset(line)
		return fmt.Sprintf("%s:%d: %s▸%s", path, line, strings.TrimLeft(text[:column], " \t"), text[column:])
	}
	u := r.unitOf(r.File(target.path))
	if u == nil {
		t.Fatalf("%s has no facts", target.path)
	}
	refs := u.at(target.offset)
	at := slices.IndexFunc(refs, func(ref facts.Ref) bool { return u.Exprs[ref].Op == facts.OpDeclare })
	if at < 0 {
		t.Errorf("%s: nothing is declared at %s", target.label, where(target.path, target.offset))
		return
	}
	search, err := r.Uses([]Definition{r.definition(def{u, facts.BindingID(u.Exprs[refs[at]].Of)})})
	if err != nil {
		t.Fatal(err)
	}
	wanted := slices.DeleteFunc(slices.Clone(marks), func(m marked) bool { return m.label != target.label })
	for _, use := range search.Uses {
		kind := ""
		switch {
		case use.Certainty > Possible:
			continue
		case use.Certainty == Possible:
			kind = "?"
		case use.Related:
			kind = "^"
		case use.Role == facts.Declared:
			kind = "="
		}
		i := slices.IndexFunc(wanted, func(m marked) bool { return m.path == use.Path && m.offset == use.Start })
		if i < 0 || wanted[i].kind != kind || wanted[i].how != "" && wanted[i].how != use.Role.String() {
			t.Errorf("unexpected «%s%s %s» at %s", target.label, kind, use.Role, where(use.Path, use.Start))
		}
		if i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		}
	}
	for _, m := range wanted {
		t.Errorf("missing «%s%s» at %s\n\twhich means %s", m.label, m.kind, where(m.path, m.offset), describe(r.At(r.File(m.path), m.offset)...))
	}
}

func describe(meanings ...Meaning) string {
	var parts []string
	for _, m := range meanings {
		parts = append(parts, m.Role.String()+":")
		for _, d := range m.Definitions {
			parts = append(parts, fmt.Sprintf("%s (%s:%d)", d.Qualified, d.File.Path, d.Line))
		}
		if m.Outside {
			parts = append(parts, strings.TrimSpace("outside "+m.Import))
		}
		if m.Unknown {
			parts = append(parts, "unknown")
		}
	}
	if len(parts) == 0 {
		return "nothing: no fact starts there"
	}
	return strings.Join(parts, " ")
}

var (
	showRoot = flag.String("root", "../../../examples/shop", "the project for TestShow")
	showFile = flag.String("file", "cart/cart.go", "the file in it whose names TestShow prints")
)

// TestShow is for those who write an extractor. It prints what each name in a real file means.
func TestShow(t *testing.T) {
	r := New(t.Context(), viewkit.Of(t, *showRoot), new(imports.Cache))
	file := r.File(*showFile)
	if file == nil || !r.HasFacts(file) {
		t.Fatal("the file cannot be read, or has no facts")
	}
	t.Log("partial:", r.unitOf(file).Partial)
	for _, m := range r.Between(file, 0, len(file.Text)) {
		t.Logf("%d\t%s\t%s", file.Lines.At(m.Start), m.Name, describe(m))
	}
}

// Half-written code is the normal case for a file that an agent is editing.
func FuzzEveryName(f *testing.F) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		files, _ := readMarks(f, name)
		for path, content := range files {
			f.Add(filepath.Ext(path), content[:len(content)*2/3])
		}
	}
	empty := resolverOf(f, nil)
	f.Fuzz(func(t *testing.T, extension, content string) {
		if len(extension) > 8 || strings.Trim(extension, ".abcdefghijklmnopqrstuvwxyz") != "" {
			t.Skip()
		}
		r := empty.WithTexts(map[string][]byte{"a" + extension: []byte(content)})
		file := r.File("a" + extension)
		for _, m := range r.Between(file, 0, len(content)) {
			if m.Start >= m.End || m.End > len(content) {
				t.Errorf("%s lies at %d-%d", m.Name, m.Start, m.End)
			}
		}
		if _, _, err := r.Callees(Definition{File: file}, true); err != nil {
			t.Fatal(err)
		}
	})
}

package references

import (
	"cmp"
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pith/internal/base/syntax/facts"
	"pith/internal/find/binding"
	"pith/internal/find/imports"
	"pith/internal/testkit"
	"pith/internal/testkit/viewkit"
)

var marks = [...]string{Certain: "«yes»", Possible: "«maybe»", InString: "«string»", InComment: "«comment»"}

var update = flag.Bool("update", false, "rewrite the marks, for review")

var anyMark = regexp.MustCompile(`«\w+»`)

// Each archive starts with lines that name a target and its file. A mark stands
// before each place that is listed for one of them; other places are namesakes.
func TestMarkedReferences(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			plain := map[string]string{}
			for _, file := range archive.Files {
				plain[file.Name] = anyMark.ReplaceAllString(string(file.Data), "")
			}
			found := findAll(t, plain, string(archive.Comment))
			for n, file := range archive.Files {
				archive.Files[n].Data = []byte(withMarks(plain[file.Name], found[file.Name]))
				got := strings.Split(string(archive.Files[n].Data), "\n")
				for i, want := range strings.Split(string(file.Data), "\n") {
					if got[i] != want {
						t.Errorf("%s:%d\n got %s\nwant %s", file.Name, i+1, got[i], want)
					}
				}
			}
			if *update {
				testkit.Write(t, ".", name, string(txtar.Format(archive)))
			}
		})
	}
}

func findAll(t *testing.T, files map[string]string, targets string) map[string][]Reference {
	resolver := binding.New(t.Context(), viewkit.Of(t, testkit.Tree(t, files)), new(imports.Cache))
	found := map[string][]Reference{}
	for line := range strings.Lines(targets) {
		namePath, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		result, err := Find(t.Context(), resolver, namePath, file)
		if err != nil || len(result.Definitions) == 0 {
			t.Fatalf("%s: not found: %v", namePath, err)
		}
		for _, file := range result.Files {
			found[file.Path] = append(found[file.Path], file.References...)
		}
	}
	return found
}

func withMarks(content string, references []Reference) string {
	slices.SortStableFunc(references, func(a, b Reference) int { return cmp.Or(b.Start-a.Start, int(a.Kind)-int(b.Kind)) })
	for _, reference := range slices.CompactFunc(references, func(a, b Reference) bool { return a.Start == b.Start }) {
		mark := marks[reference.Kind]
		if reference.Kind == Certain && reference.Related {
			mark = "«kin»"
		} else if reference.Kind == Certain && reference.Role == facts.Declared {
			mark = "«def»"
		}
		content = content[:reference.Start] + mark + content[reference.Start:]
	}
	return content
}

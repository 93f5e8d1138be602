package verifying

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"strings"

	"pith/bench/rig"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
)

// seed is a file with one small change.
type seed struct {
	path, about string
	content     []byte
}

// function is one with a body, in a file whose comments and strings are blanked in code.
type function struct {
	syntax.Symbol
	path          string
	content, code []byte
	// name is the offset of its name.
	name int
}

func (f function) seed(start, end int, text, about string) seed {
	line := bytes.Count(f.content[:start], []byte("\n")) + 1
	return seed{f.path, fmt.Sprintf("%s:%d %s: %s", f.path, line, f.Qualified, about), spliced(f.content, start, end, text)}
}

// seeds gives all the seeds that make finds, in an order that is random but the same for one draw.
func (c checkout) seeds(draw uint64, make func(function) []seed) (all []seed) {
	parser := syntax.NewParser("")
	defer parser.Close()
	files := os.DirFS(c.root)
	rig.Must(fs.WalkDir(files, c.sources, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != c.extension || source.IsTest(file) {
			return err
		}
		content := rig.Get(fs.ReadFile(files, file))
		outline := rig.Get(parser.Outline(context.Background(), file, content))
		code := syntax.Mask(outline.Language, content)
		for _, symbol := range outline.Symbols {
			name := regexp.MustCompile(`\b` + regexp.QuoteMeta(symbol.Name) + `[(<]`).FindIndex(code[symbol.StartByte:symbol.EndByte])
			if decl.IsCallable(symbol.Kind) && symbol.End > symbol.Line && name != nil {
				all = append(all, make(function{symbol, file, content, code, symbol.StartByte + name[0]})...)
			}
		}
		return nil
	}))
	rand.New(rand.NewPCG(draw, 2)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

var (
	parameters = map[string]string{".go": "seeded int, ", ".py": "seeded: int, ", ".ts": "seeded: number, ", ".rs": "_seeded: u8, "}
	statements = map[string]string{".go": `var _ int = "a"`, ".py": `seeded: int = "a"`, ".ts": `const seeded: number = "a";`, ".rs": `let _: u8 = "a";`}
	receiver   = regexp.MustCompile(`^\s*(?:&(?:mut )?)?(?:self|cls)\b`)
	bodyStart  = regexp.MustCompile(`(?m)[{:]$`)
)

// typeErrors renames a function, gives it one more parameter, and puts a wrong statement in it.
func typeErrors(f function) []seed {
	extension, nameEnd := path.Ext(f.path), f.name+len(f.Name)
	seeds := []seed{f.seed(nameEnd, nameEnd, "Seeded", "renamed")}
	if at, parameter := nameEnd+1, parameters[extension]; f.code[nameEnd] == '(' {
		if self := receiver.Find(f.code[at:]); self != nil {
			at, parameter = at+len(self), ", "+strings.TrimSuffix(parameter, ", ")
		}
		seeds = append(seeds, f.seed(at, at, parameter, "one more parameter"))
	}
	if body := bodyStart.FindIndex(f.code[nameEnd:f.EndByte]); body != nil {
		at := nameEnd + body[1] + 1
		next := bytes.TrimLeft(f.content[at:], "\n")
		indent := next[:len(next)-len(bytes.TrimLeft(next, " \t"))]
		seeds = append(seeds, f.seed(at, at, string(indent)+statements[extension]+"\n", "a wrong statement"))
	}
	return seeds
}

var (
	opposites = map[string]string{
		" == ": " != ", " != ": " == ", " === ": " !== ", " !== ": " === ", " < ": " >= ", " > ": " <= ", " <= ": " > ", " >= ": " < ",
		" && ": " || ", " || ": " && ", " and ": " or ", " or ": " and ", " is not ": " is ", " is None": " is not None", "if not ": "if ", "if !": "if ", "if (!": "if (",
		" + 1": " - 1", " - 1": " + 1", "return true": "return false", "return false": "return true", "return True": "return False", "return False": "return True",
	}
	operator = func() *regexp.Regexp {
		var each []string
		for text := range opposites {
			each = append(each, regexp.QuoteMeta(text))
		}
		return regexp.MustCompile(strings.Join(each, "|"))
	}()
)

// faults turns each comparison, condition and small step of a function into its opposite.
func faults(f function) (seeds []seed) {
	for _, at := range operator.FindAllIndex(f.code[f.name:f.EndByte], -1) {
		start, end := f.name+at[0], f.name+at[1]
		old := string(f.code[start:end])
		seeds = append(seeds, f.seed(start, end, opposites[old], fmt.Sprintf("%q to %q", old, opposites[old])))
	}
	return seeds
}

// Package validate checks files' syntax with each language's own checker. It
// never runs a file, writes into the project, or fails a file on a grammar's
// word alone.
package validate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/notebook"
	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// The limits of one call.
const (
	MaxFiles     = 500
	MaxFileBytes = 16 << 20
)

// The verdicts.
const (
	Pass    = "PASS"
	Fail    = "FAIL"
	Skipped = "SKIPPED"
)

// grammarName is the checker of last resort.
const grammarName = "grammar"

// file is what a checker is given.
type file struct {
	root, path string
	raw, text  []byte
	isText     bool
}

// checker judges one file. An error means that it cannot, and says why.
type checker struct {
	name    string
	builtIn bool
	check   func(context.Context, file) ([]syntax.Error, error)
}

// Locate turns a path that was asked for into one relative to the root.
type Locate func(asked string) (string, error)

// Files checks files in parallel, and gives their verdicts in the order asked. One
// that cannot be found or read is skipped, and has its Unread set.
func Files(ctx context.Context, files *source.Files, asked []string, locate Locate) ([]Verdict, error) {
	if len(asked) > MaxFiles {
		return nil, fmt.Errorf("%d files were named, and the limit is %d; split the call", len(asked), MaxFiles)
	}
	verdicts := make([]Verdict, len(asked))
	err := parallel.Each(ctx, len(asked), func(i int) error {
		if f, err := read(files, asked[i], locate); err != nil {
			verdicts[i] = Verdict{Path: asked[i], Status: Skipped, Reason: err.Error(), Unread: err}
		} else {
			verdicts[i] = judge(ctx, files.Parser, f, checkersFor(f.path, f.text))
		}
		return nil
	})
	return verdicts, cmp.Or(err, ctx.Err())
}

func read(files *source.Files, asked string, locate Locate) (f file, err error) {
	f.root = files.Root()
	if f.path, err = locate(asked); err != nil {
		return f, err
	}
	if f.raw, err = files.Bytes(f.path); err != nil {
		return f, err
	}
	f.text, _, f.isText = text.Decode(f.raw)
	f.text = notebook.Show(f.path, f.text)
	return f, nil
}

// Text finds the errors in a text that need not be on disk, quickly: with a
// built-in checker, or else the grammar. Only Python is worth a program, if one
// may be started, since its grammar lets wrong indentation pass.
func Text(ctx context.Context, parser *syntax.Parser, path string, content []byte, mayStartProgram bool) (checkerName string, problems []syntax.Error) {
	quick := slices.DeleteFunc(slices.Clone(checkersFor(path, content)), func(c checker) bool {
		return !c.builtIn && (c.name != python.name || !mayStartProgram)
	})
	verdict := judge(ctx, parser, file{path: path, raw: content, text: content, isText: true}, quick)
	return verdict.Checker, slices.Concat(verdict.Errors, verdict.Advice)
}

// MayRunProgram reports whether checking a file of this name could start one.
func MayRunProgram(path string) bool {
	checkers := checkersFor(path, nil)
	return len(checkers) == 0 || slices.ContainsFunc(checkers, func(c checker) bool { return !c.builtIn })
}

// judge takes the word of the first checker that can give one.
func judge(ctx context.Context, parser *syntax.Parser, f file, checkers []checker) Verdict {
	verdict := Verdict{Path: f.path, Status: Skipped}
	if !f.isText {
		verdict.Reason = isBinary
		return verdict
	}
	if len(f.text) > MaxFileBytes {
		verdict.Reason = fmt.Sprintf("it is over the limit of %d MB", MaxFileBytes>>20)
		return verdict
	}
	var reasons []string
	for _, c := range checkers {
		problems, err := c.check(ctx, f)
		if err != nil {
			reasons = append(reasons, c.name+" "+err.Error())
			continue
		}
		verdict.Status, verdict.Checker = Pass, c.name
		if len(problems) > 0 {
			verdict.Status, verdict.Errors = Fail, placed(problems, f.text)
		}
		return verdict
	}
	doubts, checked, err := parser.Errors(ctx, f.path, f.text)
	switch {
	case err != nil:
		reasons = append(reasons, "the grammar could not parse it: "+err.Error())
	case checked && len(doubts) == 0:
		verdict.Status, verdict.Checker = Pass, grammarName
	case checked:
		verdict.Checker, verdict.Advice = grammarName, doubts
		reasons = append(reasons, "a grammar can be wrong, so its doubts are only advice")
	case len(reasons) == 0:
		reasons = append(reasons, hasNoChecker)
	}
	verdict.Reason = strings.Join(reasons, "; ")
	return verdict
}

// placed keeps errors within the text, and puts one that came with no column at
// the first character of its line.
func placed(problems []syntax.Error, content []byte) []syntax.Error {
	lines := text.NewLines(content)
	for i := range problems {
		problem := &problems[i]
		if problem.Line > lines.Count() {
			problem.Line = lines.Count()
			problem.Column = len([]rune(string(lines.Line(problem.Line)))) + 1
		}
		if problem.Line = max(problem.Line, 1); problem.Column < 1 {
			line := string(lines.Line(problem.Line))
			problem.Column = len(line) - len(strings.TrimLeft(line, " \t")) + 1
		}
	}
	return problems
}

package edit

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/changeset"
	"pith/internal/base/linediff"
	"pith/internal/base/parallel"
	"pith/internal/base/scan"
	"pith/internal/base/secret"
	"pith/internal/base/symboldiff"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// The ledger keeps this many of a change's line ranges and symbols; its diff
// has them all.
const mostRanges, mostSymbols = 40, 40

// describe works out what to say of each change, and fills in its lines and
// symbols for the ledger.
func (e *Editor) describe(ctx context.Context, d *draft, changes []changeset.File, withDiff bool) ([]FileResult, error) {
	results := make([]FileResult, len(changes))
	err := parallel.Each(ctx, len(changes), func(i int) error {
		change, result, file := &changes[i], &results[i], d.files[changes[i].Path]
		*result = FileResult{Path: change.Path, ChangeType: change.ChangeType, MovedFrom: change.MovedFrom, MovedTo: change.MovedTo, Tags: file.tags}
		if change.ChangeType == changeset.Modified && isHardLinked(file.disk.info) {
			result.Warnings = append(result.Warnings, "it had other hard links, which keep the old text")
		}
		before := change.Before
		if change.MovedFrom != "" {
			before = d.files[change.MovedFrom].disk.Version
		} else if change.MovedTo != "" {
			before = changeset.Version{}
		}
		oldText, newText, areText := changeset.Texts(change.Path, before, change.After)
		if !areText || before.Same(change.After) {
			return nil
		}
		if err := e.describeText(ctx, result, oldText, newText, withDiff); err != nil {
			return err
		}
		change.Lines, change.Symbols = result.Lines, result.Symbols
		if e.hides(change.Path, file) || secret.InFile(change.Path, newText) {
			result.withholdText()
		}
		return nil
	})
	return results, err
}

func (e *Editor) describeText(ctx context.Context, result *FileResult, oldText, newText []byte, withDiff bool) error {
	oldOutline, err := e.Parser.Outline(ctx, result.Path, oldText)
	if err != nil {
		return err
	}
	newOutline, err := e.Parser.Outline(ctx, result.Path, newText)
	if err != nil {
		return err
	}
	oldLines, newLines := linediff.Split(string(oldText)), linediff.Split(string(newText))
	hunks := linediff.Compare(oldLines, newLines)
	oldOwners, newOwners := symboldiff.Owners(oldOutline.Symbols, len(oldLines)), symboldiff.Owners(newOutline.Symbols, len(newLines))
	var ranges []string
	for _, h := range hunks {
		result.Added += h.NewEnd - h.NewStart
		result.Removed += h.End - h.Start
		if len(newLines) > 0 {
			ranges = append(ranges, text.Range(min(h.NewStart+1, len(newLines)), h.NewEnd))
		}
		result.addSymbols(newOutline.Symbols, newOwners[h.NewStart:h.NewEnd])
		result.addSymbols(oldOutline.Symbols, oldOwners[h.Start:h.End])
	}
	result.Lines = text.SomeOf(slices.Compact(ranges), mostRanges)
	if withDiff {
		result.Diff = linediff.Unified(oldLines, newLines, hunks, 1)
	}
	if result.ChangeType != changeset.Deleted {
		result.Checker, result.SyntaxErrors = e.newErrors(ctx, result.Path, oldText, newText)
	}
	for _, symbol := range symboldiff.ChangedSignatures(oldOutline.Symbols, newOutline.Symbols) {
		result.Signatures = append(result.Signatures, SignatureChange{Symbol: symbol.Qualified, Line: symbol.Line, Signature: symbol.Signature})
		result.Before = oldText
	}
	return nil
}

func (r *FileResult) addSymbols(symbols []syntax.Symbol, owners []int) {
	for _, i := range owners {
		if i < len(symbols) && symbols[i].Qualified != "" && len(r.Symbols) < mostSymbols && !slices.Contains(r.Symbols, symbols[i].Qualified) {
			r.Symbols = append(r.Symbols, symbols[i].Qualified)
		}
	}
}

// newErrors leaves out the errors that the file had before. They are known by
// their line's text and their message without its numbers, since an edit moves lines.
func (e *Editor) newErrors(ctx context.Context, path string, oldText, newText []byte) (checker string, brought []syntax.Error) {
	checker, now := e.Check(ctx, path, newText)
	if len(now) == 0 {
		return "", nil
	}
	key := func(lines text.Lines, problem syntax.Error) string {
		return strings.Join(strings.FieldsFunc(problem.Message, unicode.IsDigit), "") + "\n" + strings.TrimSpace(string(lines.Line(problem.Line)))
	}
	_, earlier := e.Check(ctx, path, oldText)
	known, oldLines, newLines := map[string]int{}, text.NewLines(oldText), text.NewLines(newText)
	marks := func(line []byte) []byte {
		return slices.DeleteFunc(slices.Clone(line), scan.IsWordByte)
	}
	for _, problem := range earlier {
		// A line in which only words changed, as in a rename, keeps the errors that it had.
		at := slices.IndexFunc(now, func(other syntax.Error) bool { return other.Line == problem.Line })
		if at >= 0 && oldLines.Count() == newLines.Count() && slices.Equal(marks(oldLines.Line(problem.Line)), marks(newLines.Line(problem.Line))) {
			now = slices.Delete(slices.Clone(now), at, at+1)
		} else {
			known[key(oldLines, problem)]++
		}
	}
	for _, problem := range now {
		if known[key(newLines, problem)]--; known[key(newLines, problem)] < 0 {
			brought = append(brought, problem)
		}
	}
	if len(brought) == 0 {
		return "", nil
	}
	return checker, brought
}

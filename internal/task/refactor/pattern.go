package refactor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"pith/internal/base/glob"
	"pith/internal/base/secret"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/change/edit"
	"pith/internal/find/codepattern"
)

// Rewrite is a change to every match in some files, of either a pattern or a regex.
type Rewrite struct {
	Pattern, Regex string
	New            string
	Scope          glob.Pattern
}

// rewritten is one file's changes, in order and apart.
type rewritten struct {
	path    string
	text    []byte
	changes []codepattern.Change
	// matches counts the nested ones too.
	matches int
}

// PlanRewrite gives a step for each file that would change, and what to say of them.
func (p Planner) PlanRewrite(ctx context.Context, r Rewrite) ([]edit.Step, *edit.Rewritten, error) {
	view, err := p.View(ctx)
	if err != nil {
		return nil, nil, err
	}
	find := byPattern
	if r.Regex != "" {
		find = byRegex
	}
	files, passed, err := find(ctx, view, r)
	if err != nil {
		return nil, nil, fmt.Errorf("nothing was changed; %w", err)
	}
	if len(files) == 0 {
		return nil, nil, errors.New(strings.Join(append([]string{"nothing was changed; no file there has a match"}, passed.Lines()...), "\n"))
	}
	var steps []edit.Step
	summary := &edit.Rewritten{PassedOver: passed.Lines(), Counts: map[string]int{}}
	for _, file := range files {
		step := edit.Step{Kind: edit.Rename, Path: file.path, TextHash: xxh3.Hash(file.text)}
		for _, change := range file.changes {
			old := string(file.text[change.Start:change.End])
			if old == change.Text {
				file.matches--
				continue
			}
			step.Names = append(step.Names, edit.Name{Offset: change.Start, Old: old, New: change.Text})
			// The samples are from the first file and the last, or the two ends of the only one.
			if len(step.Names) == 1 || len(steps) == 0 && len(files) == 1 && change == file.changes[len(file.changes)-1] {
				summary.Samples = append(summary.Samples[:min(len(summary.Samples), 1)], sampleOf(file, change))
			}
		}
		if len(step.Names) > 0 {
			steps, summary.Counts[file.path] = append(steps, step), file.matches
			summary.Places += file.matches
		}
	}
	return steps, summary, nil
}

// sampleOf is the lines of one change, before and after.
func sampleOf(file rewritten, change codepattern.Change) edit.Sample {
	const context, longest = 40, 160
	start := bytes.LastIndexByte(file.text[:change.Start], '\n') + 1
	tail, _, _ := bytes.Cut(file.text[change.End:], []byte("\n"))
	lead := strings.TrimLeft(secret.Mask(string(file.text[start:change.Start])), " \t")
	if len(lead) > context {
		lead = "…" + strings.ToValidUTF8(lead[len(lead)-context:], "")
	}
	line := func(middle string) string {
		return text.Shorten(text.OneLine(secret.Mask(lead+middle+string(tail))), longest)
	}
	return edit.Sample{
		Path: file.path, Line: bytes.Count(file.text[:start], []byte("\n")) + 1,
		Old: line(string(file.text[change.Start:change.End])), New: line(change.Text),
	}
}

func byPattern(ctx context.Context, view *source.View, r Rewrite) (files []rewritten, passed codepattern.PassedOver, err error) {
	pattern, err := codepattern.Compile(r.Pattern)
	if err != nil {
		return nil, passed, err
	}
	found, passed, err := codepattern.Find(ctx, view, pattern, r.Scope)
	if err != nil {
		return nil, passed, err
	}
	for _, file := range found {
		changes, left, err := file.Rewrite(r.New)
		if err != nil {
			return nil, passed, err
		}
		lines := text.NewLines(file.Text)
		for _, match := range left {
			passed.Add("a comment would be lost, or two matches overlap", fmt.Sprintf("%s:%d", file.Path, lines.At(match.Start)))
		}
		if len(changes) > 0 {
			files = append(files, rewritten{file.Path, file.Text, changes, len(file.Matches) - len(left)})
		}
	}
	return files, passed, nil
}

package catalog

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pith/internal/base/next"
	"pith/internal/base/workspace"
	"pith/internal/change/cmdline"
	"pith/internal/change/filter"
	"pith/internal/change/shell"
	"pith/internal/find/pathmatch"
	"pith/internal/tool"
)

type filterArgs struct {
	FilePath string  `arg:"file_path,positional" alias:"file" doc:"A log in the project, of any size."`
	Text     *string `arg:"text" alias:"output" doc:"The text itself. In a terminal, pipe it in."`
	Saved    string  `arg:"saved" help:"id from a reply" doc:"The id of saved output, from the last line of a reply."`
	Pattern  string  `arg:"pattern" help:"regex" doc:"Show only the lines that match this regular expression (RE2 syntax; (?i) ignores case)."`
	Raw      bool    `arg:"raw" help:"page, unfiltered" doc:"Page the text as it is."`
	FromLine int     `arg:"from_line" min:"0" doc:"Start a later page at this line."`
	FromByte int     `arg:"from_byte,unlisted" min:"0" doc:"With raw, go on at this byte of a line that is longer than a page."`
	Command  string  `arg:"command,unlisted" alias:"cmd" doc:"The command that printed text, which is then treated as shell would treat it. It is not run."`
}

var filterTool = tool.Define(tool.Spec{
	Name:    "filter",
	Summary: "Cut a log or output down to its failures and totals; page saved output.",
	Doc: "Strips colour and progress bars, folds repeats, and shortens stack traces to the project's frames. " +
		"Every failure keeps its name, place and message. The last line says what was left out, and the call that shows it.",
	Examples:  []string{"go test ./... 2>&1 | pith filter", "pith filter server.log --pattern 'timeout|refused'"},
	Aliases:   []string{"c3_filter"},
	Effect:    tool.Reads,
	MaxTokens: 2000,
	Anywhere:  true,
}, func(ctx context.Context, call *tool.Call, a filterArgs) (tool.Result, error) {
	options := a.options()
	hasFile := a.FilePath != "" && a.FilePath != "-"
	hasText := a.Text != nil && (*a.Text != "" || !hasFile && a.Saved == "")
	switch {
	case hasFile && a.Saved != "", hasText && (hasFile || a.Saved != ""):
		return nil, tool.Usagef("filter takes one of text, file_path and saved, not several")
	case hasFile:
		return filterFile(ctx, call, a.FilePath, options)
	case hasText:
		return savedOutputs(call).Summarise(ctx, strings.NewReader(*a.Text), options, call.MaxTokens)
	case a.Saved != "":
		file, err := savedOutputs(call).Open(a.Saved)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return filter.Summarise(ctx, file, filter.Source{Call: next.Filter.With("saved", a.Saved)}, options, call.MaxTokens)
	case tool.Input(ctx) != nil:
		return savedOutputs(call).Summarise(ctx, tool.Input(ctx), options, call.MaxTokens)
	}
	return nil, tool.Usagef("filter needs text or file_path")
})

func (a filterArgs) options() filter.Options {
	options := filter.Options{Pattern: a.Pattern, FromLine: a.FromLine, FromByte: a.FromByte}
	if a.Raw {
		options.Mode = filter.Paged
	} else if a.Command != "" && a.Text != nil && shell.Acceptable(a.Command) == nil {
		options.Mode = filter.ModeFor(cmdline.Parse(a.Command, ".", nil), strings.Count(strings.TrimSuffix(*a.Text, "\n"), "\n")+1)
	}
	return options
}

func filterFile(ctx context.Context, call *tool.Call, asked string, options filter.Options) (tool.Result, error) {
	location, err := call.Locate(ctx, asked, pathmatch.File)
	if errors.Is(err, workspace.ErrOutside) {
		return nil, fmt.Errorf("%w; in a terminal, use pith filter < FILE", err)
	} else if err != nil {
		return nil, err
	}
	path := location.Path
	if err := call.Files().Readable(path); err != nil {
		return nil, err
	}
	file, _, err := call.Project.Workspace.OpenFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// As it was asked, so that a path in another worktree leads there again.
	return filter.Summarise(ctx, file, filter.Source{Call: next.Filter.With("file_path", asked)}, options, call.MaxTokens)
}

// savedOutputs is the main project's, even for a command in a worktree: the call
// that asks for the output again has no path to lead it anywhere else.
func savedOutputs(call *tool.Call) filter.Archive {
	main, err := call.Caller.Project()
	if err != nil {
		return call.Project.Outputs()
	}
	defer main.Release()
	return main.Outputs()
}

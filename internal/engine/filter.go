package engine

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
)

// FilterRequest names one source of output, or none for the client's piped input.
type FilterRequest struct {
	Path               string
	Text               *string
	Saved              string // the id of saved output
	Pattern            string
	Raw                bool // page the text as it is
	FromLine, FromByte int
	Command            string // what printed the text
}

// Filter cuts a log or a command's output down to its failures and totals.
func (p *Project) Filter(ctx context.Context, r FilterRequest) (*filter.Report, error) {
	options := filter.Options{Pattern: r.Pattern, FromLine: r.FromLine, FromByte: r.FromByte}
	if r.Raw {
		options.Mode = filter.Paged
	} else if r.Command != "" && shell.Acceptable(r.Command) == nil {
		options.Command = cmdline.Parse(r.Command, ".", nil)
	}
	hasFile := r.Path != "" && r.Path != "-"
	hasText := r.Text != nil && (*r.Text != "" || !hasFile && r.Saved == "")
	switch {
	case hasFile && r.Saved != "", hasText && (hasFile || r.Saved != ""):
		return nil, Usagef("%s takes one of text, file_path and saved, not several", p.Name)
	case hasFile:
		return p.filterFile(ctx, r.Path, options)
	case hasText:
		return p.savedOutputs().Summarise(ctx, strings.NewReader(*r.Text), options, p.MaxTokens)
	case r.Saved != "":
		file, err := p.savedOutputs().Open(r.Saved)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return filter.Summarise(ctx, file, filter.Source{Call: next.Filter.With("saved", r.Saved)}, options, p.MaxTokens)
	case p.Client.Stdin != nil:
		return p.savedOutputs().Summarise(ctx, p.Client.Stdin, options, p.MaxTokens)
	}
	return nil, Usagef("%s needs text or file_path", p.Name)
}

func (p *Project) filterFile(ctx context.Context, asked string, options filter.Options) (*filter.Report, error) {
	location, err := p.locateReadable(ctx, asked, pathmatch.File)
	if errors.Is(err, workspace.ErrOutside) {
		return nil, fmt.Errorf("%w; in a terminal, use pith %s < FILE", err, next.Filter)
	} else if err != nil {
		return nil, err
	}
	file, _, err := p.Workspace.OpenFile(location.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// As it was asked, so that a path in another worktree leads there again.
	return filter.Summarise(ctx, file, filter.Source{Call: next.Filter.With("file_path", asked)}, options, p.MaxTokens)
}

// savedOutputs is the main root's, even for a command in a worktree: the call
// that asks for the output again has no path to lead it anywhere else.
func (p *Project) savedOutputs() filter.Archive {
	main, err := p.OpenOther(p.Client.Roots()[0])
	if err != nil {
		return p.Outputs()
	}
	defer main.Close()
	return main.Outputs()
}

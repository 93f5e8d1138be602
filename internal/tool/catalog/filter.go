package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
)

type filterArgs struct {
	Path     string  `arg:"file_path,positional" alias:"file" doc:"A log in the project, of any size."`
	Text     *string `arg:"text" alias:"output" doc:"The text itself. In a terminal, pipe it in."`
	Saved    string  `arg:"saved" help:"id from a reply" doc:"The id of saved output, from the last line of a reply."`
	Pattern  string  `arg:"pattern" help:"regex" doc:"Show only the lines that match this regular expression (RE2 syntax). One with no capital letter ignores case."`
	Raw      bool    `arg:"raw" help:"page, unfiltered" doc:"Page the text as it is."`
	FromLine int     `arg:"from_line" min:"0" doc:"Start a later page at this line."`
	FromByte int     `arg:"from_byte,unlisted" min:"0" doc:"With raw, go on at this byte of a line that is longer than a page."`
	Command  string  `arg:"command,unlisted" alias:"cmd" doc:"The command that printed the text, which is then treated as shell would treat it. It is not run."`
}

var filterTool = tool.Define(tool.Spec{
	Name:    "filter",
	Op:      next.Filter,
	Summary: "Cut a log or output down to its failures and totals; page saved output.",
	Doc: "Strips colour and progress bars, folds repeats, and shortens stack traces to the project's frames. " +
		"Every failure keeps its name, place and message. The last line says what was left out, and the call that shows it.",
	Examples:  []string{"go test ./... 2>&1 | pith filter", "pith filter server.log --pattern 'timeout|refused'"},
	Effect:    engine.Reads,
	MaxTokens: 2000,
	Anywhere:  true,
}, func(ctx context.Context, p *engine.Project, a filterArgs) (engine.Result, error) {
	return p.Filter(ctx, engine.FilterRequest(a))
})

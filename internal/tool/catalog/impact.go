package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
)

type impactArgs struct {
	Target  string `arg:"target,required,positional" alias:"symbol,name,name_path" doc:"The symbol, such as Cart.total."`
	Path    string `arg:"file_path" alias:"path,file,relative_path" help:"defining file" doc:"The defining file. It picks among namesakes, and is left out of the list."`
	Mode    string `arg:"mode" enum:"symbol,unstaged" default:"symbol" doc:"unstaged also marks the affected files that have uncommitted changes."`
	Precise bool   `arg:"precise" doc:"Ask the language's server. It starts only in a project trusted with pith trust."`
}

func (a impactArgs) Effect() engine.Effect { return engine.ImpactRequest(a).Effect() }

var impactTool = tool.Define(tool.Spec{
	Name:          "impact",
	Op:            next.Impact,
	Summary:       "A symbol's references and tests, and the risk of changing it.",
	Doc:           "Lists references by file with their enclosing symbols, the command that runs the tests among them, and a risk by the number of other files: SAFE 0, LOW 1-2, MEDIUM 3-6, HIGH 7 or more. See docs/symbols.md.",
	Examples:      []string{"pith impact Cart.total", "pith impact parse --file-path shop/cart.py --mode unstaged", "pith impact Cart.total --precise"},
	Effect:        engine.Reads | engine.Runs,
	Main:          true,
	Additive:      true,
	RunsIfTrusted: true,
	MaxTokens:     2000,
}, func(ctx context.Context, p *engine.Project, a impactArgs) (engine.Result, error) {
	return p.Impact(ctx, engine.ImpactRequest(a))
})

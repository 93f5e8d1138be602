package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
)

type impactArgs struct {
	Target  string `arg:"target,positional" alias:"symbol,name,name_path" doc:"The symbol, such as Cart.total. It may be left out with mode unstaged."`
	To      string `arg:"to" help:"call paths to a symbol" doc:"Another symbol. The reply is then the shortest call paths from the target to it."`
	Path    string `arg:"file_path" alias:"path,file,relative_path" doc:"The defining file. It picks among namesakes, and is left out of the list."`
	Mode    string `arg:"mode" enum:"symbol,unstaged" default:"symbol" doc:"unstaged also marks the affected files that have uncommitted changes. With no target, it gives the impact of those changes."`
	Precise bool   `arg:"precise" doc:"Ask the language's server. It starts only in a project trusted with pith trust."`
}

func (a impactArgs) Effect() engine.Effect { return engine.ImpactRequest(a).Effect() }

var impactTool = tool.Define(tool.Spec{
	Name:          "impact",
	Op:            next.Impact,
	Summary:       "A symbol's references and tests, and the risk of changing it.",
	Doc:           "Lists references by file with their enclosing symbols, implementations, the tests that reach the symbol with their command, and a risk by the number of other files: SAFE if nothing uses it, LOW up to 2, MEDIUM 3-6, HIGH 7 or more. See docs/symbols.md.",
	Examples:      []string{"pith impact Cart.total", "pith impact parse --file-path shop/cart.py --mode unstaged", "pith impact Cart.total --precise", "pith impact checkout --to Cart.total", "pith impact --mode unstaged"},
	Effect:        engine.Reads | engine.Runs,
	Main:          true,
	Additive:      true,
	RunsIfTrusted: true,
	MaxTokens:     2000,
}, func(ctx context.Context, p *engine.Project, a impactArgs) (engine.Result, error) {
	return p.Impact(ctx, engine.ImpactRequest(a))
})

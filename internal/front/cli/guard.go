package cli

import (
	"pith/internal/base/budget"
	"pith/internal/engine"
	"pith/internal/tool"
)

// allows holds a command that is no tool to --read-only and --disable.
func (a *app) allows(command string, effect engine.Effect) error {
	return a.withHost(func(host *tool.Host) error { return host.Bans.Check(command, "", effect) })
}

// printResult prints the result of a command that is no tool, and has no budget.
func (a *app) printResult(result engine.Result) error {
	const roomy = 100_000
	return a.print(result, budget.Fit(roomy, result.Render))
}

// Package tool declares tools and runs calls to them: it reads the arguments,
// takes the call through the engine's steps and fits the reply. It never knows
// whether a call came over MCP or from a terminal, nor what any one tool does.
package tool

import (
	"cmp"
	"context"
	"reflect"
	"sync"

	"pith/internal/base/next"
	"pith/internal/engine"
)

// Spec is what is said about a tool.
type Spec struct {
	Name string
	// Op is the operation that it offers, if a hint or a step refers to it.
	Op       next.Op
	Summary  string   // one sentence, which an agent pays for on every turn
	Doc      string   // for the manual and --help
	Examples []string // command lines
	Aliases  []string
	// Effect is all that any call may do. Arguments with a method
	// Effect() engine.Effect say what one call does.
	Effect engine.Effect
	// Additive says that no call deletes or overwrites anything, nor runs what the agent names.
	Additive bool
	// RunsIfTrusted says that the project's code is run only where the user trusts it.
	RunsIfTrusted bool
	// Main marks the few tools of an agent's main loop, which a client should not hide behind a search.
	Main bool
	// MaxTokens is the default budget. If it is 0, max_tokens is still
	// accepted, but is not listed.
	MaxTokens int
	// PassesTo names the tools whose arguments a gateway takes as its Rest, so
	// that the command line has their flags.
	PassesTo []string
	// Anywhere marks a tool that needs no project.
	Anywhere bool
}

// Tool is a declared tool.
type Tool struct {
	Spec
	Gateway bool
	// Params lists the arguments, max_tokens among them.
	Params func() []Param
	// Presets holds, by alias, the arguments that a call under that name gets.
	Presets map[string]Preset
	decode  func(args map[string]any) (decoded, error)
}

// decoded is a call whose arguments have been read.
type decoded struct {
	effect    engine.Effect
	maxTokens int // 0 if not given
	paths     []string
	run       func(context.Context, *Call) (engine.Result, error)
}

// Define declares a tool whose arguments are the tagged fields of A: see Param.
func Define[A any](spec Spec, handler func(context.Context, *engine.Project, A) (engine.Result, error)) *Tool {
	tool := DefineGateway(spec, func(ctx context.Context, call *Call, args A) (engine.Result, error) {
		return handler(ctx, call.Project, args)
	})
	tool.Gateway = false
	return tool
}

// DefineGateway declares a tool that passes calls on with Call.Forward. It gets
// no overlays and is not recorded, because the call that it passes on is.
func DefineGateway[A any](spec Spec, handler func(context.Context, *Call, A) (engine.Result, error)) *Tool {
	spec.Op = cmp.Or(spec.Op, next.Op(spec.Name))
	tool := &Tool{Spec: spec, Gateway: true}
	tool.Params = sync.OnceValue(func() []Param {
		return append(paramsOf(reflect.TypeFor[A]()), maxTokensParam(spec.MaxTokens))
	})
	tool.decode = func(raw map[string]any) (call decoded, err error) {
		var args A
		reader := argumentReader{owner: spec.Name, maxTokens: &call.maxTokens}
		err = reader.readObject(tool.Params(), raw, reflect.ValueOf(&args).Elem())
		call.effect, call.paths = engine.EffectOf(args, spec.Effect), reader.paths
		call.run = func(ctx context.Context, c *Call) (engine.Result, error) { return handler(ctx, c, args) }
		return call, err
	}
	return tool
}

// EffectOf is what a call with these arguments would do.
func (t *Tool) EffectOf(args map[string]any) (engine.Effect, error) {
	call, err := t.decode(args)
	return call.effect, err
}

// Positional is the first of a tool's arguments, other than its action, that
// needs no flag.
func (t *Tool) Positional() string {
	for _, param := range t.Params() {
		if param.Positional && param.Name != "action" {
			return param.Name
		}
	}
	return ""
}

// Takes reports whether a tool has an argument by that name or alias.
func (t *Tool) Takes(name string) bool { return findParam(t.Params(), name) != nil }

// PathParam is the name of the argument that takes a tool's path, or "".
func (t *Tool) PathParam() string {
	for _, name := range pathParams {
		if param := findParam(t.Params(), name); param != nil && param.Name == name {
			return name
		}
	}
	return ""
}

package tool

import (
	"reflect"

	"pith/internal/base/source"
	"pith/internal/tool/project"
)

// In is this call as if it ran in another project, through lens, under the same
// guards. The caller must hold that project open.
func (c *Call) In(other *project.Project, lens source.Overlays) *Call {
	moved := *c
	moved.request.Root = other.Root
	moved.home, moved.InWorktree = nil, false
	moved.Project, moved.Lens, moved.Overlays, moved.view = other, lens, nil, new(sharedView)
	return &moved
}

// BudgetAs gives a gateway's call the default budget of the tool that answers it.
func (c *Call) BudgetAs(target *Tool) {
	if c.askedBudget() == nil {
		c.MaxTokens = c.Caller.Host.budgetOf(target, 0)
	}
}

// Allows is Call.Allows for a command that is no tool.
func (h *Host) Allows(command string, effect Effect) error {
	return (&Call{Tool: &Tool{Spec: Spec{Name: command}}, bans: h.bans}).Allows(effect)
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

// Canonical puts arguments that the tool accepts under their own names.
func (t *Tool) Canonical(args map[string]any) map[string]any {
	renamed := map[string]any{}
	for key, value := range args {
		if param := findParam(t.Params(), key); param != nil && value != nil && (renamed[param.Name] == nil || !isBlank(value)) {
			renamed[param.Name] = value
		}
	}
	return renamed
}

// Argument reads one of the Canonical arguments as the tool would, or its default.
func Argument[T any](t *Tool, args map[string]any, name string) (value T) {
	param, given := findParam(t.Params(), name), args[name]
	if given == nil || isBlank(given) {
		given = param.Default
	}
	_ = new(argumentReader).convert(param, given, reflect.ValueOf(&value).Elem()) // the tool has accepted it
	return value
}

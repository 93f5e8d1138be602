package tool

import (
	"maps"
	"slices"
	"strings"

	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/engine"
)

// Registry is every tool, and the ways to list them.
type Registry struct {
	Tools    []*Tool
	Profiles []Profile // the first is the default
}

// Profile chooses what is listed to an agent. Every tool can be called in any.
type Profile struct {
	Name         string
	Tools        []string // names or aliases, as listed; nil lists every tool
	Instructions string
	Detail       Detail
	// BudgetPercent scales default budgets. Zero stands for 100.
	BudgetPercent int
	// Presets holds, by tool, the arguments that its calls get in this profile.
	Presets map[string]Preset
}

// Preset is arguments that stand in for a tool's defaults.
type Preset map[string]any

// under adds the preset's arguments to those of a call that does not give them.
func (p Preset) under(given map[string]any, params []Param) map[string]any {
	if len(p) == 0 {
		return given
	}
	args := maps.Clone(p)
	for key, value := range given {
		if value == nil || isBlank(value) && p[key] != nil {
			continue
		}
		if param := findParam(params, key); param != nil {
			delete(args, param.Name)
		}
		args[key] = value
	}
	return args
}

// Listing is a tool under the name that a profile gives it.
type Listing struct {
	Name string
	Tool *Tool
}

// Speller writes each call that a hint offers under its tool's name.
func (r *Registry) Speller() func(next.Call) string {
	names := map[next.Op]string{}
	for _, tool := range r.Tools {
		names[tool.Op] = tool.Name
	}
	return func(call next.Call) string { return call.Under(names[call.Op]) }
}

// Lookup finds a tool by its name or an alias.
func (r *Registry) Lookup(name string) (*Tool, error) {
	if i := slices.IndexFunc(r.Tools, func(tool *Tool) bool { return tool.Name == name }); i >= 0 {
		return r.Tools[i], nil
	}
	var names []string
	for _, tool := range r.Tools {
		if sameName(tool.Name, name) || slices.ContainsFunc(tool.Aliases, func(alias string) bool { return sameName(alias, name) }) {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	return nil, engine.Usagef("no tool %q%s; the tools are %s", text.Shorten(name, longestEcho), suggestion(name, names), strings.Join(names, ", "))
}

func (r *Registry) profile(name string) (Profile, error) {
	var names []string
	for _, profile := range r.Profiles {
		if name == "" || sameName(profile.Name, name) {
			return profile, nil
		}
		names = append(names, profile.Name)
	}
	return Profile{}, engine.Usagef("no profile %q%s; the profiles are %s", name, suggestion(name, names), strings.Join(names, ", "))
}

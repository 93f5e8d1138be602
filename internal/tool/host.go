package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"pith/internal/base/budget"
	"pith/internal/engine"
)

// Options is how the user started pith.
type Options struct {
	engine.Options
	Profile  string
	ReadOnly bool
	Disabled []string // tools, or the effects writes, runs and network
}

// Host offers an engine's operations as tools, under the user's options.
type Host struct {
	*engine.Engine
	Registry *Registry
	Profile  Profile
	Bans     engine.Bans
}

// NewHost checks the options. It opens no project until a call needs one.
func NewHost(registry *Registry, options Options) (*Host, error) {
	profile, err := registry.profile(options.Profile)
	if err != nil {
		return nil, err
	}
	host := &Host{Engine: engine.New(options.Options), Registry: registry, Profile: profile}
	if options.ReadOnly {
		host.Bans = append(host.Bans, engine.Ban{Effect: engine.Writes | engine.Runs, Reason: "pith was started with --read-only"})
	}
	for _, name := range options.Disabled {
		var ban engine.Ban
		if bit := slices.Index(engine.EffectNames, name); bit > 0 {
			ban.Effect = 1 << bit
		} else if tool, err := registry.Lookup(name); err == nil {
			ban.Op, name = tool.Op, tool.Name
		} else {
			return nil, fmt.Errorf("--disable: %w", err)
		}
		ban.Reason = "pith was started with --disable " + name
		host.Bans = append(host.Bans, ban)
	}
	return host, nil
}

// Connect makes the Caller for a client, under the user's bans as well as its own.
func (h *Host) Connect(client engine.Client) *Caller {
	client.Bans, client.SchemaTokens = slices.Concat(h.Bans, client.Bans), h.schemaTokens
	return &Caller{h.Engine.Connect(client), h}
}

// Offers reports whether the user's options leave any call to a tool possible.
func (h *Host) Offers(tool *Tool) bool {
	return h.Bans.Check(tool.Name, tool.Op, 0) == nil && (tool.Effect.Has(engine.Reads) || h.Effect(tool) == tool.Effect)
}

// Effect is all that a call to a tool may do under the user's options.
func (h *Host) Effect(tool *Tool) engine.Effect {
	effect := tool.Effect
	for _, ban := range h.Bans {
		effect &^= ban.Effect
	}
	return effect
}

// Listed is the tools that the profile shows to an agent.
func (h *Host) Listed() []Listing {
	var listed []Listing
	for _, name := range h.Profile.Tools {
		if tool, err := h.Registry.Lookup(name); err == nil {
			listed = append(listed, Listing{name, tool})
		}
	}
	if h.Profile.Tools == nil {
		for _, tool := range h.Registry.Tools {
			listed = append(listed, Listing{tool.Name, tool})
		}
	}
	return slices.DeleteFunc(listed, func(listing Listing) bool { return !h.Offers(listing.Tool) })
}

func (h *Host) schemaTokens() int {
	tokens := budget.Count(h.Profile.Instructions)
	for _, listed := range h.Listed() {
		definition, _ := json.Marshal(map[string]any{ // schemas are plain data
			"name": listed.Name, "description": listed.Tool.Summary, "inputSchema": listed.Tool.Schema(h.Profile.Detail),
		})
		tokens += budget.Count(string(definition))
	}
	return tokens
}

// defaultBudget is for a tool that names none.
const defaultBudget = 2000

// BudgetOf is the budget of a call that gives none.
func (h *Host) BudgetOf(tool *Tool) int {
	return cmp.Or(tool.MaxTokens, defaultBudget) * cmp.Or(h.Profile.BudgetPercent, 100) / 100
}

// Package overlay keeps the user's instructions about what the agent sees, and
// decides which of them holds for a path. It never changes a source file.
package overlay

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"pith/internal/base/glob"
)

// Operation is what an overlay does to its target.
type Operation string

// The operations, under the names that the file and the control tool use.
const (
	Exclude      Operation = "exclude"
	Include      Operation = "include"
	Pin          Operation = "pin"
	Unpin        Operation = "unpin"
	SetView      Operation = "set_view"
	SetPriority  Operation = "set_priority"
	MarkOutdated Operation = "mark_outdated"
)

var (
	operations = []Operation{Exclude, Include, Pin, Unpin, SetView, SetPriority, MarkOutdated}
	opposites  = [][2]Operation{{Exclude, Include}, {Include, Exclude}, {Pin, Unpin}, {Unpin, Pin}}
)

// Layer is how long an overlay lasts, and for whom.
type Layer string

// Team, User and LeanCtx are exclusions from other files, and are never stored.
const (
	Call    Layer = "call"
	Session Layer = "session"
	Agent   Layer = "agent"
	Project Layer = "project"
	Global  Layer = "global"
	Team    Layer = "team"
	User    Layer = "user"
	LeanCtx Layer = "lean-ctx"
)

var narrowestFirst = []Layer{Call, Session, Agent, Project, Global, Team, User, LeanCtx}

const (
	// passingLifetime is when call and session overlays are pruned.
	passingLifetime = 24 * time.Hour
	highPriority    = 2
	lowPriority     = 0.25
	maxPriority     = 100
)

// Overlay is one instruction about a file, folder or glob.
type Overlay struct {
	Target string `json:"target"`
	// Literal is set for a file or folder whose name only looks like a glob, as [id].tsx does.
	Literal   bool      `json:"literal,omitempty"`
	Operation Operation `json:"operation"`
	Value     string    `json:"value,omitempty"`
	Scope     Layer     `json:"scope"`
	Agent     string    `json:"agent,omitempty"`
	Session   string    `json:"session,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	Timestamp time.Time `json:"timestamp,omitzero"`
	// Hash is the target's when the overlay was made. Without one, the overlay
	// never goes stale.
	Hash  string `json:"hash"`
	Stale bool   `json:"stale,omitempty"`
	// Reread lists the files of an outdated folder that were read again.
	Reread []string `json:"reread,omitempty"`

	// foreign holds the fields that someone added by hand.
	foreign map[string]json.RawMessage
}

// Caller is who an overlay may apply to.
type Caller struct{ Agent, Session string }

// AppliesTo reports whether the overlay holds for this caller. One written by
// hand with no owner holds for all.
func (o Overlay) AppliesTo(caller Caller) bool {
	switch {
	case o.Passing():
		return o.Session == "" || o.Session == caller.Session
	case o.Scope == Agent:
		return o.Agent == "" || o.Agent == caller.Agent
	}
	return true
}

// Passing reports whether the overlay ends with its call or session.
func (o Overlay) Passing() bool { return o.Scope == Call || o.Scope == Session }

func (o Overlay) expired(now time.Time) bool {
	return o.Passing() && !o.Timestamp.IsZero() && now.Sub(o.Timestamp) >= passingLifetime
}

// HasTarget compares targets, with or without a folder's closing slash.
func (o Overlay) HasTarget(target string) bool {
	return strings.TrimSuffix(o.Target, "/") == strings.TrimSuffix(target, "/")
}

// Opposite is the operation that takes this one back, if there is one.
func (o Operation) Opposite() Operation {
	for _, pair := range opposites {
		if pair[0] == o {
			return pair[1]
		}
	}
	return ""
}

// sameSlot reports whether two overlays have one target, scope and owner.
func (o Overlay) sameSlot(other Overlay) bool {
	return o.HasTarget(other.Target) && o.Scope == other.Scope && o.Agent == other.Agent && o.Session == other.Session
}

// replaces reports whether old has no more use once o is stored. A global
// overlay is only outranked by its opposite, since only a clear removes it.
func (o Overlay) replaces(old Overlay) bool {
	opposite := o.Operation.Opposite() == old.Operation
	return o.sameSlot(old) && (o.Operation == old.Operation || opposite && o.Scope != Global)
}

// String is the overlay in a line: "set_view a.go map (agent reviewer)".
func (o Overlay) String() string {
	scope := string(o.Scope)
	switch o.Scope {
	case Agent:
		scope = strings.TrimSpace(scope + " " + o.Agent)
	case Team:
		scope = ".pith.toml"
	case User:
		scope = "user config"
	case LeanCtx:
		scope = ".lean-ctx/overlays.json"
	}
	return fmt.Sprintf("%s (%s)", strings.TrimSpace(string(o.Operation)+" "+o.Target+" "+o.Value), scope)
}

// Normalized checks an overlay and returns it in its stored spelling.
func (o Overlay) Normalized() (Overlay, error) {
	o.Operation, o.Scope, o.Value = Operation(fold(string(o.Operation))), Layer(fold(string(o.Scope))), fold(o.Value)
	if o.Scope == "" {
		o.Scope = Project
	}
	if !slices.Contains(operations, o.Operation) {
		return o, fmt.Errorf("operation %q is not one of %v", o.Operation, operations)
	}
	if stored := narrowestFirst[:slices.Index(narrowestFirst, Team)]; !slices.Contains(stored, o.Scope) {
		return o, fmt.Errorf("scope %q is not one of %v", o.Scope, stored)
	}
	var err error
	if o.Target, err = cleanPath(o.Target); err == nil && o.isGlob() {
		_, err = glob.Compile(o.Target)
	}
	if err != nil {
		return o, err
	}
	switch o.Operation {
	case SetView:
		err = checkView(o.Value)
	case SetPriority:
		_, err = priorityFactor(o.Value)
	default:
		o.Value = ""
	}
	return o, err
}

func fold(s string) string { return strings.ToLower(strings.TrimSpace(s)) }

func (o Overlay) isGlob() bool { return !o.Literal && glob.IsWild(o.Target) }

// cleanPath spells a target relative to the root, with forward slashes.
func cleanPath(target string) (string, error) {
	target = strings.ReplaceAll(strings.TrimSpace(target), `\`, "/")
	if target == "" {
		return "", errors.New("a target is needed: a file, folder or glob")
	}
	clean := path.Clean(target)
	if path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../") {
		return "", fmt.Errorf("target %s is outside the project; give a path from its root", target)
	}
	if strings.HasSuffix(target, "/") && clean != "." {
		clean += "/"
	}
	return clean, nil
}

func checkView(view string) error {
	if view == "full" || view == "signatures" || view == "map" {
		return nil
	}
	span, isLines := strings.CutPrefix(view, "lines:")
	from, to, _ := strings.Cut(span, "-")
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	if !isLines || first < 1 || last < first {
		return fmt.Errorf("set_view takes the value full, signatures, map or lines:A-B (1 <= A <= B), not %q", view)
	}
	return nil
}

// priorityFactor is what a priority multiplies a file's score by.
func priorityFactor(priority string) (float64, error) {
	switch priority {
	case "high":
		return highPriority, nil
	case "normal":
		return 1, nil
	case "low":
		return lowPriority, nil
	}
	factor, err := strconv.ParseFloat(priority, 64)
	if err != nil || math.IsNaN(factor) || factor < 0 || factor > maxPriority {
		return 0, fmt.Errorf("set_priority takes the value high, normal, low or a number from 0 to %d (1 is normal), not %q", maxPriority, priority)
	}
	// Zero ranks last; only an exclude hides.
	return max(factor, 0.001), nil
}

package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pith/internal/base/text"
	"pith/internal/keep/overlay"
	"pith/internal/keep/session"
)

const leanFile = ".lean-ctx/overlays.json"

// leanOverlay covers both shapes: that of lean-ctx's manual, with plain strings,
// and that of its source, where the operation and an agent's scope are objects.
type leanOverlay struct {
	Target, Reason   string
	Operation, Scope json.RawMessage
	Value            any
	Timestamp        any
	CreatedAt        any `json:"created_at"`
	Stale            bool
}

func (s sources) leanOverlays() (overlays []overlay.Overlay) {
	content := s.read(leanFile)
	if content == nil {
		return nil
	}
	var file struct{ Overlays []json.RawMessage }
	if json.Unmarshal(content, &file.Overlays) != nil {
		if err := json.Unmarshal(content, &file); err != nil || file.Overlays == nil {
			s.report.Skip(leanFile, cmp.Or(err, errors.New("it holds no list of overlays")))
		}
	}
	for i, item := range file.Overlays {
		var lean leanOverlay
		err := json.Unmarshal(item, &lean)
		converted, problem := s.convertOverlay(lean)
		if err = cmp.Or(err, problem); err != nil {
			s.report.Skip(fmt.Sprintf("%s overlay %d (%s)", leanFile, i+1, lean.Target), err)
			continue
		}
		overlays = append(overlays, converted)
	}
	return overlays
}

// adoptOverlays logs each overlay that it takes, and passes over those in the
// log, so that one which the user has since removed does not come back.
func (p Project) adoptOverlays(ctx context.Context, overlays []overlay.Overlay) (int, error) {
	overlays, err := untaken(ctx, p.Sessions, overlays)
	if err != nil {
		return 0, err
	}
	added, err := p.Overlays.Adopt(ctx, overlays)
	if err != nil || len(overlays) == 0 {
		return added, err
	}
	var events []session.Event
	for _, o := range overlays {
		events = append(events, session.Event{Kind: session.Overlay, Text: takenMark + o.String()})
	}
	return added, p.Sessions.Log(ctx, session.Ref{ID: "lean-ctx", Agent: "lean-ctx"}, events...)
}

const takenMark = "imported "

// untaken leaves out the overlays that an import has logged. With an error it leaves out none.
func untaken(ctx context.Context, sessions *session.Store, overlays []overlay.Overlay) ([]overlay.Overlay, error) {
	logged, _, err := sessions.Events(ctx, session.Filter{Kind: session.Overlay, AnyOf: []string{takenMark}, Limit: 2 * overlay.MaxOverlays})
	taken := map[string]bool{}
	for _, event := range logged {
		taken[event.Text] = true
	}
	return slices.DeleteFunc(slices.Clone(overlays), func(o overlay.Overlay) bool { return taken[takenMark+o.String()] }), err
}

func (s sources) convertOverlay(lean leanOverlay) (o overlay.Overlay, err error) {
	kind, _, _ := strings.Cut(lean.Target, ":")
	if slices.Contains([]string{"shell", "knowledge", "memory", "provider"}, kind) {
		return o, errors.New("its target is not a file")
	}
	if o.Target, err = overlay.RelativeTarget(s.workspace, lean.Target); err != nil {
		return o, err
	}
	o.Literal = overlay.IsLiteral(s.workspace, o.Target)
	o.Reason, o.Stale, o.Value = lean.Reason, lean.Stale, scalar(lean.Value)
	o.Timestamp, _ = text.ParseTime(cmp.Or(scalar(lean.CreatedAt), scalar(lean.Timestamp)))
	if json.Unmarshal(lean.Operation, &o.Operation) != nil {
		readOperation(lean.Operation, &o)
	}
	if o.Operation == "rewrite" || o.Operation == "expire" {
		return o, fmt.Errorf("pith has no %s overlay", o.Operation)
	}
	var owner struct{ Agent string }
	if json.Unmarshal(lean.Scope, &o.Scope) != nil && json.Unmarshal(lean.Scope, &owner) == nil {
		o.Scope, o.Agent = overlay.Agent, owner.Agent
	}
	if o, err = o.Normalized(); err == nil && o.Passing() {
		err = fmt.Errorf("it lasted for one %s of lean-ctx", o.Scope)
	}
	return o, err
}

// readOperation takes an object's type, and its one other field as the value:
// the field's own value, or its name where it has none, as a view does.
func readOperation(object json.RawMessage, o *overlay.Overlay) {
	var fields map[string]any
	_ = json.Unmarshal(object, &fields) // any other shape leaves no operation, which is refused
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch value := scalar(fields[name]); name {
		case "type":
			o.Operation = overlay.Operation(value)
		case "reason":
			o.Reason = value
		default:
			o.Value = cmp.Or(value, name)
		}
	}
}

// scalar prints a JSON string or number, and nothing for any other value.
func scalar(value any) string {
	switch value.(type) {
	case string, float64:
		return fmt.Sprint(value)
	}
	return ""
}

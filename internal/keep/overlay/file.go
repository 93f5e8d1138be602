package overlay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"pith/internal/base/text"
)

// The file is a JSON array of Overlay objects. An array has no header, so each
// object carries "version"; one without it is of version 1.
const formatVersion = 1

// LineError is a fault at a line of an overlays file.
type LineError struct {
	Line  int
	Cause error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Cause) }
func (e *LineError) Unwrap() error { return e.Cause }

func parse(raw []byte) ([]Overlay, error) {
	content, _, isText := text.Decode(raw)
	if !isText {
		return nil, &LineError{1, errors.New("not text")}
	}
	if len(bytes.TrimSpace(content)) == 0 {
		return nil, nil
	}
	fault := func(offset int, cause error) error {
		return &LineError{1 + bytes.Count(content[:max(offset, 0)], []byte("\n")), cause}
	}
	var items []json.RawMessage
	if err := json.Unmarshal(content, &items); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fault(int(syntax.Offset)-1, err)
		}
		return nil, fault(0, errors.New("expected a JSON array of overlays"))
	}
	overlays := make([]Overlay, len(items))
	offset := 0
	for i, item := range items {
		offset += bytes.Index(content[offset:], item)
		var err error
		if overlays[i], err = parseOverlay(item); err != nil {
			return nil, fault(offset+faultOffset(item, err), err)
		}
		offset += len(item)
	}
	return overlays, nil
}

// faultOffset finds the field that an error begins by naming.
func faultOffset(item []byte, err error) int {
	field, _, _ := strings.Cut(err.Error(), " ")
	if strings.HasPrefix(field, "set_") {
		field = "value"
	}
	return max(bytes.Index(item, []byte(`"`+field+`"`)), 0)
}

func parseOverlay(item []byte) (Overlay, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(item, &fields); err != nil {
		return Overlay{}, errors.New("expected an object with target and operation")
	}
	var o Overlay
	var version int
	var value, timestamp scalar
	known := map[string]any{
		"version": &version, "target": &o.Target, "operation": &o.Operation, "value": &value,
		"scope": &o.Scope, "agent": &o.Agent, "session": &o.Session, "reason": &o.Reason,
		"timestamp": &timestamp, "hash": &o.Hash, "stale": &o.Stale, "reread": &o.Reread, "literal": &o.Literal,
	}
	for name, content := range fields {
		destination, isKnown := known[fold(name)]
		if !isKnown {
			continue
		}
		if json.Unmarshal(content, destination) != nil {
			return o, fmt.Errorf("%s cannot be %s", name, text.Shorten(string(content), 40))
		}
		delete(fields, name)
	}
	if version > formatVersion {
		return o, fmt.Errorf("version %d was written by a newer pith; upgrade pith", version)
	}
	var err error
	if o.Timestamp, err = text.ParseTime(string(timestamp)); err != nil && timestamp != "" {
		return o, fmt.Errorf("timestamp %q is not a time such as %s", timestamp, time.RFC3339[:19]+"Z")
	}
	o.Value = string(value)
	if len(fields) > 0 {
		o.foreign = fields
	}
	return o.Normalized()
}

// scalar is a JSON string or number, since people write either.
type scalar string

func (s *scalar) UnmarshalJSON(content []byte) error {
	var number json.Number
	if json.Unmarshal(content, &number) == nil {
		*s = scalar(number)
		return nil
	}
	return json.Unmarshal(content, (*string)(s))
}

func format(w io.Writer, overlays []Overlay) error {
	items := make([]json.RawMessage, len(overlays))
	for i, o := range overlays {
		item, err := json.Marshal(struct {
			Overlay
			Version int `json:"version"`
		}{o, formatVersion})
		if err != nil {
			return err
		}
		if len(o.foreign) > 0 {
			foreign, err := json.Marshal(o.foreign)
			if err != nil {
				return err
			}
			item = append(append(item[:len(item)-1], ','), foreign[1:]...)
		}
		items[i] = item
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(items)
}

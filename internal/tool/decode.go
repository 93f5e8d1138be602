package tool

import (
	"bytes"
	"encoding/json"

	"pith/internal/engine"
)

// DecodeArgs reads a call's arguments from JSON: an object, an object encoded
// as a string, null, or nothing.
func DecodeArgs(encoded []byte) (map[string]any, error) {
	var value any
	if len(bytes.TrimSpace(encoded)) > 0 {
		if err := decodeExactly(encoded, &value); err != nil {
			return nil, engine.Usagef(`the arguments are not valid JSON: %v; give an object such as {"query":"token bucket"}`, err)
		}
	}
	args, isObject := unquoted(value).(map[string]any)
	if !isObject && value != nil && value != "" {
		return nil, engine.Usagef("the arguments %v", mismatch("a JSON object", value))
	}
	return args, nil
}

// decodeExactly keeps numbers as they were written, since 1.10 may be meant as text.
func decodeExactly(encoded []byte, into *any) error {
	if !json.Valid(encoded) {
		return json.Unmarshal(encoded, into)
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	return decoder.Decode(into)
}

package catalog

import (
	"errors"
	"testing"

	"pith/internal/engine"
	"pith/internal/tool"
)

// No tool is run here: e2e does that, with arguments that are known to be harmless.
func FuzzArgumentsAreReadOrRefusedAsAMistake(f *testing.F) {
	f.Add(`{"file_path": ["a", 1], "symbols": "a, b(c, d)", "lines": [[1, 2], {"start": 3}], "max_tokens": "1e3"}`)
	f.Add(`"{\"action\": \"SEARCH\", \"args\": \"{}\", \"edits\": \"[{\\\"delete\\\": \\\"yes\\\"}]\"}"`)
	f.Fuzz(func(t *testing.T, encoded string) {
		args, err := tool.DecodeArgs([]byte(encoded))
		if err != nil {
			return
		}
		for _, declared := range Registry().Tools {
			if _, err := declared.EffectOf(args); err != nil && !errors.As(err, new(*engine.UsageError)) {
				t.Errorf("%s: %v is no usage error", declared.Name, err)
			}
		}
	})
}

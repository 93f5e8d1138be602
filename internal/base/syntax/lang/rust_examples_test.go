package lang

import (
	"bytes"
	"testing"
)

// Facts of the changed text are used as those of the file, so no name may move.
func FuzzRustExamplesKeepTheirPlaces(f *testing.F) {
	f.Add([]byte("/// ```\n/// # use a::b;\n/// b();\n/// ```\npub fn b() {}\n"))
	f.Add([]byte("//!```\r\n//!#\r\n//!```\r\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		original := bytes.Clone(text)
		code := withRustExamples(text)
		if !bytes.Equal(text, original) || len(code) != len(text) || bytes.Count(code, []byte("\n")) != bytes.Count(text, []byte("\n")) {
			t.Errorf("%q became %q", original, code)
		}
	})
}

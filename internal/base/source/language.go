package source

import (
	"path"

	"pith/internal/base/syntax"
)

// Language names a file's language, or gives "". It reads only a file with no
// extension, whose first line may name its interpreter.
func (f *Files) Language(file string) string {
	language := syntax.Detect(file, nil)
	if language != "" || path.Ext(file) != "" {
		return language
	}
	content, _ := f.readText(nil, file) // a file that cannot be read has no language
	return syntax.Detect(file, content)
}

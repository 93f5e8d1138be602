package config

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pith/internal/base/glob"
	"pith/internal/base/text"
)

// Overlays is the table [overlays]: what is excluded without being asked.
type Overlays struct {
	Exclude []string `toml:"exclude"`
}

// Check refuses a target that could never match.
func (o Overlays) Check() error {
	for _, target := range o.Exclude {
		if strings.TrimSpace(target) == "" || slices.Contains(strings.Split(target, "/"), "..") {
			return Invalid("exclude", target, "%q is not a file, folder or glob inside the project", target)
		}
		if _, err := glob.Compile(target); err != nil {
			return Invalid("exclude", target, "%v", err)
		}
	}
	return nil
}

// recoverExclusions reads [overlays] by itself, so that a mistake elsewhere in
// a file does not uncover what the file hides.
func recoverExclusions(raw []byte) []string {
	document, _, _ := text.Decode(raw)
	var settings struct {
		Overlays Overlays `toml:"overlays"`
	}
	if toml.Unmarshal(document, &settings) != nil {
		table := regexp.MustCompile(`(?ims)^[ \t]*\[\s*overlays\s*\].*?(?:^[ \t]*\[|\z)`).Find(document)
		_ = toml.Unmarshal(bytes.TrimSuffix(table, []byte("[")), &settings) // what came before a mistake is kept
	}
	return slices.DeleteFunc(settings.Overlays.Exclude, func(target string) bool { return Overlays{[]string{target}}.Check() != nil })
}

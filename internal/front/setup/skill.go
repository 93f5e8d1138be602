package setup

import (
	"path/filepath"
	"strings"

	"pith/plugin"
)

// sealStart begins the last line of a skill that set-up wrote. That line holds a
// hash of the words above it, so any release can tell that the user changed none.
const sealStart = "<!-- pith:skill "

func skillIn(folder ...string) choice {
	return only(filepath.Join(folder...), "skills", serverName, "SKILL.md")
}

// skillPart is a whole SKILL.md. One that the user wrote or changed is left as it is.
type skillPart struct{}

func seal(skill string) string { return sealStart + digest(wordsOf(skill))[:16] + " -->" }

func isSealed(source string) bool {
	at := strings.LastIndex(source, sealStart)
	return at >= 0 && strings.TrimSpace(source[at:]) == seal(source[:at])
}

func (skillPart) add(source string) (string, error) {
	if source != "" && (!isSealed(source) || strings.Contains(source, seal(plugin.Skill))) {
		return source, nil
	}
	return inLinesOf(source, plugin.Skill+"\n"+seal(plugin.Skill)+"\n"), nil
}

func (skillPart) remove(source string) (string, error) {
	if isSealed(source) {
		return "", nil
	}
	return source, nil
}

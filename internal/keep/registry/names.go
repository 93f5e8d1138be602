package registry

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"pith/internal/base/next"
	"pith/internal/base/text"
)

const longestName = 64

// cleanName makes a name that is one word in a call, and one part of a path.
func cleanName(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	})
	runes := []rune(strings.TrimLeft(strings.Join(words, "-"), ".-"))
	return cmp.Or(string(runes[:min(len(runes), longestName)]), "project")
}

// freeName is wanted, made clean, with a number if it is taken.
func freeName(entries []Entry, wanted string) string {
	name := cleanName(wanted)
	for number := 2; indexOfName(entries, name) >= 0; number++ {
		name = fmt.Sprintf("%s-%d", cleanName(wanted), number)
	}
	return name
}

func unknown(entries []Entry, asked string) error {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name
	}
	hint := ""
	if nearest := text.Nearest(asked, names, 3); len(nearest) > 0 {
		hint = " (nearest: " + strings.Join(nearest, ", ") + ")"
	}
	return fmt.Errorf("no project %q is registered%s; give a name from %s, or an absolute path", text.Shorten(asked, 2*longestName), hint, next.Projects.Action("list"))
}

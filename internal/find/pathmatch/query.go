package pathmatch

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
)

// query is an asked path, taken apart.
type query struct {
	// written is the path without its wrapping and line suffix.
	written  string
	folders  []name
	name     name
	lines    string
	absolute bool
}

// lineSuffix matches :12, :12:5, :12-40, #L12-L40 and (12,5), as editors,
// compilers and code hosts print them, and any message after.
var lineSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(?::|#)L?(\d+)(?:-L?(\d+))?(?::\d+)?|\((\d+)(?:, ?\d+)?\))(?::(?: .*)?)?$`)
})

// symbolSuffix matches the end of cart.py::test_total and cart.py:Cart.total.
var symbolSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\.\w+)::?[\pL_][^/\\]*$`) })

// SplitLines takes a line suffix off a path, and returns it as "12" or "12-40".
func SplitLines(asked string) (rest, lines string) {
	if !strings.ContainsAny(asked, ":#(") {
		return asked, ""
	}
	found := lineSuffix().FindStringSubmatch(asked)
	if found == nil {
		return asked, ""
	}
	lines = found[1] + found[3]
	if found[2] != "" {
		lines += "-" + found[2]
	}
	return strings.TrimSuffix(asked, found[0]), lines
}

func parseQuery(asked string) query {
	written, lines := SplitLines(strings.Trim(asked, " \t\r\n\"'`"))
	if strings.Contains(written, ":") {
		written = symbolSuffix().ReplaceAllString(written, "$1")
	}
	if link, err := url.Parse(written); err == nil && strings.Contains(written, "://") {
		written = link.Path
	}
	written = path.Clean(strings.ReplaceAll(written, `\`, "/"))
	segments := strings.Split(written, "/")
	first := segments[0]
	wanted := query{written: written, lines: lines, name: parseName(segments[len(segments)-1])}
	wanted.absolute = first == "" || first == "~" || strings.HasSuffix(first, ":")
	for _, segment := range segments[:len(segments)-1] {
		if segment != "" && segment != ".." {
			wanted.folders = append(wanted.folders, parseName(segment))
		}
	}
	return wanted
}

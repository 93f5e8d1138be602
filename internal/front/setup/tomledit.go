package setup

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

var errOtherForm = errors.New("its servers are written in a form that pith does not edit")

func parseTOML(source string, into any) error {
	err := toml.Unmarshal([]byte(source), into)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return fmt.Errorf("not valid TOML: line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return err
}

// getTOML decodes pith's entry, if there is one.
func getTOML[T any](source string, into *T) (found bool, err error) {
	var config struct {
		Servers struct {
			Pith *T `toml:"pith"`
		} `toml:"mcp_servers"`
	}
	if err := parseTOML(source, &config); err != nil || config.Servers.Pith == nil {
		return false, err
	}
	*into = *config.Servers.Pith
	return true, nil
}

// tomlPatterns match the header of any table, and of pith's and its subtables.
var tomlPatterns = sync.OnceValue(func() (patterns struct{ table, ours *regexp.Regexp }) {
	patterns.table = regexp.MustCompile(`^\s*\[`)
	patterns.ours = regexp.MustCompile(`^\s*\[\s*["']?mcp_servers["']?\s*\.\s*["']?pith["']?\s*[.\]]`)
	return patterns
})

func (p serverPart) addTOML(source string, want Launch, settings []setting) (string, error) {
	// A JSON string or number, or a list of them, is also TOML.
	command, args, more := encodeJSON(want.Command, "", ""), encodeJSON(want.Args, "", ""), ""
	for _, setting := range settings {
		more += "\n" + setting.key + " = " + encodeJSON(setting.value, "", "")
	}
	edited := appendBlock(source, fmt.Sprintf("[%s]\ncommand = %s\nargs = %s%s", strings.Join(p.path(), "."), command, args, more))
	if start, end := findTable(source); end > 0 {
		table := setKey(setKey(source[start:end], "args", args), "command", command)
		lastEnd := len(trimNewline(table))
		edited = source[:start] + table[:lastEnd] + inLinesOf(source, more) + table[lastEnd:] + source[end:]
	}
	if _, found, err := p.find(edited); err != nil || !found || !p.sameBesidesOurs(source, edited) {
		return "", errOtherForm
	}
	return edited, nil
}

// setKey replaces just the value of a table's key, or adds the key under the header.
func setKey(table, key, value string) string {
	const quoted = `"(?:[^"\\]|\\.)*"|'[^']*'`
	found := regexp.MustCompile(`(?m)^[ \t]*` + key + `[ \t]*=[ \t]*(` + quoted + `|\[(?:` + quoted + `|#[^\n]*|[^"'#\]])*\])`).FindStringSubmatchIndex(table)
	if found == nil {
		header, body, _ := strings.Cut(table, "\n")
		return header + "\n" + inLinesOf(table, key+" = "+value+"\n") + body
	}
	var have, want map[string]any
	if parseTOML("v = "+table[found[2]:found[3]], &have) == nil && parseTOML("v = "+value, &want) == nil && reflect.DeepEqual(have, want) {
		return table
	}
	return table[:found[2]] + value + table[found[3]:]
}

func (p serverPart) removeTOML(source string) (string, error) {
	if _, found, err := p.find(source); err != nil || !found {
		return source, err
	}
	edited := source
	for start, end := findTable(edited); end > 0; start, end = findTable(edited) {
		edited = cutBlock(edited, start, end)
	}
	if _, found, _ := p.find(edited); found || !p.sameBesidesOurs(source, edited) {
		return "", errOtherForm
	}
	return edited, nil
}

// findTable gives the lines of the first of pith's tables, or zeros. Comments
// after its last key belong to what follows.
func findTable(source string) (start, end int) {
	offset := 0
	for line := range strings.Lines(source) {
		offset += len(line)
		content := strings.TrimSpace(line)
		switch {
		case end == 0 && tomlPatterns().ours.MatchString(line):
			start, end = offset-len(line), offset
		case end > 0 && tomlPatterns().table.MatchString(line):
			return start, end
		case end > 0 && content != "" && content[0] != '#':
			end = offset
		}
	}
	return start, end
}

// sameBesidesOurs guards the edits above, which go by lines and could be misled
// by a string that spans several.
func (p serverPart) sameBesidesOurs(before, after string) bool {
	configs := [2]map[string]any{{}, {}}
	for i, source := range []string{before, after} {
		if parseTOML(source, &configs[i]) != nil {
			return false
		}
		servers, _ := configs[i][p.client.serverKey].(map[string]any)
		if delete(servers, serverName); len(servers) == 0 {
			delete(configs[i], p.client.serverKey)
		}
	}
	// They are compared as printed, where a nan equals itself.
	return fmt.Sprint(configs[0]) == fmt.Sprint(configs[1])
}

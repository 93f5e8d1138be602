package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A record is the file of a baseline or a revision. Version 1 is:
//
//	pith snapshot 1
//	# languages 2                       absent where the writer lacked laterLanguages
//	# a line of the overview            in a baseline, for people only
//	file 16_HEX_DIGITS PATH             the xxh3 hash of the file's text
//	gone PATH
//	HASH                                a change: this line and the next three
//	source=symbol kind=function … bytes=N
//	N bytes of text, and a newline
//	--HASH
//	end
//
// A path or value with a blank, a quote or an unprintable character is quoted
// as in Go.
type record struct {
	overview string
	files    map[string]uint64
	gone     []string
	changes  []Change
	// knowsLater is set on reading.
	knowsLater bool
}

const (
	marker  = "pith snapshot "
	version = "1"
	// A record without languagesMark has no file of laterLanguages, whether or not the project had one.
	languagesMark  = "# languages 2"
	laterLanguages = "astro dockerfile elixir groovy notebook objc ocaml terraform zig"
)

var errNewer = errors.New("a newer pith wrote it")

func (r record) encode() []byte {
	var out bytes.Buffer
	out.WriteString(marker + version + "\n" + languagesMark + "\n")
	for line := range strings.Lines(r.overview) {
		fmt.Fprintf(&out, "# %s\n", strings.TrimSuffix(line, "\n"))
	}
	for _, c := range r.changes {
		fmt.Fprintf(&out, "%s\n%s change=%s", c.Hash, c.place(c.Kind, c.Qualified), c.Action)
		for _, field := range [][2]string{{"short", c.Name}, {"from", c.From}, {"from_path", c.FromPath}, {"head", c.Head}} {
			if field[1] != "" {
				fmt.Fprintf(&out, " %s=%s", field[0], quote(field[1]))
			}
		}
		fmt.Fprintf(&out, " bytes=%d\n%s\n--%s\n", len(c.Text), c.Text, c.Hash)
	}
	for _, path := range slices.Sorted(maps.Keys(r.files)) {
		fmt.Fprintf(&out, "file %016x %s\n", r.files[path], quote(path))
	}
	for _, path := range r.gone {
		fmt.Fprintf(&out, "gone %s\n", quote(path))
	}
	out.WriteString("end\n")
	return out.Bytes()
}

func readRecord(path string) (record, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return record{}, err
	}
	return decodeRecord(string(data))
}

func decodeRecord(data string) (record, error) {
	line, rest, complete := strings.Cut(data, "\n")
	if number, err := strconv.Atoi(strings.TrimPrefix(line, marker)); complete && err == nil && number > 1 {
		return record{}, errNewer
	}
	if line != marker+version {
		return record{}, errors.New("its first line is not that of a snapshot")
	}
	r := record{files: map[string]uint64{}}
	for rest != "end\n" {
		if line, rest, complete = strings.Cut(rest, "\n"); !complete {
			return record{}, errors.New("it is cut short")
		}
		var err error
		switch word, value, _ := strings.Cut(line, " "); word {
		case "#":
			r.knowsLater = r.knowsLater || line == languagesMark
		case "file":
			digits, path, _ := strings.Cut(value, " ")
			path, _ = cutValue(path)
			r.files[path], err = strconv.ParseUint(digits, 16, 64)
		case "gone":
			path, _ := cutValue(value)
			r.gone = append(r.gone, path)
		default:
			var change Change
			change, rest, err = decodeChange(line, rest)
			r.changes = append(r.changes, change)
		}
		if err != nil {
			return record{}, fmt.Errorf("it makes no sense at %.40q", line)
		}
	}
	return r, nil
}

func decodeChange(hash, data string) (change Change, rest string, err error) {
	header, rest, _ := strings.Cut(data, "\n")
	fields := map[string]string{}
	for header != "" {
		key, value, _ := strings.Cut(header, "=")
		fields[key], header = cutValue(value)
	}
	size, err := strconv.Atoi(fields["bytes"])
	if err != nil || size < 0 || size > len(rest) {
		return Change{}, "", errors.New("no size")
	}
	change = Change{
		Hash: hash, Action: Action(fields["change"]), Source: fields["source"], Kind: fields["kind"],
		Name: fields["short"], Qualified: fields["name"], Scope: fields["scope"], Path: fields["path"],
		From: fields["from"], FromPath: fields["from_path"], Head: fields["head"], Text: rest[:size],
	}
	rest, closed := strings.CutPrefix(rest[size:], "\n--"+hash+"\n")
	if !closed {
		return Change{}, "", errors.New("no closing line")
	}
	change.Line, err = strconv.Atoi(fields["line"])
	return change, rest, err
}

func quote(value string) string {
	if quoted := strconv.Quote(value); value == "" || strings.Contains(value, " ") || len(quoted) != len(value)+2 {
		return quoted
	}
	return value
}

// cutValue takes a value, quoted or not, and the blank after it off s.
func cutValue(s string) (value, rest string) {
	if quoted, err := strconv.QuotedPrefix(s); err == nil && s[0] == '"' {
		value, _ = strconv.Unquote(quoted)
		return value, strings.TrimPrefix(s[len(quoted):], " ")
	}
	value, rest, _ = strings.Cut(s, " ")
	return value, rest
}

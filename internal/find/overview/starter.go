package overview

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// AppendStarter adds the scope to the text of a settings file, with a word on
// each key: as the table [ctree] if forCtree, else as [tree].
func (s Coverage) AppendStarter(settings []byte, forCtree bool) []byte {
	table := s.starter(forCtree)
	if len(settings) > 0 {
		table = "\n" + table
	}
	if bytes.Contains(settings, []byte("\r\n")) {
		table = strings.ReplaceAll(table, "\n", "\r\n")
	}
	return append(settings, table...)
}

func (s Coverage) starter(forCtree bool) string {
	var out strings.Builder
	entry := func(key string, value any, comment string) {
		// These strings, numbers and lists are spelled the same in JSON and TOML.
		encoded, _ := json.Marshal(value)
		fmt.Fprintf(&out, "# %s\n%s = %s\n", comment, key, encoded)
	}
	list := func(patterns []string) []string { return append([]string{}, patterns...) }
	if forCtree {
		out.WriteString("[ctree]\n")
		entry("root", ".", "The folder to describe.")
		entry("watch", s.Syntax, "One language, or all.")
	} else {
		out.WriteString("[tree]\n")
		entry("syntax", s.Syntax, "One language, or all.")
	}
	entry("include", list(s.Include), "Globs of the files to cover; with none, every file.")
	entry("exclude", list(s.Exclude), "Globs of the files to leave out.")
	entry("strong", list(s.Strong), "Files that get their symbols; with none, those most used and recently changed.")
	entry("weak", list(s.Weak), "Files that get one light line.")
	entry("sw", s.StrongWords, "The most annotation words on a strong line.")
	entry("ww", s.WeakWords, "The most annotation words on a weak line.")
	entry("reasoning", s.Reasoning, "Detail: high, medium or low.")
	entry("template", s.Template, "Layout: plain, hugo or jinja.")
	return out.String()
}

package edit

import (
	"strings"
	"testing"
)

func TestOnlyTheSpanChanges(t *testing.T) {
	for name, c := range map[string]struct{ file, old, new, want string }{
		"no escapes or groups":   {"a = 1\n", "1", `"\n$1\\"`, "a = \"\\n$1\\\\\"\n"},
		"LF matches CRLF":        {"a\r\nb\r\nc\r\n", "a\nb", "a\nx\ny", "a\r\nx\r\ny\r\nc\r\n"},
		"CRLF matches CRLF":      {"a\r\nb\r\n", "a\r\nb", "x\r\ny", "x\r\ny\r\n"},
		"CRLF matches LF":        {"a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"},
		"leading LF takes CRLF":  {"a\r\nb\r\n", "\nb", "", "a\r\n"},
		"one line becomes two":   {"a\r\nb", "b", "b\nc", "a\r\nb\r\nc"},
		"mixed endings":          {"a\r\nb\nc\r\nd\n", "a\nb\nc\nd\n", "a\nB\nc\nd\n", "a\r\nB\nc\r\nd\n"},
		"mixed, with a new line": {"a\nb\r\nc\n", "a\nb\nc\n", "a\nx\nb\nc\n", "a\nx\r\nb\r\nc\n"},
		"endings on purpose":     {"a\r\nb\r\n", "a\r\n", "a\n", "a\nb\r\n"},
		"BOM":                    {"\ufeffa\n", "a", "b", "\ufeffb\n"},
		"a stray byte in UTF-8":  {"Grüße \xff x\n", "ße", "ßé", "Grüßé \xff x\n"},
		"Latin-1":                {"caf\xe9 x\n", "café", "thé", "th\xe9 x\n"},
		"UTF-16":                 {"\xff\xfea\x00\r\x00\n\x00", "a\n", "b\n", "\xff\xfeb\x00\r\x00\n\x00"},
		"exact before lookalike": {"it's it’s\n", "it's", "x", "x it’s\n"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, tree{"f": c.file})
			if reply := rendered(f.do(replace("f", c.old, c.new))); strings.Contains(reply, tagNormalized) {
				t.Errorf("tagged: %s", reply)
			}
			f.holds(tree{"f": c.want})
		})
	}
}

func TestLookalikesMatchAndOnlyTheMatchIsReplaced(t *testing.T) {
	f := newFixture(t, tree{"f": "“keep” — this\r\nsay “hi”\u00a0– now ‘ok’\r\n"})
	reply := rendered(f.do(replace("f", `say "hi" - now`, `say "bye"`)))
	f.holds(tree{"f": "“keep” — this\r\nsay “bye” ‘ok’\r\n"})
	if want := "edit 1: f:2 (+1 -1) [unicode-normalized]\n"; reply != want {
		t.Errorf("got %q", reply)
	}
}

func TestSeveralMatches(t *testing.T) {
	f := newFixture(t, tree{"f": "x\naaa\nx\n"})
	f.refuses("matches 2 times in f, at lines 1, 3", replace("f", "x", "y"))
	f.refuses("matches 2 times in f, at line 2", replace("f", "aa", "b"))
	f.do(Step{Path: "f", Old: "x", New: "xx", All: true}, Step{Path: "f", Old: "aa", New: "b", All: true})
	f.holds(tree{"f": "xx\nba\nxx\n"})
}

func TestNoMatchShowsTheClosestPlace(t *testing.T) {
	const source = "package p\n\nfunc total(items []int) int {\n\tsum := 0\n\t// add them\n\treturn sum\n}\n"
	long := strings.Repeat("filler ", 200) + "needle in a haystack" + strings.Repeat(" filler", 200)
	f := newFixture(t, tree{"f": source, "hidden": source, "long": long})
	f.refuses("Closest is f:3-4, which differs only in whitespace:\nline 4 is \"\\tsum := 0\"\nold_string has \"    sum := 0\"",
		replace("f", "total(items []int) int {\n    sum := 0", "x"))
	f.refuses("Closest is f:3:\nline 3 is \"func total(items []int) int {\"", replace("f", "func totl(item []int)", "x"))
	f.refuses("differs only in letter case", replace("f", "Return Sum", "x"))
	f.refuses(`old_string lacks line 5: "\t// add them"`, replace("f", "int {\n\tsum := 0\n\treturn sum\n}", "x"))
	f.refuses(`Closest is f:3-7:`+"\n"+`old_string lacks line 6`, replace("f", "func total(items []int) int {\n\tsum := 0\n\t// add them\n}", "x"))
	f.refuses("new_string is, at line 3", replace("f", "func sum(", "func total(items"))
	f.refuses("nothing there is like it", replace("f", "zzzz", "x"))
	f.refuses(`line 1 is "needle in a haystack filler`, replace("long", "needle in a haystock", "x"))
	if message := f.refuses("none of its text is shown", replace("hidden", "func totl(item []int)", "x")); strings.Contains(message, "total") {
		t.Errorf("hidden text is shown: %s", message)
	}
}

func TestAGuessAtTheEncodingIsOwnedUpTo(t *testing.T) {
	f := newFixture(t, tree{"shift-jis": "\x83A x\n"})
	if reply := rendered(f.do(replace("shift-jis", "x", "y"))); strings.Contains(reply, tagLatin1) {
		t.Errorf("a change that is right in any encoding: %s", reply)
	}
	if reply := rendered(f.do(replace("shift-jis", "A", "B"))); !strings.Contains(reply, tagLatin1) {
		t.Errorf("a change to half a character: %s", reply)
	}
}

func TestWhatCannotBeStoredIsRefused(t *testing.T) {
	f := newFixture(t, tree{"latin": "caf\xe9\n", "binary": "\x00\x01\x02", "f": "a a\n"})
	f.refuses("cannot be stored in a Latin-1 file", replace("latin", "caf", "€"))
	f.refuses("is binary", replace("binary", "\x01", "x"))
	f.refuses("holds a NUL", replace("f", "a a", "\x00"))
	f.refuses("not valid UTF-8", replace("f", "a a", "\xe9"))
	f.refuses("over the 32 MB", Step{Path: "f", Old: "a", New: strings.Repeat("x", MaxFileBytes/2+1), All: true})
}

func FuzzReplace(f *testing.F) {
	f.Add("a\r\n“b”\n", "a\n\"b\"", "x\ny")
	f.Add("one two\nthree", "one twa\nthree\n", "")
	f.Add("\r\r\n", "\r", "\n")
	f.Fuzz(func(t *testing.T, content, old, new string) {
		if old == "" {
			return
		}
		splices, _ := (&Editor{}).replace(t.Context(), &document{text: []byte(content)}, Step{Old: old, New: new, All: true})
		end := 0
		for _, s := range splices {
			if s.start < end || s.end <= s.start || s.end > len(content) {
				t.Fatalf("the splices %v overlap, or leave the text", splices)
			}
			end = s.end
		}
	})
}

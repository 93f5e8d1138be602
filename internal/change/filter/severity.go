package filter

import (
	"bytes"
	"encoding/binary"
	"strings"
	"sync"
)

// A keyword marks an error or a warning in output of any kind. Each is in
// lower case and at least four bytes long, and a longer one comes first.
type keyword struct {
	word     string
	severity kind
	// judge, if set, decides by the text that follows.
	judge func(after []byte) kind
}

const (
	failureWords = "errors|error|err!|err:|err |err]|err=|failures|failure|failed|failing|fail|fatal|panicked|panic|exception|traceback|" +
		"critical|crit|emerg|severe|aborted|aborting|killed|crashed|uncaught|unhandled|segmentation fault|segfault|core dumped|out of memory|" +
		"timed out|deadline exceeded|denied|refused|rejected|forbidden|unauthorized|unreachable|connection reset|broken pipe|no space left|" +
		"cannot|could not|couldn't|unable to|not found|not ok|no such|undefined reference|multiple definition|conflict (|" +
		"econnrefused|econnreset|econnaborted|etimedout|enotfound|eai_again|ehostunreach|enetunreach|eaddrinuse|" +
		"enoent|eacces|eperm|epipe|enospc|enomem|emfile|sigsegv|sigabrt|sigbus|oomkilled|crashloopbackoff|imagepullbackoff|" +
		`level":50|level":60|✗ |✖ |❌ `
	warningWords = `warning|warn|deprecated|level":40`
)

func keywords() []keyword {
	all := []keyword{{word: "status", judge: httpStatus}, {word: "http", judge: httpStatus}, {word: "exit", judge: exitStatus}}
	for word := range strings.SplitSeq(failureWords, "|") {
		all = append(all, keyword{word: word, severity: failure})
	}
	for word := range strings.SplitSeq(warningWords, "|") {
		all = append(all, keyword{word: word, severity: warning})
	}
	return all
}

const (
	foldCase  = 0x20202020
	startBits = 14
)

func slot(fourBytes uint32) uint32 { return (fourBytes | foldCase) * 2654435761 >> (32 - startBits) }

// keywordIndex leads from four bytes to the keywords that may start with them.
// One look-up for each byte, in a table that fits the processor's first cache,
// is what lets a gigabyte pass in seconds.
type keywordIndex struct {
	groupOf [1 << startBits]uint8
	groups  [][]keyword // the first is empty
}

var indexedKeywords = sync.OnceValue(func() *keywordIndex {
	index := &keywordIndex{groups: make([][]keyword, 1)}
	for _, keyword := range keywords() {
		group := &index.groupOf[slot(binary.LittleEndian.Uint32([]byte(keyword.word)))]
		if *group == 0 {
			*group, index.groups = uint8(len(index.groups)), append(index.groups, nil)
		}
		index.groups[*group] = append(index.groups[*group], keyword)
	}
	return index
})

// next returns the first offset from start at which a keyword may begin, and those keywords.
func (index *keywordIndex) next(text []byte, start int) (int, []keyword) {
	for ; start+4 <= len(text); start++ {
		if group := index.groupOf[slot(binary.LittleEndian.Uint32(text[start:start+4]))]; group != 0 {
			return start, index.groups[group]
		}
	}
	return start, nil
}

// severityOf says whether a line reports a failure or a warning, and where.
func severityOf(text []byte) (severity kind, at int) {
	if severity, at = firstSeverity(text); severity != plain && isPassMarked(text) {
		return plain, 0
	}
	return severity, at
}

// isPassMarked reports a test that passed, whose name may speak of any failure.
func isPassMarked(text []byte) bool {
	text = bytes.TrimLeft(text, " \t")
	for _, mark := range [...]string{"✔ ", "✓ ", "√ ", "ok - "} {
		if bytes.HasPrefix(text, []byte(mark)) {
			return true
		}
	}
	return false
}

func firstSeverity(text []byte) (severity kind, at int) {
	if severity = levelLetter(text); severity == failure {
		return failure, 0
	}
	index := indexedKeywords()
	for start, candidates := index.next(text, 0); candidates != nil; start, candidates = index.next(text, start+1) {
		if found := keywordAt(text, start, candidates); found == failure {
			return failure, start
		} else if found == warning {
			severity, at = warning, start
		}
	}
	return severity, at
}

func keywordAt(text []byte, start int, candidates []keyword) kind {
	for i := range candidates {
		keyword := &candidates[i]
		end := start + len(keyword.word)
		switch {
		case end > len(text) || !equalsFolded(text[start:end], keyword.word):
			continue
		case keyword.judge != nil:
			return keyword.judge(text[end:])
		case standsAlone(text, start, end) && !isDenied(text[:start], text[end:]):
			return keyword.severity
		}
		break
	}
	return plain
}

func equalsFolded(text []byte, lower string) bool {
	for i, c := range text {
		if c != lower[i] && (!isUpper(c) || c|0x20 != lower[i]) {
			return false
		}
	}
	return true
}

// standsAlone tells a word from a part of a name or path, such as errors.go or
// TestError. The name of an exception, before its message, counts.
func standsAlone(text []byte, start, end int) bool {
	at := func(i int) byte {
		if i < 0 || i >= len(text) {
			return ' '
		}
		return text[i]
	}
	before, after := at(start-1), at(end)
	if !isWord(text[end-1]) {
		return !isWord(before) && before != '_'
	}
	switch {
	case isWord(after):
		return false
	case isWord(before):
		return isUpper(text[start]) && !isUpper(text[start+1]) && (after == ':' || end == len(text) || at(end+1) == '[' || text[start+1] == 'x')
	case isUpper(text[start+1]):
		return true
	}
	joins := func(c byte) bool { return c == '/' || c == '_' || c == '-' || c == '.' }
	if joins(after) && isWord(at(end+1)) {
		return false
	}
	return !joins(before) || !isWord(at(start-2)) && before == '.' || after == ':'
}

// isDenied reports a keyword that says there is no trouble: "0 errors", "error": null.
func isDenied(before, after []byte) bool {
	if bytes.HasPrefix(after, []byte(`":null`)) {
		return true // on every line of some logs, so it is asked first
	}
	if deniesNext(before) {
		return true
	}
	// Only a field, as in JSON or errors=0, or a bare count: "ERROR: 0 rows" is an error.
	value := bytes.TrimPrefix(after, []byte(`":`))
	for len(value) > 0 && (value[0] == ' ' || value[0] == ':' || value[0] == '=') {
		value = value[1:]
	}
	ends := []byte(",;}) ")
	if bytes.HasPrefix(after, []byte(" ")) || bytes.HasPrefix(after, []byte(": ")) {
		ends = ends[:len(ends)-1]
	}
	for _, none := range [...]string{"0", "null", "nil", "<nil>", "None", "false", `""`, "[]"} {
		if len(value) == 0 || value[0] != none[0] {
			continue
		}
		if rest, ok := bytes.CutPrefix(value, []byte(none)); ok && (len(rest) == 0 || bytes.IndexByte(ends, rest[0]) >= 0) {
			return true
		}
	}
	return false
}

// deniesNext reports a text whose last word is "0", "no" or "without".
func deniesNext(text []byte) bool {
	end := len(text) - 1
	if end < 1 || text[end] != ' ' {
		return false
	}
	start := end
	for start > 0 && end-start <= len("without") && text[start-1] != ' ' && text[start-1] != '(' {
		start--
	}
	switch string(text[start:end]) {
	case "0", "no", "No", "without":
		return true
	}
	return false
}

func isUpper(c byte) bool { return c-'A' < 26 }
func isDigit(c byte) bool { return c-'0' < 10 }
func isWord(c byte) bool  { return (c|0x20)-'a' < 26 || isDigit(c) }

package issue

import (
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/words"
)

// readTemplate takes the lines that a form wrote and not its user.
func (p *parser) readTemplate(line string) bool {
	if item := strings.TrimLeft(line, "-* "); len(item) > 3 && item[0] == '[' && item[2] == ']' && strings.Contains(" xX", item[1:2]) {
		// A ticked box is the form's. An empty one may be the writer's own list of work.
		return item[1] != ' ' || hasWord(item, "i you your searched checked read confirm confirmed agree verified")
	}
	heading := strings.Trim(line, "#*_: ")
	isMarked := strings.HasPrefix(line, "##") || strings.HasPrefix(line, "**") && strings.HasSuffix(strings.TrimSuffix(line, ":"), "**") && strings.Count(line, "**") == 2
	if !isMarked {
		return line == "_No response_"
	}
	p.endTrace()
	p.inVersions = hasWord(heading, "version versions environment platform system installed") && !hasWord(heading, "bug problem issue")
	return !strings.ContainsAny(heading, "`_") && hasWord(heading, formWords)
}

// formWords are in nearly every heading of an issue form.
const formWords = "actual additional alternatives anything behavior behaviour bug checklist code context describe description details" +
	" environment example expected feature happen happened information installed issue log logs motivation output platform please" +
	" problem reproduce reproducible reproduction result results screenshots solution steps summary system template version versions"

func hasWord(line, list string) bool {
	return slices.ContainsFunc(words.Split(line), func(word string) bool { return words.Among(word, list) })
}

// isVersion knows "numpy: 1.26.4", "Django==4.2" and "- OS version: 13.1".
func isVersion(line string) bool {
	const longest = 60
	if len(line) > longest || strings.ContainsAny(line, "(,") || strings.Contains(line, " = ") {
		return false
	}
	fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t:=@*-|`", r) })
	return len(fields) <= 4 && slices.ContainsFunc(fields, func(field string) bool {
		major, rest, dotted := strings.Cut(strings.TrimLeft(field, "v^~"), ".")
		return dotted && major != "" && strings.Trim(major, digits) == "" && rest != "" && isDigit(rest[0])
	})
}

const digits = "0123456789"

func isDigit(b byte) bool { return b-'0' < 10 }

// isError knows "KeyError: 'a'", "panic: boom", "error[E0308]: …" and a log's "ERROR …".
func isError(line string) bool {
	const within = 120
	head := line[:min(len(line), within)]
	for _, mark := range []string{"Error:", "Exception:", "Warning:", "Error)", "error:", "error[", "panicked at", "panic:", "Exception in thread", "Caused by:"} {
		if before, _, found := strings.Cut(head, mark); found && strings.Count(before, " ") <= 4 && !strings.HasPrefix(before, "except ") && mark != line[len(before):] {
			return true
		}
	}
	return strings.Contains(head, "ERROR") || strings.Contains(head, "FATAL") || strings.Contains(head, "level=error") || strings.HasPrefix(line, "E  ")
}

// isLog knows a line that starts with a time or a level.
func isLog(line string) bool {
	line = strings.TrimPrefix(line, "[")
	if len(line) > 8 && isDigit(line[0]) && isDigit(line[1]) && (line[2] == ':' || (line[4] == '-' || line[4] == '/') && isDigit(line[5])) {
		return true
	}
	end := strings.IndexAny(line, " ]:=")
	return end > 0 && (words.Among(line[:end], "DEBUG INFO WARN WARNING TRACE") || line[end] != ' ' && words.Among(line[:end], "debug info warn ts time level"))
}

// isSentence is true of a line that has several plain words in a row.
func isSentence(line string) bool {
	const leastWords = 5
	run := 0
	for field := range strings.FieldsSeq(line) {
		if strings.ContainsFunc(strings.TrimRight(field, ".,:?!"), func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }) {
			run = 0
		} else if run++; run == leastWords {
			return true
		}
	}
	return false
}

// isCode knows code that was pasted with no fence around it.
func isCode(raw string) bool {
	line := strings.TrimSpace(raw)
	first, _, _ := strings.Cut(line, " ")
	switch {
	case first == ">>>" || first == "$" || strings.HasPrefix(line, "In ["):
		return true
	case isSentence(line) || strings.Contains(line, "`") || first == "-" || first == "*":
		return false
	}
	return raw[0] == '\t' || strings.HasPrefix(raw, "    ") || strings.Contains(line, " = ") || strings.ContainsAny(line[len(line)-1:], "{}(;[]") ||
		strings.HasSuffix(line, ")") && !strings.Contains(line, " (") || words.Among(first, "import from def class return func fn use package")
}

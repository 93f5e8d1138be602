package filter

import (
	"bytes"
	"slices"

	"pith/internal/base/text"
)

var (
	// The forms of a frame's place.
	atFrame     = anyOf(`^#?\s+(?:at|from|❯) \S`, `^\s+(?:async )?[\w.<>]+ \(\S+(?::\d+:\d+| \d+)\)$`, `^\s+node:\S+:\d+:\d+$`)
	pythonFrame = anyOf(`^[\s|]*File ".*", line \d+`, `^(?:\S+|<frozen \S+>):\d+: in \S+$`)
	goFrame     = anyOf(`^\s+\S+\.(?:go|s):\d+(?: \+0x\w+.*)?$`)
	rustCall    = anyOf(`^\s+\d+: \S`)

	libraryPlace = anyOf(
		`node_modules[/\\]|\bnode:[a-z]|\(<anonymous>\)|\(index \d+\)`,
		`-packages[/\\]|[/\\]lib[/\\]python[\d.]+[/\\]|\\Python\d+\\[Ll]ib\\|<frozen `,
		`/(?:go[\d.-]*|libexec|toolchain@[^/]+|x64|arm64)/src/[a-z]+/|/pkg/mod/|_testmain\.go`,
		`/rustc/|\.cargo[/\\]registry|\.rustup[/\\]|/gems/`,
		`at (?:java|javax|jakarta|jdk|sun|junit|kotlin|scala|org\.(?:junit|apache|gradle|springframework|testng|mockito|opentest4j|assertj|hamcrest|eclipse|hibernate))\.`,
		`at (?:System|Microsoft|Xunit|NUnit)\.`,
	)
)

func isFrame(content []byte) bool {
	return atFrame.match(content) || pythonFrame.match(content) || goFrame.match(content)
}

// isStrayLibraryFrame finds those of a trace that was parted from its error by a long message.
func isStrayLibraryFrame(content []byte) bool {
	return isIndented(content) && bytes.HasPrefix(content[indentation(content):], []byte("at ")) && libraryPlace.match(content)
}

// margin is the indentation, with the bar that Python draws beside a group of exceptions.
func margin(content []byte) int { return len(content) - len(bytes.TrimLeft(content, " \t|")) }

// frameAt returns how many lines the stack frame at the start of lines has, and which holds its place.
func frameAt(lines []line) (length, place int) {
	first := lines[0].text
	switch {
	case len(lines) > 1 && (goFrame.match(lines[1].text) || rustCall.match(first) && atFrame.match(lines[1].text)):
		return 2, 1
	case pythonFrame.match(first):
		for length = 1; length < len(lines) && margin(lines[length].text) > margin(first); length++ {
		}
		return length, 0
	case atFrame.match(first):
		return 1, 0
	}
	return 0, 0
}

// withoutLibraryFrames leaves the project's own frames in a stack trace, with
// one remark for all the others. If none is the project's, the nearest stays.
func withoutLibraryFrames(lines []line) []line {
	var kept, nearest []line
	own, dropped, remarkAt := 0, 0, 0
	for len(lines) > 0 {
		length, place := frameAt(lines)
		frame := lines[:max(length, 1)]
		lines = lines[len(frame):]
		if length == 0 || !libraryPlace.match(frame[place].text) {
			kept, own = append(kept, frame...), own+min(length, 1)
			continue
		}
		if dropped == 0 || pythonFrame.match(frame[0].text) { // Python lists the nearest last
			nearest, remarkAt = frame, len(kept)
		}
		dropped++
	}
	var inserted []line
	if own == 0 && dropped > 0 {
		inserted, dropped = append(inserted, nearest...), dropped-1
	}
	if dropped > 0 {
		indent := nearest[0].text[:margin(nearest[0].text)]
		inserted = append(inserted, remark("%s… %s", indent, text.Plural(dropped, "library frame")))
	}
	return slices.Insert(kept, remarkAt, inserted...)
}

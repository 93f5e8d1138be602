package filter

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
)

// clean removes, in place, a line's ending, its escape sequences and whatever
// a carriage return wrote over.
func clean(text []byte) []byte {
	if bytes.IndexByte(text, '\x1b') >= 0 {
		text = stripEscapes(text)
	}
	text = trimEnd(text)
	for {
		at := bytes.IndexByte(text, '\r')
		if at < 0 {
			return text
		}
		if severity, _ := severityOf(text[:at]); severity == failure {
			// Nobody saw it on a terminal, but it happened.
			return bytes.ReplaceAll(text, []byte("\r"), []byte(" "))
		}
		text = text[at+1:]
	}
}

func trimEnd(text []byte) []byte {
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func cleanAll(text []byte) []byte {
	cleaned := make([]byte, 0, len(text))
	for line := range bytes.Lines(bytes.Clone(text)) {
		ended := line[len(line)-1] == '\n'
		if cleaned = append(cleaned, clean(line)...); ended {
			cleaned = append(cleaned, '\n')
		}
	}
	return cleaned
}

func stripEscapes(text []byte) []byte {
	kept := text[:0]
	for {
		before, sequence, found := bytes.Cut(text, []byte{'\x1b'})
		if kept = append(kept, before...); !found {
			return kept
		}
		text = sequence[escapeLength(sequence):]
	}
}

// escapeLength measures what follows ESC, by ECMA-48.
func escapeLength(sequence []byte) int {
	if len(sequence) == 0 {
		return 0
	}
	switch sequence[0] {
	case '[': // parameters, then a final letter
		for i := 1; i < len(sequence); i++ {
			if sequence[i] >= '@' {
				return i + 1
			}
		}
	case ']': // a title or a link, up to BEL or to ESC \
		if end := bytes.IndexAny(sequence, "\a\x1b"); end >= 0 && sequence[end] == '\a' {
			return end + 1
		} else if end >= 0 {
			return end
		}
	case '(', ')':
		return min(2, len(sequence))
	}
	return 1
}

// isProgress reports a bar with a percentage, or a bar of drawing characters with a count.
func isProgress(text []byte) bool {
	var bars []string
	switch {
	case bytes.IndexByte(text, '%') >= 0:
		bars = []string{"[=", "[>", "[#", "####", "██", "━━", "░░", "%|", " objects: ", " deltas: ", ".........."}
	case bytes.IndexByte(text, "━"[0]) >= 0 && bytes.IndexByte(text, '/') >= 0:
		bars = []string{"██", "━━", "░░"}
	}
	return slices.ContainsFunc(bars, func(bar string) bool { return bytes.Contains(text, []byte(bar)) })
}

// skip passes over lines and then bytes, and returns how many lines there were.
func skip(reader *bufio.Reader, lines, bytes int) (skipped int, err error) {
	for skipped < lines {
		text, err := reader.ReadSlice('\n')
		switch {
		case err == nil:
			skipped++
		case err == io.EOF:
			return skipped + min(len(text), 1), nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return skipped, err
		}
	}
	if _, err := reader.Discard(max(bytes, 0)); err != nil && err != io.EOF {
		return skipped, err
	}
	return skipped, nil
}

// lineCounter counts the lines written to it, an unfinished last one too.
type lineCounter struct {
	ended int
	open  bool
}

func (c *lineCounter) Write(data []byte) (int, error) {
	if len(data) > 0 {
		c.ended += bytes.Count(data, []byte{'\n'})
		c.open = data[len(data)-1] != '\n'
	}
	return len(data), nil
}

func (c *lineCounter) lines() int {
	if c.open {
		return c.ended + 1
	}
	return c.ended
}

package filter

import "bytes"

// placeOf returns the place in a file that a line starts with, or nil:
// "cart.go:12:", "cart.c:12:5:" or "Cart.cs(12,5):". Compilers and linters
// write these in the same way whatever language their messages are in.
func placeOf(text []byte) []byte {
	text = text[indentation(text):]
	drive := 0
	if len(text) > 2 && text[1] == ':' && (text[2] == '\\' || text[2] == '/') {
		drive = 2
	}
	colon := drive + bytes.IndexByte(text[drive:], ':')
	if colon <= drive {
		return nil
	}
	if text[colon-1] == ')' {
		file, bracketed := bytes.CutSuffix(bytes.TrimRight(text[:colon-1], "0123456789,"), []byte("("))
		if bracketed && len(file) < colon-2 && isFileName(file) {
			return text[:colon]
		}
		return nil
	}
	if !isFileName(text[:colon]) {
		return nil
	}
	line := colon + 1 + digitsAt(text[colon+1:])
	if line == colon+1 || line == len(text) || text[line] != ':' {
		return nil
	}
	// A message follows, which sets it apart from a frame of a stack trace.
	end := line + 1 + digitsAt(text[line+1:])
	if end == len(text) || end > line+1 && text[end] != ':' && text[end] != ' ' {
		return nil
	}
	return text[:end]
}

func digitsAt(text []byte) (count int) {
	for count < len(text) && isDigit(text[count]) {
		count++
	}
	return count
}

// isFileName wants an extension that starts with a letter, which a time or an
// address lacks, or a name such as Makefile.
func isFileName(text []byte) bool {
	start := len(text)
	for start > 0 && (isWord(text[start-1]) || text[start-1] == '+') {
		start--
	}
	return start > 0 && start < len(text) && text[start-1] == '.' && !isDigit(text[start]) || bytes.HasSuffix(text, []byte("file"))
}

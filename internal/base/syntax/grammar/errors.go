package grammar

import (
	"fmt"
	"strings"

	"pith/internal/base/syntax/lex"
	"pith/internal/base/text"
)

// MaxSyntaxErrors is how many of a text's errors are reported.
const MaxSyntaxErrors = 50

// SyntaxError is a place that the parser could not follow.
type SyntaxError struct {
	At      int
	Message string
}

// SyntaxErrors gives the syntax errors in code. A grammar older than the code
// complains of valid syntax too.
func (g *Grammar) SyntaxErrors(code []byte, rules lex.Rules) ([]SyntaxError, error) {
	t, err := g.parse(code, rules)
	if err != nil {
		return nil, err
	}
	defer t.close()
	if !t.root.hasError() {
		return nil, nil
	}
	// For an open bracket, the parser points at the end of the file or at its start.
	if found := Unpaired(code, rules); len(found) > 0 {
		return found, nil
	}
	return appendSyntaxErrors(t.root, nil), nil
}

// Unpaired gives the brackets that have no partner. It needs no grammar.
func Unpaired(code []byte, rules lex.Rules) []SyntaxError {
	var found []SyntaxError
	flaws := rules.Tokens(code).Pair()
	for _, flaw := range flaws[:min(len(flaws), MaxSyntaxErrors)] {
		format := "%q is never closed"
		if flaw.Closer == 0 {
			format = "%q closes nothing"
		}
		found = append(found, SyntaxError{flaw.At, fmt.Sprintf(format, code[flaw.At:flaw.At+1])})
	}
	return found
}

func appendSyntaxErrors(n *Node, found []SyntaxError) []SyntaxError {
	known := len(found)
	for _, child := range n.Children() {
		if len(found) < MaxSyntaxErrors && child.hasError() {
			found = appendSyntaxErrors(child, found)
		}
	}
	switch {
	case len(found) > known:
		return found
	case n.inner.IsMissing():
		return append(found, SyntaxError{n.Start, "missing " + strings.ReplaceAll(n.Type, "'", `"`)})
	case n.Type != "ERROR":
		return append(found, SyntaxError{n.End, "incomplete " + strings.ReplaceAll(n.Type, "_", " ")})
	}
	// A long error starts with the statements that were still understood.
	start := n.Start
	for _, child := range n.Children() {
		if start = child.Start; !child.isComment() && !strings.HasSuffix(child.Type, "statement") && !strings.HasSuffix(child.Type, "declaration") && !strings.HasSuffix(child.Type, "definition") {
			break
		}
	}
	line, _, _ := strings.Cut(string(n.tree.text[start:n.End]), "\n")
	return append(found, SyntaxError{start, fmt.Sprintf("unexpected %q", text.Shorten(strings.TrimSpace(line), 40))})
}

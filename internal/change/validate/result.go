package validate

import (
	"fmt"
	"strings"

	"pith/internal/base/next"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// Verdict is what was found of one file. Its Status is that of the syntax alone.
type Verdict struct {
	Path    string `json:"path"`
	Status  string `json:"status"`
	Checker string `json:"checker,omitempty"`
	// Reason says why the file was skipped, or had only the grammar's check.
	Reason string         `json:"reason,omitempty"`
	Errors []syntax.Error `json:"errors,omitempty"`
	// Advice is where the grammar could not follow.
	Advice []syntax.Error `json:"advice,omitempty"`
	// These three are filled in by whoever checks types. TypesUnchecked says why
	// the type checker gave no full answer.
	TypeChecker    string         `json:"type_checker,omitempty"`
	TypeErrors     []syntax.Error `json:"type_errors,omitempty"`
	TypesUnchecked string         `json:"types_unchecked,omitempty"`
	// Unread is why the file could not be found or read.
	Unread error `json:"-"`
}

const (
	isBinary     = "it is binary"
	hasNoChecker = "there is no checker for this kind of file"
)

// HasNoSyntax reports a file that was skipped as there is nothing in it to check.
func (v Verdict) HasNoSyntax() bool { return v.Reason == isBinary || v.Reason == hasNoChecker }

// Describe prints an error with its place.
func Describe(path string, problem syntax.Error) string {
	const longestMessage = 300
	return fmt.Sprintf("%s:%d:%d: %s", path, problem.Line, problem.Column, text.Shorten(problem.Message, longestMessage))
}

// Lines gives the verdict, with a remark after the checker's name, and up to most
// further lines; all if most is negative.
func (v Verdict) Lines(remark string, most int) []string {
	head, further := v.Status+" "+v.Path, v.Errors
	if len(v.Errors) > 0 {
		head, further = v.Status+" "+Describe(v.Path, v.Errors[0]), v.Errors[1:]
	}
	if v.Checker != "" {
		head += " (" + v.Checker + remark + ")"
	}
	if v.Reason != "" {
		head += ": " + strings.TrimPrefix(v.Reason, v.Path+": ")
	}
	lines := []string{head}
	for _, problem := range further {
		lines = append(lines, "  "+Describe(v.Path, problem))
	}
	for _, problem := range v.Advice {
		lines = append(lines, "  advice: "+Describe(v.Path, problem))
	}
	if more := len(lines) - 1 - most; most >= 0 && more > 0 {
		return append(lines[:most+1], fmt.Sprintf("  … %d more: %s", more, next.Validate.With("file_path", v.Path)))
	}
	return lines
}

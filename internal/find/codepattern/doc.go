// Package codepattern finds code by an example with holes, such as
// http.NewRequest($A, $B, $C), and rewrites it by another. It never matches
// within a comment or a string, and never touches the disk but to read.
//
// It works on tokens and not on a syntax tree, so one matcher serves every
// language whose comments and strings are known, a pattern need not be a whole
// statement, and no file is parsed. Take the pattern
//
//	$A == nil
//
// and the line
//
//	if ok && find(a, b).next == nil { // or == nil
//
// Both are cut into tokens, with brackets paired and comments dropped (tokens.go).
// The matcher tries each token as a start (match.go). A hole grows by one token
// or bracketed group at a time, and never past a comma, the end of a statement, or
// an operator that binds less tightly than the one beside it in the pattern. From
// "ok" it stops at "&&", and fails. From "next" it would fit, but the "." before
// that binds more tightly than "==", so the match would tear an expression apart.
// Only "find" is left, and $A is "find(a, b).next".
//
// A rewrite keeps the file's own bytes for the tokens that the pattern and its
// replacement start and end with (rewrite.go), so layout and comments there stay.
// It adds brackets where a tighter operator would tear the new code apart (brackets.go).
package codepattern

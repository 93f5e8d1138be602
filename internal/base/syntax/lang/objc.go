package lang

import "pith/internal/base/syntax/cscan"

var objectiveC = Language{
	Name: "objc", Extensions: ".m .mm",
	Lexer: cLexer, NeverAfter: cNeverAfter, Scan: cscan.ScanObjectiveC, CountsEnums: true,
}

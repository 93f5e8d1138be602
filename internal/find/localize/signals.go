package localize

// Signal describes one measured number. A stage's score is a weighted sum of its signals.
type Signal struct {
	Name string // as --explain prints it, and as weights.json has it
	// Sign is 1 if the signal may only raise a score, -1 if only lower it, and 0 if
	// either. It stops a fit from learning one project's accidents.
	Sign int8
	// Prior is the weight that a fit is pulled towards. It decides where the tasks
	// say little, as they do of vendored code.
	Prior float64
}

// What is known of a term. Its weight is e to the power of their weighted sum.
const (
	termRarity = iota
	termRarityShare
	termOutsideSource
	termSaid
	termInTitle
	termInProse
	termInInline
	termInCode
	termInError
	termOnlyPasted
	termEarly
	termInName
	termInDeclaredName
	termInErrorType
	termJoined
	termInFileName
	termInflected
	termGeneric
	termSignals
)

// TermSignals describes the columns of Model.Terms.
var TermSignals = [termSignals]Signal{
	termRarity:         {"rare", 1, 0.4},
	termRarityShare:    {"very rare", 1, 0.4},
	termOutsideSource:  {"not in the source", -1, -1},
	termSaid:           {"often said", 1, 0.3},
	termInTitle:        {"in the title", 1, 0.3},
	termInProse:        {"in prose", 1, 0.1},
	termInInline:       {"in backticks", 1, 0.2},
	termInCode:         {"in code", 1, 0.1},
	termInError:        {"in an error", 1, 0.1},
	termOnlyPasted:     {"only in code or output", -1, -0.3},
	termEarly:          {"early", 1, 0.3},
	termInName:         {"part of a name", 1, 0.1},
	termInDeclaredName: {"part of a declared name", 1, 0.2},
	termInErrorType:    {"part of an error's type", -1, -0.3},
	termJoined:         {"compound", 0, 0},
	termInFileName:     {"in a file's name", 1, 0.2},
	termInflected:      {"verb or adverb", -1, -0.2},
	termGeneric:        {"common in reports", -1, -1},
}

// What is known of a file from the index alone.
const (
	fileText = iota
	fileTitle
	fileDeclared
	fileName
	fileNameCover
	fileFolder
	fileHoldsNames
	fileDefinesTitle
	fileDefinesProse
	fileNamed
	fileNamedTitle
	filePath
	fileModule
	fileInTrace
	fileInnermost
	fileQuote
	fileTestTwin
	fileCalledByNamed
	fileCalledByTest
	fileLength
	fileSmall
	fileTest
	fileExample
	fileCopied
	fileShim
	fileNoCode
	fileLanguage
	indexSignals
)

// What is known of a file once it is read.
const (
	fileBest = indexSignals + iota
	fileBestRare
	fileBestLines
	fileBestPhrases
	fileBestNames
	fileNameAndOwner
	fileRare
	fileCopiedCode
	fileMessage
	fileMember
	fileOwner
	fileFrame
	fileCallee
	fileTested
	fileBase
	fileSubtype
	fileImported
	fileLogic
	fileComments
	fileNoFunctions
	fileSignals
)

// FileSignals describes the columns of Model.Files. Model.Shortlist has the first of them.
var FileSignals = [fileSignals]Signal{
	fileText:          {"file text", 1, 0.25},
	fileTitle:         {"title in file", 1, 0.25},
	fileDeclared:      {"declared names", 1, 0.25},
	fileName:          {"file name", 1, 0.25},
	fileNameCover:     {"whole file name", 1, 0.25},
	fileFolder:        {"folder", 1, 0.25},
	fileHoldsNames:    {"identifiers in file", 1, 0.25},
	fileDefinesTitle:  {"defines a name in the title", 1, 0.25},
	fileDefinesProse:  {"defines a name in prose", 1, 0.25},
	fileNamed:         {"file named", 1, 0.25},
	fileNamedTitle:    {"file named in the title", 1, 0.25},
	filePath:          {"path given", 1, 1.5},
	fileModule:        {"module given", 1, 0.25},
	fileInTrace:       {"file in trace", 1, 0.5},
	fileInnermost:     {"file deep in trace", 1, 1},
	fileQuote:         {"words of a quote", 1, 0.25},
	fileTestTwin:      {"its test matches", 1, 0.25},
	fileCalledByNamed: {"reached from a named function", 1, 0.25},
	fileCalledByTest:  {"reached from a failing test", 1, 2},
	fileLength:        {"file length", 0, 0},
	fileSmall:         {"tiny file", -1, -0.5},
	fileTest:          {"test file", -1, -3},
	fileExample:       {"example or docs folder", -1, -1.5},
	fileCopied:        {"vendored or generated", -1, -2},
	fileShim:          {"shim", -1, -1},
	fileNoCode:        {"not code", -1, -2},
	fileLanguage:      {"main language", 1, 1},

	fileBest:         {"best function", 1, 1},
	fileBestRare:     {"rare words in one function", 1, 0.25},
	fileBestLines:    {"words close together", 1, 0.25},
	fileBestPhrases:  {"phrases in one function", 1, 0.25},
	fileBestNames:    {"identifiers in one function", 1, 0.25},
	fileNameAndOwner: {"a function's name and owner", 1, 0.25},
	fileRare:         {"words rare among the matches", 1, 0.25},
	fileCopiedCode:   {"holds pasted code", 1, 0.25},
	fileMessage:      {"holds a message", 1, 0.25},
	fileMember:       {"defines a named member", 1, 0.25},
	fileOwner:        {"defines a named type", 1, 0.25},
	fileFrame:        {"function in trace", 1, 0.5},
	fileCallee:       {"called from a match", 1, 0.25},
	fileTested:       {"called from a matching test", 1, 0.25},
	fileBase:         {"base of a named type", 1, 0.25},
	fileSubtype:      {"extends a named type", 1, 0.25},
	fileImported:     {"imported by a match", 1, 0.25},
	fileLogic:        {"branches in file", 0, 0},
	fileComments:     {"share of comments", 0, 0},
	fileNoFunctions:  {"no functions", -1, -1},
}

// What is known of a function, or another unit.
const (
	funcText = iota
	funcAnyText
	funcTitle
	funcDistinct
	funcDistinctTitle
	funcRare
	funcBestLines
	funcPhrases
	funcNames
	funcDistinctNames
	funcSignature
	funcCopiedCode
	funcMessage
	funcName
	funcNameTitle
	funcNameCover
	funcOwner
	funcNameAndOwner
	funcNamedTitle
	funcNamedProse
	funcNamedCode
	funcNamedMember
	funcOwnerNamedTitle
	funcOwnerNamed
	funcInTrace
	funcInnermost
	funcLineGiven
	funcCallee
	funcNamedCallee
	funcTwoCalls
	funcCaller
	funcRelative
	funcTested
	funcCalledByNamed
	funcCalledByTest
	funcNear
	funcLength
	funcBranches
	funcComments
	funcPrivate
	funcSpecial
	funcConstructor
	funcType
	funcValue
	funcOutside
	funcTest
	funcSignals
)

// FunctionSignals describes the columns of Model.Functions.
var FunctionSignals = [funcSignals]Signal{
	funcText:            {"text", 1, 0.25},
	funcAnyText:         {"any text", 1, 0.25},
	funcTitle:           {"title", 1, 0.25},
	funcDistinct:        {"words rare in its file", 1, 0.25},
	funcDistinctTitle:   {"title words rare in its file", 1, 0.25},
	funcRare:            {"words rare among the matches", 1, 0.25},
	funcBestLines:       {"words close together", 1, 0.25},
	funcPhrases:         {"phrases", 1, 0.25},
	funcNames:           {"identifiers", 1, 0.25},
	funcDistinctNames:   {"identifiers rare in its file", 1, 0.25},
	funcSignature:       {"signature", 1, 0.25},
	funcCopiedCode:      {"pasted code", 1, 0.25},
	funcMessage:         {"message", 1, 0.25},
	funcName:            {"name", 1, 0.25},
	funcNameTitle:       {"title in name", 1, 0.25},
	funcNameCover:       {"whole name", 1, 0.25},
	funcOwner:           {"owner", 1, 0.25},
	funcNameAndOwner:    {"name and owner", 1, 0.25},
	funcNamedTitle:      {"named in the title", 1, 0.25},
	funcNamedProse:      {"named in prose", 1, 0.25},
	funcNamedCode:       {"named in code", 1, 0.25},
	funcNamedMember:     {"named with its owner", 1, 0.25},
	funcOwnerNamedTitle: {"owner named in the title", 1, 0.25},
	funcOwnerNamed:      {"owner named", 1, 0.25},
	funcInTrace:         {"in trace", 1, 1},
	funcInnermost:       {"deep in trace", 1, 1.5},
	funcLineGiven:       {"line given", 1, 1.5},
	funcCallee:          {"called from a match", 1, 0.25},
	funcNamedCallee:     {"called from a named function", 1, 0.25},
	funcTwoCalls:        {"two calls from a named function", 1, 0.25},
	funcCaller:          {"calls a match", 1, 0.25},
	funcRelative:        {"overrides a match, or is overridden", 1, 0.25},
	funcTested:          {"called from a matching test", 1, 0.25},
	funcCalledByNamed:   {"reached from a named function", 1, 0.25},
	funcCalledByTest:    {"reached from a failing test", 1, 2},
	funcNear:            {"near a match", 1, 0.25},
	funcLength:          {"length", 0, 0},
	funcBranches:        {"branches", 0, 0},
	funcComments:        {"share of comments", 0, 0},
	funcPrivate:         {"private", 0, 0},
	funcSpecial:         {"special method", 0, 0},
	funcConstructor:     {"constructor", 0, 0},
	funcType:            {"type", -1, -1},
	funcValue:           {"value", -1, -1},
	funcOutside:         {"outside any symbol", -1, -1},
	funcTest:            {"test", -1, -3},
}

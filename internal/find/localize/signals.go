package localize

// A signal is one measured number, and a stage's score is a weighted sum of its
// signals. Signal.Sign keeps a weight on the side of zero that makes sense, which
// stops a fit from learning one project's accidents.

// Signal describes one column of a stage.
type Signal struct {
	Name string // as --explain prints it, and as weights.json has it
	Sign int8   // 1 if it may only raise a score, -1 if only lower it, 0 if either
}

// What is known of a term. Its weight is e to the power of their weighted sum.
const (
	termRarity = iota
	termInTitle
	termInProse
	termInInline
	termInCode
	termInError
	termInLog
	termEarly
	termInName
	termDeclared
	termBursty
	termInFileName
	termGeneric
	termShort
	termInDeclaredName
	termJoined
	termInflected
	termCapital
	termOnlyCode
	termRare2
	termSaid
	termSignals
)

// TermSignals describes the columns of Model.Terms.
var TermSignals = [termSignals]Signal{
	termRarity: {"rare", 1}, termInTitle: {"in the title", 1}, termInProse: {"in prose", 1}, termInInline: {"in backticks", 1},
	termInCode: {"in code", 1}, termInError: {"in an error", 1}, termInLog: {"in a log", 1}, termEarly: {"early", 1},
	termInName: {"part of a name", 0}, termDeclared: {"often declared", 1}, termBursty: {"repeated where it occurs", 1},
	termInFileName: {"in a file's name", 0}, termGeneric: {"common in reports", -1}, termShort: {"short", -1},
	termInDeclaredName: {"part of a declared name", 1}, termJoined: {"compound", 0}, termInflected: {"verb or adverb", 0}, termCapital: {"capitalised", 0}, termOnlyCode: {"only in code", 0}, termRare2: {"idf", 0}, termSaid: {"said", 0},
}

// What is known of a file: first from the index alone, then from reading it.
const (
	fileText = iota
	fileTitle
	fileDeclared
	fileDeclaredTitle
	fileName
	fileNameTitle
	fileNameCover
	fileNameCoverTitle
	fileFolder
	fileFolderTitle
	fileHoldsNames
	fileHoldsPairs
	fileDefinesTitle
	fileDefinesProse
	fileDefinesCode
	fileDefinesWord
	fileNamed
	fileNamedTitle
	filePath
	fileModule
	fileInTrace
	fileInnermost
	fileQuote
	fileTestTwin
	fileLength
	fileSmall
	fileTestName
	fileTestFolder
	fileExample
	fileCopied
	fileShim
	fileNoCode
	fileLanguage
	fileDepth
	indexSignals
)

const (
	fileBest = indexSignals + iota
	fileFunctions
	fileBestText
	fileBestTitle
	fileBestName
	fileBestPhrases
	fileCopiedCode
	fileMessage
	fileMember
	fileFrame
	fileCallee
	fileCaller
	fileRelative
	fileTested
	fileImported
	fileNoFunctions
	fileMeaning
	fileImportedBy
	fileImports
	fileFolderMates
	fileSubtype
	fileCodeText
	fileLogic
	fileComments
	fileHub
	filePool
	filePoolBest
	fileCover
	fileTitleCover
	fileOwner
	fileShortlist
	fileUses
	fileBestNames
	fileBestLines
	fileNameProduct
	fileSignals
)

// FileSignals describes the columns of Model.Files. Model.Shortlist has the first of them.
var FileSignals = [fileSignals]Signal{
	fileText: {"file text", 1}, fileTitle: {"title in file", 1}, fileDeclared: {"declared names", 1}, fileDeclaredTitle: {"title in declared names", 1},
	fileName: {"file name", 1}, fileNameTitle: {"title in file name", 1}, fileNameCover: {"whole file name", 1}, fileNameCoverTitle: {"whole file name in title", 1},
	fileFolder: {"folder", 1}, fileFolderTitle: {"title in folder", 1}, fileHoldsNames: {"identifiers in file", 1}, fileHoldsPairs: {"word pairs as identifiers", 1},
	fileDefinesTitle: {"defines a name in the title", 1}, fileDefinesProse: {"defines a name in prose", 1}, fileDefinesCode: {"defines a name in code", 1},
	fileDefinesWord: {"defines a word of the title", 1}, fileNamed: {"file named as an identifier", 1}, filePath: {"path given", 1}, fileModule: {"module given", 1},
	fileInTrace: {"file in trace", 1}, fileInnermost: {"file deep in trace", 1}, fileQuote: {"words of a quote", 1}, fileTestTwin: {"its test matches", 1},
	fileLength: {"file length", 0}, fileSmall: {"tiny file", -1}, fileTestName: {"test file", -1}, fileTestFolder: {"test folder", -1}, fileExample: {"example or docs folder", -1},
	fileCopied: {"vendored or generated", -1}, fileShim: {"shim", -1}, fileNoCode: {"not code", -1}, fileLanguage: {"main language", 1}, fileDepth: {"depth of path", 0},

	fileBest: {"best function", 1}, fileFunctions: {"all functions", 1}, fileBestText: {"best function's text", 1}, fileBestTitle: {"title in one function", 1},
	fileBestName: {"best function name", 1}, fileBestPhrases: {"phrases in one function", 1}, fileCopiedCode: {"holds pasted code", 1}, fileMessage: {"holds a message", 1},
	fileMember: {"defines a named member", 1}, fileFrame: {"function in trace", 1}, fileCallee: {"called from a match", 1}, fileCaller: {"calls a match", 1},
	fileRelative: {"base or override of a match", 1}, fileTested: {"called from a matching test", 1}, fileImported: {"uses a match's types", 1},
	fileNoFunctions: {"no functions", -1}, fileMeaning: {"meaning of file", 1},
	fileNamedTitle: {"file named in the title", 1}, fileImportedBy: {"imported by a match", 1}, fileImports: {"imports a match", 1}, fileFolderMates: {"beside a match", 1}, fileSubtype: {"extends a named type", 1},
	fileCodeText: {"file text outside comments", 1}, fileLogic: {"branches in file", 0}, fileComments: {"comments", 0}, fileHub: {"hub", 0}, filePool: {"words rare among the matches", 1}, filePoolBest: {"best pool", 1},
	fileCover: {"best whole name", 1}, fileTitleCover: {"best whole title", 1}, fileOwner: {"type named", 1}, fileShortlist: {"shortlist", 1}, fileUses: {"used by a match", 1}, fileBestNames: {"best identifiers", 1}, fileBestLines: {"best lines", 1}, fileNameProduct: {"name and owner", 1},
}

// What is known of a function.
const (
	funcText = iota
	funcTextLog
	funcCode
	funcTitle
	funcDistinct
	funcDistinctTitle
	funcBestLines
	funcPhrases
	funcNames
	funcSignature
	funcCopiedCode
	funcMessage
	funcName
	funcNameTitle
	funcNameCover
	funcOwner
	funcOwnerTitle
	funcNamedTitle
	funcNamedProse
	funcNamedCode
	funcNamedMember
	funcOwnerNamedTitle
	funcOwnerNamed
	funcConstructs
	funcInTrace
	funcInnermost
	funcLineGiven
	funcCallee
	funcNamedCallee
	funcCaller
	funcRelative
	funcTested
	funcLength
	funcBranches
	funcPrivate
	funcConstructor
	funcType
	funcValue
	funcOutside
	funcTest
	funcMeaning
	funcPool
	funcTitleCover
	funcNameOwner
	funcRaises
	funcSibling
	funcNear
	funcCallers
	funcDoc
	funcNamesDistinct
	funcDunder
	funcSignals
)

// FunctionSignals describes the columns of Model.Functions.
var FunctionSignals = [funcSignals]Signal{
	funcText: {"text", 1}, funcTextLog: {"any text", 1}, funcCode: {"text outside comments", 1}, funcTitle: {"title", 1},
	funcDistinct: {"words rare in its file", 1}, funcDistinctTitle: {"title words rare in its file", 1}, funcBestLines: {"words close together", 1},
	funcPhrases: {"phrases", 1}, funcNames: {"identifiers", 1}, funcSignature: {"signature", 1}, funcCopiedCode: {"pasted code", 1}, funcMessage: {"message", 1},
	funcName: {"name", 1}, funcNameTitle: {"title in name", 1}, funcNameCover: {"whole name", 1}, funcOwner: {"owner", 1}, funcOwnerTitle: {"title in owner", 1},
	funcNamedTitle: {"named in the title", 1}, funcNamedProse: {"named in prose", 1}, funcNamedCode: {"named in code", 1}, funcNamedMember: {"named with its owner", 1},
	funcOwnerNamedTitle: {"owner named in the title", 1}, funcOwnerNamed: {"owner named", 1}, funcConstructs: {"constructs a named type", 1},
	funcInTrace: {"in trace", 1}, funcInnermost: {"deep in trace", 1}, funcLineGiven: {"line given", 1},
	funcCallee: {"called from a match", 1}, funcNamedCallee: {"called from a named function", 1}, funcCaller: {"calls a match", 1},
	funcRelative: {"base or override of a match", 1}, funcTested: {"called from a matching test", 1},
	funcLength: {"length", 0}, funcBranches: {"branches", 0}, funcPrivate: {"private", 0}, funcConstructor: {"constructor", 0},
	funcType: {"type", -1}, funcValue: {"value", -1}, funcOutside: {"outside any symbol", -1}, funcTest: {"test", -1}, funcMeaning: {"meaning", 1},
	funcPool: {"words rare among the matches", 1}, funcTitleCover: {"whole title", 1}, funcNameOwner: {"name and owner", 1}, funcRaises: {"second hop", 1}, funcSibling: {"sibling", 1}, funcNear: {"near", 1}, funcCallers: {"callers", 0}, funcDoc: {"doc", 0}, funcNamesDistinct: {"identifiers rare in its file", 1}, funcDunder: {"dunder", 0},
}

package main

// questions are asked of the Go tree. They are for timing, and have no labels.
var questions = []string{
	"where are HTTP redirects followed", "how does the scheduler steal work from other processors", "garbage collector write barrier",
	"TLS handshake certificate verification", "parse a duration string", "decode JSON into a struct", "how are maps grown",
	"read a gzip header", "resolve a host name with DNS", "mutex starvation mode", "format a floating point number",
	"context cancellation propagates to children", "escape HTML in templates", "walk a directory tree", "sort a slice in place",
	"inline a function call", "register allocation in the compiler", "download a module from the proxy", "verify go.sum checksums",
	"channel send blocks the goroutine", "grow a goroutine stack", "compile a regular expression", "big integer multiplication",
	"AES GCM encryption", "generate an RSA key", "parse a URL query string", "multipart form upload", "cookie expiry",
	"HTTP/2 flow control window", "idle connection pool in the transport", "database transaction rollback", "encode a PNG image",
	"read a tar archive entry", "load time zone data", "UTF-8 validation", "type check a generic function call",
	"escape analysis of closures", "write DWARF debug information", "run a benchmark until it is stable", "fuzzing corpus mutation",
	"CPU profile sampling", "signal handler installation", "start a child process", "structured logging attributes",
	"epoll network poller", "allocate a small object", "recover from a panic", "reflect call a method", "buffered scanner token too long",
	"CSV quoted fields",
}

// flows ask for call paths in the Go tree.
var flows = []string{
	"how does Server.Serve reach readRequest", "how does Client.Do reach Transport.dialConn", "from fmt.Fprintf to fmtInteger",
	"how does newobject reach sysAlloc", "how does DB.QueryContext get to ctxDriverQuery", "path from Template.Execute to evalField",
	"how does Conn.Handshake lead to verifyServerCertificate", "what happens when a goroutine panics", "how is a gzip stream inflated",
}

// identifiers occur in the Go tree, from rare to common.
var identifiers = []string{
	"ServeHTTP", "ParseDuration", "mallocgc", "NewReader", "WaitGroup", "Unmarshal", "ErrUnexpectedEOF", "RoundTrip", "findRunnable",
	"DecodeRuneInString", "WithCancel", "ReadFile", "Certificate", "gcBgMarkWorker", "MustCompile", "FormatFloat", "SetDeadline",
	"LookupHost", "ResponseWriter", "TypeOf", "AddUint64", "EvalSymlinks", "HandlerFunc", "NewScanner", "typecheck",
}

// expressions are the sort that people run on Go code. The last eight have no
// literal that an index could use.
var expressions = []string{
	`func \(\w+ \*Server\) \w+`, `TODO\(\w+\)`, `(?i)deadline exceeded`, `errors\.New\("http:`, `^type \w+Error struct`, `sync\.(RW)?Mutex`,
	`//go:linkname \w+`, `\bctx\.Done\(\)`, `os\.Getenv\("GO\w+"\)`, `func Benchmark\w+Parallel`, `atomic\.(Load|Store)Pointer`,
	`https?://go\.dev/issue/\d+`, `defer \w+\.Unlock\(\)`, `FIXME|XXX|HACK`, `panic\("unreachable"\)`, `time\.Sleep\(\d+`,
	`\bunsafe\.Slice(Data)?\(`, `(?i)x509.*expired`, `^import "C"$`, `Deprecated: .*instead`, `t\.Skipf?\(.*windows`, `if err != nil \{$`,
	`\b[A-Z]{12,}\b`, `\d{4}-\d{2}-\d{2}`, `\s+$`, `^.{300,}$`, `[^\x00-\x7F]{3}`, `\b\d{1,3}(\.\d{1,3}){3}\b`, `\w{60}`, `[a-z]+[A-Z]\w*\([^)]*\)\s*\[`,
}

// Package lsp asks language servers where a name is used and where it is
// defined. It never decides whether a server may run, and never lets one
// change a file.
package lsp

import (
	"path"
	"slices"
	"strings"
)

// Server says how to start a language server, and which files it understands.
type Server struct {
	Name       string
	Command    []string
	Extensions []string
}

// KnownServers are those that need no set-up beyond being on PATH.
func KnownServers() []Server {
	return []Server{
		{"gopls", []string{"gopls"}, []string{".go"}},
		{"pyright", []string{"pyright-langserver", "--stdio"}, []string{".py", ".pyi"}},
		{typeScriptServer, []string{typeScriptServer, "--stdio"},
			[]string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}},
		{"rust-analyzer", []string{"rust-analyzer"}, []string{".rs"}},
		{"clangd", []string{"clangd"}, []string{".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"}},
	}
}

// Handles reports whether the server understands a file.
func (s Server) Handles(file string) bool {
	extension := path.Ext(file)
	return slices.ContainsFunc(s.Extensions, func(known string) bool { return strings.EqualFold(known, extension) })
}

// languageID is the protocol's name for a file's language.
func languageID(file string) string {
	switch extension := strings.ToLower(strings.TrimPrefix(path.Ext(file), ".")); extension {
	case "py", "pyi":
		return "python"
	case "ts", "mts", "cts":
		return "typescript"
	case "tsx":
		return "typescriptreact"
	case "js", "mjs", "cjs":
		return "javascript"
	case "jsx":
		return "javascriptreact"
	case "rs":
		return "rust"
	case "h":
		return "c"
	case "cc", "cxx", "hh", "hpp", "hxx":
		return "cpp"
	case "cs":
		return "csharp"
	case "rb":
		return "ruby"
	case "kt", "kts":
		return "kotlin"
	case "sh", "bash":
		return "shellscript"
	default:
		return extension
	}
}

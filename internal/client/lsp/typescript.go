package lsp

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"pith/internal/base/proc"
)

const typeScriptServer = "typescript-language-server"

// For gives the server that suits a file of a trusted project. TypeScript 7 has no tsserver
// for typescript-language-server to drive, and its compiler speaks the protocol itself.
func (s Server) For(ctx context.Context, root, file string) Server {
	if s.Name != typeScriptServer {
		return s
	}
	compiler := nearestCompiler(root, file)
	ran, _ := proc.Run(ctx, proc.Command{Program: compiler, Args: []string{"--version"}, Dir: root, Timeout: 10 * time.Second}) // with no compiler, there is no version
	major, _, _ := strings.Cut(strings.TrimPrefix(string(ran.Stdout), "Version "), ".")
	if version, _ := strconv.Atoi(major); version >= 7 {
		s.Name, s.Command = "tsc", []string{compiler, "--lsp", "--stdio"}
	}
	return s
}

// nearestCompiler is the tsc that is installed for a file's package, or else that on PATH.
func nearestCompiler(root, file string) string {
	for folder := file; folder != "."; {
		folder = path.Dir(folder)
		installed := filepath.Join(root, folder, "node_modules", ".bin", "tsc")
		if _, err := os.Stat(installed); err == nil {
			return installed
		}
	}
	return "tsc"
}

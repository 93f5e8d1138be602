package e2e

import (
	"debug/elf"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pith/internal/testkit"
)

var builtPackages = flag.String("packages", "", "try the release in this `folder`, and all else that is too slow for each change")

// Without -packages, what is packed is a script that starts the binary under
// test, since compressing the binary itself for each format takes half a minute.
func TestPackagesInstallAndAnswer(t *testing.T) {
	t.Parallel()
	dist := *builtPackages
	if dist == "" {
		needLibrary(t, "hatchling", "python3", "-c", "import hatchling")
		dist = t.TempDir()
		program := filepath.Join(t.TempDir(), "pith")
		if err := os.WriteFile(program, []byte("#!/bin/sh\nexec '"+pithBinary(t)+"' \"$@\"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
		outputOf(t, "..", "go", "run", "./scripts/release", "-binary", program, "-version", "1.2.0-rc.1", "-out", dist, "-repository", "someone/pith")
	}
	cpu := map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH]
	archive, npmProgram := only(t, dist, "pith_*_linux_"+runtime.GOARCH+".tar.gz"), only(t, dist, "pith-mcp-linux-"+cpu+"-*.tgz")
	bundle, wheel, deb := only(t, dist, "pith_*_linux_"+runtime.GOARCH+".mcpb"), only(t, dist, "*.whl"), only(t, dist, "*.deb")
	sums := outputOf(t, dist, testkit.Need(t, "sha256sum"), "--check", "SHA256SUMS")
	for _, path := range []string{archive, npmProgram, bundle, wheel, deb} {
		wantParts(t, sums, filepath.Base(path)+": OK")
	}
	sumOf := func(path string) string { return strings.Fields(outputOf(t, dist, "sha256sum", path))[0] }

	t.Run("archive", func(t *testing.T) {
		place := t.TempDir()
		outputOf(t, dist, testkit.Need(t, "tar"), "-xzf", archive, "-C", place, "--strip-components=1")
		answersASearch(t, filepath.Join(place, "pith"))
		wantParts(t, textOf(t, place, "docs/install.md"), "# Installing")
		wantParts(t, textOf(t, place, ".claude-plugin/marketplace.json")+textOf(t, place, "plugin/gemini-extension.json"), `"./plugin"`, "mcpServers")
		wantParts(t, textOf(t, place, "THIRD-PARTY-NOTICES.txt"),
			"The Go Authors", "github.com/spf13/cobra", "Apache License", "May you do good and not evil",
			"tree-sitter-python: Copyright (c) 2016", "Unicode, Inc.", "tiktoken-go", "GNU LESSER GENERAL PUBLIC LICENSE")
		if *builtPackages != "" {
			wantStatic(t, filepath.Join(place, "pith"))
			outlastsTheSDKsLimit(t, filepath.Join(place, "pith"))
		}
	})
	t.Run("deb", func(t *testing.T) {
		dpkg, place := testkit.Need(t, "dpkg-deb"), t.TempDir()
		wantParts(t, outputOf(t, dist, dpkg, "--field", deb, "Version"), strings.ReplaceAll(strings.Split(filepath.Base(deb), "_")[1], "-", "~"))
		outputOf(t, dist, dpkg, "--raw-extract", deb, place)
		outputOf(t, place, "md5sum", "--check", "DEBIAN/md5sums")
		answersASearch(t, filepath.Join(place, "usr/bin/pith"))
		wantParts(t, textOf(t, place, "usr/share/doc/pith/copyright"), textOf(t, "../LICENSE"))
		wantParts(t, textOf(t, place, "usr/share/bash-completion/completions/pith"), "__start_pith")
		wantParts(t, textOf(t, place, "usr/share/zsh/vendor-completions/_pith"), "#compdef pith")
		wantParts(t, textOf(t, place, "usr/share/fish/vendor_completions.d/pith.fish"), "complete -c pith")
	})
	t.Run("npm", func(t *testing.T) {
		install := func(args ...string) string {
			place := t.TempDir()
			withoutCompilers(t, testkit.Need(t, "npm"), append([]string{"install", "--offline", "--no-audit", "--prefix", place}, args...)...)
			return place
		}
		answersASearch(t, filepath.Join(install("--global", npmProgram), "bin/pith"))
		answersASearch(t, filepath.Join(install(only(t, dist, "pith-mcp-[0-9]*.tgz"), npmProgram), "node_modules/pith-mcp/launcher.cjs"))
	})
	t.Run("wheel", func(t *testing.T) {
		place := t.TempDir()
		withoutCompilers(t, testkit.Need(t, "python3"), "-m", "pip", "install", "--no-index", "--ignore-installed", "--prefix", place, wheel)
		answersASearch(t, filepath.Join(place, "bin/pith"))
	})
	t.Run("bundle", func(t *testing.T) {
		mcpb, place := testkit.Need(t, "mcpb"), t.TempDir()
		outputOf(t, dist, mcpb, "unpack", bundle, place)
		outputOf(t, place, mcpb, "validate", "manifest.json")
		answersASearch(t, filepath.Join(place, "pith"))
		wantParts(t, textOf(t, dist, "server.json"), `"name": "io.github.`, "/"+filepath.Base(bundle)+`"`, sumOf(bundle))
	})
	t.Run("formula", func(t *testing.T) {
		outputOf(t, dist, testkit.Need(t, "ruby"), "-c", "pith.rb")
		wantParts(t, textOf(t, dist, "pith.rb"), "/"+filepath.Base(archive)+"\"\n      sha256 \""+sumOf(archive))
	})
	if *builtPackages != "" {
		t.Run("git URL", func(t *testing.T) {
			place, checkout := t.TempDir(), strings.TrimSpace(outputOf(t, "..", "git", "rev-parse", "--show-toplevel"))
			outputOf(t, place, "python3", "-m", "pip", "install", "--ignore-installed", "--prefix", place, "git+file://"+checkout)
			answersASearch(t, filepath.Join(place, "bin/pith"))
		})
	}
}

// only is the one file that a pattern matches.
func only(t *testing.T, dir, pattern string) string {
	t.Helper()
	matches, _ := filepath.Glob(filepath.Join(dir, pattern))
	if len(matches) != 1 {
		t.Fatalf("%s matches %q", pattern, matches)
	}
	return matches[0]
}

// barePath has Node.js, and no Go, compiler or other pith.
func barePath(t *testing.T) string {
	t.Helper()
	bin := t.TempDir()
	if err := os.Symlink(strings.TrimSpace(outputOf(t, bin, testkit.Need(t, "node"), "-p", "process.execPath")), filepath.Join(bin, "node")); err != nil {
		t.Fatal(err)
	}
	return "PATH=" + bin
}

func withoutCompilers(t *testing.T, program string, args ...string) {
	t.Helper()
	user := newSandbox(t, t.TempDir())
	user.Env = append(user.Env, barePath(t))
	if got := user.wait(user.command(program, args...)); got.Code != 0 {
		t.Fatalf("%s %q: %+v", program, args, got)
	}
}

// answersASearch asks over MCP, and about Python, so that the program has to start itself as a parser.
func answersASearch(t *testing.T, program string) {
	t.Helper()
	user := newSandbox(t, testkit.Repo(t, map[string]string{"shop/cart.py": "def checkout_total(items):\n    return sum(items)\n"}))
	user.Env = append(user.Env, barePath(t))
	server := user.command(program, "mcp")
	session, err := sdk.NewClient(&sdk.Implementation{Name: "installer"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "search", Arguments: map[string]any{"query": "checkout total"}})
	if err != nil {
		t.Fatal(err)
	}
	wantParts(t, result.Content[0].(*sdk.TextContent).Text, "shop/cart.py:1-2", "checkout_total")
}

func wantStatic(t *testing.T, program string) {
	t.Helper()
	executable, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer executable.Close()
	if slices.ContainsFunc(executable.Progs, func(part *elf.Prog) bool { return part.Type == elf.PT_INTERP || part.Type == elf.PT_DYNAMIC }) {
		t.Error("the program needs shared libraries")
	}
}

func outlastsTheSDKsLimit(t *testing.T, program string) {
	t.Helper()
	client, _ := filepath.Abs("testdata/clients/long_call.cjs")
	user := newSandbox(t, cartProject(t))
	got := user.wait(user.command(testkit.Need(t, "node"), client, program))
	t.Log(got.Stdout)
	wantParts(t, got.Stdout+got.Stderr, "with progress: exit 0 in 9", "begun ended", "without: job 1 running", "then: job 1 exit 0")
}

func outputOf(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

package main

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An index is the packages in a folder, of any number of systems.
type index struct {
	version, repository string
	address             string            // under which each package will be
	checksums           map[string]string // by file name
}

// writeIndex describes the packages in a folder. With no repository, the formula
// installs from that folder, and there is no entry for the registry.
func writeIndex(out, version, repository string) error {
	folder, err := filepath.Abs(out)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	x := index{version, repository, (&url.URL{Scheme: "file", Path: filepath.ToSlash(folder)}).String(), map[string]string{}}
	sums := file{name: "SHA256SUMS"}
	for _, entry := range entries {
		if entry.IsDir() || !strings.HasPrefix(entry.Name(), "pith_") && !strings.HasPrefix(entry.Name(), packageName) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return err
		}
		x.checksums[entry.Name()] = fmt.Sprintf("%x", sha256.Sum256(data))
		sums.data = fmt.Appendf(sums.data, "%s  %s\n", x.checksums[entry.Name()], entry.Name())
	}
	if repository == "" {
		fmt.Fprintln(os.Stderr, "release: server.json names the packages' addresses, so it needs -repository")
		return write(out, sums, x.formula())
	}
	x.address = "https://github.com/" + repository + "/releases/download/v" + version
	return write(out, sums, x.formula(), x.registryEntry())
}

const formulaTemplate = `class Pith < Formula
  desc %q
  homepage %q
  version %q
  license "MIT"
%s
  def install
    bin.install "pith"
    doc.install "THIRD-PARTY-NOTICES.txt", Dir["docs/*"]
    generate_completions_from_executable(bin/"pith", "completion")
  end

  test do
    (testpath/"shop/cart.py").write "def total():\n    return 1\n"
    assert_match "cart.py", shell_output("#{bin}/pith search total --root shop")
  end
end
`

func (x index) formula() file {
	var blocks string
	for _, system := range [][2]string{{"darwin", "on_macos"}, {"linux", "on_linux"}} {
		var inner string
		for _, arch := range [][2]string{{"arm64", "on_arm"}, {"amd64", "on_intel"}} {
			if name := baseName(x.version, system[0], arch[0]) + ".tar.gz"; x.checksums[name] != "" {
				inner += fmt.Sprintf("    %s do\n      url %q\n      sha256 %q\n    end\n", arch[1], x.address+"/"+name, x.checksums[name])
			}
		}
		if inner != "" {
			blocks += fmt.Sprintf("\n  %s do\n%s  end\n", system[1], inner)
		}
	}
	homepage, _, _ := strings.Cut(x.address, "/releases/download/")
	return file{name: "pith.rb", data: fmt.Appendf(nil, formulaTemplate, summary, homepage, x.version, blocks)}
}

// registryEntry lists only the bundles. Their checksums pin them, where a name
// on npm or PyPI could be anyone's until it is published.
func (x index) registryEntry() file {
	packages := []object{}
	for _, name := range slices.Sorted(maps.Keys(x.checksums)) {
		if strings.HasPrefix(name, "pith_"+x.version+"_") && strings.HasSuffix(name, ".mcpb") {
			packages = append(packages, object{
				"registryType": "mcpb", "identifier": x.address + "/" + name, "fileSha256": x.checksums[name], "transport": object{"type": "stdio"},
			})
		}
	}
	return jsonFile("server.json", object{
		"$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
		"name":    "io.github." + x.repository, "description": summary, "version": x.version, "packages": packages,
		"repository": object{"url": "https://github.com/" + x.repository, "source": "github"},
	})
}

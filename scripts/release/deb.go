package main

import (
	"crypto/md5"
	"fmt"
	"slices"
	"strings"
)

const controlTemplate = `Package: pith
Version: %s
Architecture: %s
Maintainer: The pith maintainers
Installed-Size: %d
Recommends: git
Section: devel
Priority: optional
Description: context engine for coding agents
 An MCP server and a command line that search, read and edit a repository
 within a token budget.
`

// completions gives where each shell looks for a package's completions.
var completions = []struct{ shell, path string }{
	{"bash", "usr/share/bash-completion/completions/pith"},
	{"fish", "usr/share/fish/vendor_completions.d/pith.fish"},
	{"zsh", "usr/share/zsh/vendor-completions/_pith"},
}

// deb makes a Debian package, as deb(5) describes it.
func (r release) deb(program file, documents []file) (file, error) {
	installed := slices.Concat(under("usr/bin", program), under("usr/share/doc/pith", documents...))
	for i := range installed {
		if installed[i].name == "usr/share/doc/pith/LICENSE" {
			installed[i].name = "usr/share/doc/pith/copyright"
		}
	}
	for _, completion := range completions {
		script, err := r.output(r.binary, "completion", completion.shell)
		if err != nil {
			return file{}, err
		}
		installed = append(installed, file{name: completion.path, data: []byte(script + "\n")})
	}
	control, err := tarball(under(".", r.controlFiles(installed)...), r.date)
	if err != nil {
		return file{}, err
	}
	data, err := tarball(under(".", installed...), r.date)
	packed := r.ar(file{name: "debian-binary", data: []byte("2.0\n")}, file{name: "control.tar.gz", data: control}, file{name: "data.tar.gz", data: data})
	return file{name: fmt.Sprintf("pith_%s_%s.deb", r.version, r.arch), data: packed}, err
}

func (r release) controlFiles(installed []file) []file {
	var checksums []byte
	var kibibytes int
	for _, file := range installed {
		checksums = fmt.Appendf(checksums, "%x  %s\n", md5.Sum(file.data), file.name)
		kibibytes += (len(file.data) + 1023) / 1024
	}
	// With a tilde, dpkg puts 1.2.0-rc.1 before 1.2.0.
	version := strings.ReplaceAll(r.version, "-", "~")
	return []file{
		{name: "control", data: fmt.Appendf(nil, controlTemplate, version, r.arch, kibibytes)},
		{name: "md5sums", data: checksums},
	}
}

func (r release) ar(members ...file) []byte {
	packed := []byte("!<arch>\n")
	for _, member := range members {
		// Name, time, owner, group, mode and size.
		packed = fmt.Appendf(packed, "%-16s%-12d%-6d%-6d%-8s%-10d`\n", member.name, r.date.Unix(), 0, 0, "100644", len(member.data))
		if packed = append(packed, member.data...); len(packed)%2 == 1 {
			packed = append(packed, '\n')
		}
	}
	return packed
}

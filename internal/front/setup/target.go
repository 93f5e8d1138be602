package setup

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/workspace"
)

// A Target is whose settings are meant: a project's, or with no Root, the user's.
type Target struct{ Root string }

func (s Target) layout(client Client) layout {
	chosen := client.project
	if s.Root == "" {
		chosen = client.user
	}
	if names := s.renamedGuidance(client); len(names) > 0 {
		for i, name := range names {
			names[i] = filepath.Join(filepath.Dir(chosen.guidance.create), name)
		}
		chosen.formerGuidance, chosen.guidance = chosen.guidance, choice{names, names[0]}
	}
	return chosen
}

// renamedGuidance is what a client's settings call its instruction files, if they say.
func (s Target) renamedGuidance(client Client) []string {
	if client.guidanceKey == nil {
		return nil
	}
	settings := []string{Target{}.textOf(client.user.config.create)}
	if s.Root != "" {
		settings = slices.Insert(settings, 0, s.textOf(s.absolute(client.project.config.create)))
	}
	for _, source := range settings {
		names := []string{""}
		// It is one name or a list.
		if _, err := getJSON(source, client.guidanceKey, &names[0]); err != nil {
			_, _ = getJSON(source, client.guidanceKey, &names)
		}
		if names = slices.DeleteFunc(names, func(name string) bool { return !filepath.IsLocal(name) || filepath.Ext(name) != ".md" }); len(names) > 0 {
			return names
		}
	}
	return nil
}

func (s Target) absolute(name string) string { return filepath.Join(s.Root, filepath.FromSlash(name)) }

// existing are the names of a file that are present, the one that counts first.
func (s Target) existing(c choice) (paths []string) {
	for _, name := range c.names {
		if info, err := os.Stat(s.absolute(name)); err == nil && !info.IsDir() {
			paths = append(paths, s.absolute(name))
		}
	}
	return paths
}

// choose gives the file that the client reads or would read, or "" if it has none.
func (s Target) choose(c choice) string {
	if c.create == "" {
		return ""
	}
	return append(s.existing(c), s.absolute(c.create))[0]
}

var errOutside = errors.New("it is a link to a file outside the project")

// read refuses a project's file that leads out of the project, since a cloned
// repository could aim a link at any file of the user's.
func (s Target) read(path string) (*file, error) {
	path = realPath(path)
	if s.Root != "" {
		if _, inside := workspace.Within(realPath(s.Root), path); !inside {
			return nil, errOutside
		}
	}
	return readFile(path)
}

// show shortens a path for the user to read.
func (s Target) show(path string) string {
	home, _ := os.UserHomeDir()
	for _, base := range [][2]string{{s.Root, ""}, {home, "~/"}} {
		for _, dir := range []string{base[0], realPath(base[0])} {
			if rest, found := strings.CutPrefix(path, dir+string(filepath.Separator)); found && base[0] != "" {
				return base[1] + filepath.ToSlash(rest)
			}
		}
	}
	return path
}

// entry finds how a client is told to start pith, and in which file.
func (s Target) entry(client Client) (entry Launch, path string, err error) {
	for _, path := range s.existing(s.layout(client).config) {
		f, err := s.read(path)
		if err != nil {
			return Launch{}, path, err
		}
		if entry, found, err := (serverPart{client: client}).find(f.before); found || err != nil {
			return entry, path, err
		}
	}
	return Launch{}, "", nil
}

// Detect finds the clients that are installed, or that have settings here.
func (s Target) Detect() []Client {
	return slices.DeleteFunc(Clients(), func(client Client) bool {
		_, programErr := exec.LookPath(client.program)
		_, userErr := os.Stat(client.user.folder)
		_, folderErr := os.Stat(s.absolute(s.layout(client).folder))
		return programErr != nil && userErr != nil && folderErr != nil && len(s.existing(s.layout(client).config)) == 0
	})
}

// Program is the command by which clients should start this binary. A project's
// settings get the bare name where that works, since a team shares them. A
// user's get the whole path, since a desktop program may have another PATH.
func (s Target) Program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	onPath, err := exec.LookPath(serverName)
	switch {
	case err != nil || realPath(onPath) != realPath(self):
		return self, nil //nolint:nilerr // off the PATH, the whole path serves
	case s.Root == "":
		return onPath, nil
	}
	return serverName, nil
}

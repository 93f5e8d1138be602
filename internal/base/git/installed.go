package git

import (
	"path"
	"slices"
	"strings"
)

// Installed gives the names in a folder that hold a project's dependencies, if file is what
// their installer leaves beside them; "*" is all. pith treats them as ignored, since Python
// before 3.13 and npm write no .gitignore that says so.
func Installed(folder, file string) []string {
	switch file {
	case "pyvenv.cfg":
		if folder != "" {
			return []string{"bin", "include", "lib", "lib64", "share", "Lib", "Scripts", file}
		}
	case ".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml":
		if path.Base(folder) == "node_modules" {
			return []string{"*"}
		}
	}
	return nil
}

func withoutInstalled(changes []Change) []Change {
	var prefixes []string
	for _, change := range changes {
		folder, file := path.Split(change.Path)
		for _, name := range Installed(strings.TrimSuffix(folder, "/"), file) {
			prefixes = append(prefixes, folder+strings.TrimPrefix(name+"/", "*/"))
		}
	}
	return slices.DeleteFunc(changes, func(change Change) bool {
		return change.Untracked && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(change.Path+"/", prefix) })
	})
}

package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/words"
	"pith/internal/change/cmdline"
)

const systemFolders = "/bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /usr /usr/bin /usr/lib /var /Applications /Library /System /Users"

// removal says what precious folder a call would destroy.
func (p Place) removal(call *cmdline.Call) string {
	verb, targets := "remove", []string(nil)
	switch call.Program {
	case "rm":
		recursive := call.Has("-r", "-R", "--recursive")
		if recursive {
			targets = call.Operands()
		}
		if call.ArgsFromInput && call.From != nil {
			targets = append(targets, piped(call.From, recursive)...)
		}
	case "find":
		if slices.ContainsFunc(call.Args, func(argument string) bool { return words.Among(path.Base(argument), "-delete rm shred") }) {
			targets = foundWhole(call)
		}
	case "rsync":
		if operands := call.Operands(); call.Has("--delete") && len(operands) > 1 && !call.Has("-n", "--dry-run") {
			// Mirroring into the project is ordinary work.
			p.Roots, targets = nil, operands[len(operands)-1:]
		}
	case "mv":
		if operands := call.Operands(); len(operands) > 1 {
			if operands[len(operands)-1] != "/dev/null" {
				p.Roots = nil // the project's files can be moved back
			}
			verb, targets = "move away", operands[:len(operands)-1]
		}
	case "chmod", "chown":
		if call.Has("-R", "--recursive") {
			p.Roots, p.home = nil, ""
			verb, targets = "change the permissions of", call.Operands()
		}
	case "rd", "rmdir", "del":
		if slices.ContainsFunc(call.Args, isDrive) {
			return "remove a whole drive"
		}
	}
	for _, target := range targets {
		if what := p.precious(call, target); what != "" {
			return verb + " " + what
		}
	}
	return ""
}

// piped is what a call hands to "xargs rm".
func piped(from *cmdline.Call, recursive bool) []string {
	switch {
	case from.Program == "find":
		return foundWhole(from)
	case !recursive:
		return nil
	case from.Program == "pwd", from.Program == "ls" && len(from.Operands()) == 0:
		return []string{from.Dir}
	case words.Among(from.Program, "echo printf ls"):
		return from.Operands()
	}
	return nil
}

// foundWhole is the folders that find walks, unless a test picks among their files.
func foundWhole(find *cmdline.Call) []string {
	const unselective = "-H -L -P -depth -mindepth -maxdepth -xdev -mount -type -print -print0 -delete"
	var folders []string
	inExpression := false
	for i, argument := range find.Args {
		if words.Among(argument, "-exec -execdir") {
			break
		}
		switch {
		case !strings.HasPrefix(argument, "-"):
			if !inExpression {
				folders = append(folders, argument)
			}
		case !words.Among(argument, unselective), argument == "-type" && i+1 < len(find.Args) && !words.Among(find.Args[i+1], "f d"):
			return nil
		default:
			inExpression = len(argument) > 2
		}
	}
	if len(folders) == 0 {
		return []string{"."}
	}
	return folders
}

// precious names the folder that must stay, if target is it, holds it, or is all that it holds.
func (p Place) precious(call *cmdline.Call, target string) string {
	if target == "" {
		return ""
	}
	full := call.Resolve(target)
	entered := strings.HasSuffix(target, "/") || strings.HasSuffix(target, ".")
	for words.Among(path.Base(full), "* ** .* .[!.]* .[^.]*") {
		full, entered = path.Dir(full), true
	}
	// Removing a symlink spares its target, unless the path goes on through it.
	real := path.Join(realPath(path.Dir(full)), path.Base(full))
	if entered {
		real = realPath(full)
	}
	takes := func(folder string) bool {
		return folder != "" && (covers(full, filepath.ToSlash(folder)) || covers(real, realPath(folder)))
	}
	switch {
	case full == "/" || real == "/" || isDrive(full):
		return "the whole file system"
	case takes(p.home):
		return "the home folder"
	case slices.ContainsFunc(p.Roots, takes):
		return "the project's root"
	case words.Among(full, systemFolders):
		return "the system folder " + full
	}
	return ""
}

// covers reports whether a path or glob matches folder or one above it.
func covers(glob, folder string) bool {
	for ; folder != path.Dir(folder); folder = path.Dir(folder) {
		if matched, _ := path.Match(glob, folder); matched || glob == folder {
			return true
		}
	}
	return false
}

func realPath(name string) string {
	if real, err := filepath.EvalSymlinks(name); err == nil {
		name = real
	}
	return filepath.ToSlash(name)
}

// isDrive reports a Windows drive, such as C: or C:\.
func isDrive(argument string) bool {
	argument = strings.TrimRight(argument, `\/*`)
	return len(argument) == 2 && argument[1] == ':'
}

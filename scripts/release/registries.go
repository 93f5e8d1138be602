package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

type object = map[string]any

func jsonFile(name string, content object) file {
	data, err := json.MarshalIndent(content, "", "  ")
	if err != nil {
		panic(err) // it holds only strings, lists and more objects
	}
	return file{name: name, data: append(data, '\n')}
}

func licencesOf(documents []file) []file {
	return slices.DeleteFunc(slices.Clone(documents), func(f file) bool { return f.name != "LICENSE" && f.name != noticesName })
}

func npmName(target string) string {
	return packageName + "-" + platforms[target].os + "-" + platforms[target].cpu
}

func (r release) target() string { return r.system + "/" + r.arch }

// npm makes a package with no install script, whose command is its first file.
func (r release) npm(name string, manifest object, files ...file) (file, error) {
	manifest["name"], manifest["version"], manifest["description"], manifest["license"] = name, r.version, summary, "MIT"
	manifest["bin"] = object{"pith": files[0].name}
	packed, err := tarball(under("package", append(files, jsonFile("package.json", manifest))...), r.date)
	return file{name: name + "-" + r.version + ".tgz", data: packed}, err
}

// npmProgram works alone too, and then starts without Node.js.
func (r release) npmProgram(program file, documents []file) (file, error) {
	platform := platforms[r.target()]
	manifest := object{"os": []string{platform.os}, "cpu": []string{platform.cpu}, "preferUnplugged": true}
	return r.npm(npmName(r.target()), manifest, append([]file{program}, licencesOf(documents)...)...)
}

//go:embed launcher.cjs
var launcher []byte

// npmLauncher is the same for all systems. Of its dependencies, npm installs the one that fits.
func (r release) npmLauncher(_ file, documents []file) (file, error) {
	programs := object{}
	for target := range platforms {
		programs[npmName(target)] = r.version
	}
	documents = slices.DeleteFunc(slices.Clone(documents), func(f file) bool { return f.name != "LICENSE" && f.name != "README.md" })
	return r.npm(packageName, object{"optionalDependencies": programs}, append([]file{{"launcher.cjs", launcher, true}}, documents...)...)
}

// wheel has hatchling pack the program, as pyproject.toml and wheel_hook.py say.
func (r release) wheel(program file, documents []file) (file, error) {
	notices := documents[slices.IndexFunc(documents, func(f file) bool { return f.name == noticesName })]
	if err := os.WriteFile(filepath.Join(r.scratch, noticesName), notices.data, 0o644); err != nil {
		return file{}, err
	}
	python := "python3"
	if runtime.GOOS == "windows" {
		python = "python"
	}
	command := exec.Command(python, "-B", "-m", "hatchling", "build", "--target", "wheel", "--directory", r.scratch)
	command.Dir = r.source
	command.Env = append(command.Environ(), "PITH_WHEEL_VERSION="+r.version, "PITH_WHEEL_PLATFORM="+platforms[r.target()].wheel,
		"PITH_WHEEL_PROGRAM="+r.binary, "PITH_WHEEL_COMMAND="+program.name, "PITH_WHEEL_NOTICES="+filepath.Join(r.scratch, noticesName))
	_, err := r.outputOf(command)
	wheels, _ := fs.Glob(os.DirFS(r.scratch), "*.whl")
	if len(wheels) != 1 {
		return file{}, errors.Join(errors.New("no wheel was made; that needs Python with hatchling"), err)
	}
	packed, err := os.ReadFile(filepath.Join(r.scratch, wheels[0]))
	return file{name: wheels[0], data: packed}, err
}

// bundle is for desktop apps, which have no working folder, and so ask for the project.
func (r release) bundle(program file, documents []file) (file, error) {
	manifest := jsonFile("manifest.json", object{
		"manifest_version": "0.3", "name": "pith", "version": r.version, "description": summary, "license": "MIT",
		"author": object{"name": "The pith maintainers"},
		"server": object{
			"type": "binary", "entry_point": program.name,
			"mcp_config": object{"command": "${__dirname}/" + program.name, "args": []string{"mcp", "--root", "${user_config.project}"}},
		},
		"user_config":     object{"project": object{"type": "directory", "title": "Project", "description": "The folder of the code to work on.", "required": true}},
		"tools_generated": true,
		"compatibility":   object{"platforms": []string{platforms[r.target()].os}},
	})
	packed, err := zipped(append([]file{manifest, program}, licencesOf(documents)...), r.date)
	return file{name: baseName(r.version, r.system, r.arch) + ".mcpb", data: packed}, err
}

package typecheck

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"pith/internal/base/text"
)

// The build tools find a change's dependents themselves.
const (
	jvmManifests    = "pom.xml settings.gradle settings.gradle.kts build.gradle build.gradle.kts"
	dotnetManifests = "*.sln *.slnx *.csproj *.fsproj *.vbproj"
)

var (
	mavenError  = regexp.MustCompile(`(?m)^\[ERROR\] (.+\.java):\[(\d+)(?:,(\d+))?\] (?:error: )?(.*(?:\n(?:\[ERROR\])? +symbol: .*)?)`)
	javacError  = regexp.MustCompile(`(?m)^ *(\S.*\.java):(\d+)(): error: (.*)`)
	dotnetError = regexp.MustCompile(`(?m)^\s*(\S[^\n]*?\.(?:cs|fs|vb|razor|cshtml))\((\d+),(\d+)[,\d]*\): error (.*?)(?: \[[^\]\n]*\])?$`)
)

func prepareJava(j *job) error {
	manifest := j.hasAny(j.folder, jvmManifests)
	if manifest == "" {
		j.Checker = "javac"
		return errors.New("no pom.xml or build.gradle is above the file")
	}
	name, wrapper, pattern, args := "gradle", "gradlew", javacError, []string{"-q", "--console=plain", "--continue", "testClasses"}
	if path.Base(manifest) == "pom.xml" {
		name, wrapper, pattern, args = "mvn", "mvnw", mavenError, []string{"-q", "-B", "test-compile"}
	}
	if j.Offline {
		args = append(args, "--offline")
	}
	own, typed := j.installed(wrapper, ".")
	j.show(name, append([]string{cmp.Or(typed, name)}, args...)...)
	j.check = func(ctx context.Context, t tree) (findings, error) {
		found, err := j.byPattern(ctx, t, pattern, nil, args...)
		for i := range found.errors {
			found.errors[i].Message = strings.NewReplacer(" [ERROR] symbol:", ":", " symbol: ", ": ").Replace(found.errors[i].Message)
		}
		found.unread = slices.DeleteFunc(slices.Clone(j.Files), mainOrTest.MatchString)
		found.whyUnread = "only src/main and src/test are known to be compiled"
		return found, err
	}
	if j.program = own; own != "" {
		return j.needsTrust()
	}
	return cmp.Or(j.needsTrust(), j.fromPath(name))
}

var mainOrTest = regexp.MustCompile(`(?:^|/)src/(?:main|test)/`)

func prepareDotnet(j *job) error {
	manifest := j.hasAny(j.folder, dotnetManifests)
	if manifest == "" {
		j.Checker = "dotnet build"
		return errors.New("no project or solution file is above the file")
	}
	args := []string{"build", j.fromFolder(manifest), "--nologo", "-v", "quiet"}
	if j.Offline {
		args = append(args, "--no-restore")
	}
	j.show("dotnet build", append([]string{"dotnet"}, args...)...)
	j.check = func(ctx context.Context, t tree) (findings, error) {
		found, err := j.byPattern(ctx, t, dotnetError, []string{"DOTNET_CLI_UI_LANGUAGE=en", "DOTNET_CLI_TELEMETRY_OPTOUT=1"}, args...)
		found.unread = slices.DeleteFunc(slices.Clone(j.Files), func(file string) bool { return j.isBuiltBy(manifest, file) })
		found.whyUnread = "it is in no project of " + path.Base(manifest)
		return found, err
	}
	return cmp.Or(j.needsTrust(), j.fromPath("dotnet"))
}

// isBuiltBy reports whether the project that holds a file is the manifest, or is named in it.
func (j *job) isBuiltBy(manifest, file string) bool {
	for folder := range above(file) {
		if project := j.hasAny(folder, "*.csproj *.fsproj *.vbproj"); project != "" {
			solution, _, _ := text.Decode(j.text(manifest))
			return project == manifest || strings.Contains(string(solution), path.Base(project))
		}
	}
	return false
}

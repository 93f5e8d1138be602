package library

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/zeebo/xxh3"

	"pith/internal/base/environ"
	"pith/internal/base/workspace"
)

// An artifact has no version where a parent or a platform chooses that.
type artifact struct {
	Group   string `xml:"groupId"`
	Name    string `xml:"artifactId"`
	Version string `xml:"version"`
}

// sourceJar takes an artifact's name, GROUP:NAME, or a Java package in it.
func (f Finder) sourceJar(wanted request) (*Package, error) {
	declared := slices.Concat(f.mavenArtifacts(), f.gradleArtifacts())
	for _, a := range declared {
		isNamed := wanted.name == a.Name || wanted.name == a.Group+":"+a.Name
		// One declaration may give the version that another leaves out.
		for _, other := range declared {
			if other.Group == a.Group && other.Name == a.Name {
				a.Version = cmp.Or(a.Version, other.Version)
			}
		}
		if a.Version = cmp.Or(a.Version, wanted.version); !isPlain(a.Group) || !isPlain(a.Name) || !wanted.allows(a.Version) {
			continue
		}
		switch jars := f.sourceJars(a); {
		case len(jars) == 1 && (isNamed || strings.Contains(wanted.name, ".") && holdsPackage(jars[0], wanted.name)):
			dir, err := f.unpack(jars[0])
			if err != nil {
				return nil, fmt.Errorf("cannot unpack %s: %w", jars[0], err)
			}
			version := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(jars[0]), a.Name+"-"), "-sources.jar")
			return &Package{Name: a.Name, Version: version, Dir: dir}, nil
		case isNamed && len(jars) > 1:
			return nil, fmt.Errorf("the build files give no version of %s, and several are installed; name one as %[1]s@VERSION", a.Name)
		case isNamed:
			return nil, fmt.Errorf("%s:%s has no source jar here; `mvn dependency:sources` fetches them, as does an IDE's Download Sources", a.Group, a.Name)
		}
	}
	return nil, nil
}

func (f Finder) mavenArtifacts() (found []artifact) {
	properties := map[string]string{}
	for _, file := range f.manifests("pom.xml") {
		var pom struct {
			Properties struct {
				All []struct {
					XMLName xml.Name
					Value   string `xml:",chardata"`
				} `xml:",any"`
			} `xml:"properties"`
			Used    []artifact `xml:"dependencies>dependency"`
			Managed []artifact `xml:"dependencyManagement>dependencies>dependency"`
		}
		decoder := xml.NewDecoder(bytes.NewReader(f.read(file)))
		decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
		_ = decoder.Decode(&pom) // a broken file names what was read of it
		for _, property := range pom.Properties.All {
			properties[property.XMLName.Local] = strings.TrimSpace(property.Value)
		}
		for _, a := range slices.Concat(pom.Used, pom.Managed) {
			version := os.Expand(strings.TrimSpace(a.Version), func(name string) string { return properties[name] })
			found = append(found, artifact{strings.TrimSpace(a.Group), strings.TrimSpace(a.Name), version})
		}
	}
	return found
}

func (f Finder) gradleArtifacts() (found []artifact) {
	coordinates := regexp.MustCompile(`(?m)(?:^|["'])([\w.-]+):([\w.-]+)(?::([\w.+-]+)["'=]|["':])`)
	add := func(written []byte) {
		for _, parts := range coordinates.FindAllSubmatch(written, -1) {
			found = append(found, artifact{string(parts[1]), string(parts[2]), string(parts[3])})
		}
	}
	// A lock file has the version that was chosen, so it comes first.
	for _, file := range slices.Concat(f.manifests("gradle.lockfile"), f.manifests("build.gradle", "build.gradle.kts")) {
		add(f.read(file))
	}
	for _, file := range f.manifests("libs.versions.toml") {
		var catalog struct{ Versions, Libraries map[string]any }
		_ = toml.Unmarshal(f.read(file), &catalog) // a broken catalog names nothing
		for _, name := range slices.Sorted(maps.Keys(catalog.Libraries)) {
			written := catalog.Libraries[name]
			if table, isTable := written.(map[string]any); isTable {
				version := table["version"]
				if reference, isReference := version.(map[string]any); isReference {
					version = catalog.Versions[fmt.Sprint(reference["ref"])]
				}
				plain, _ := version.(string)
				written = fmt.Sprint(cmp.Or(table["module"], any(fmt.Sprint(table["group"], ":", table["name"]))), ":", plain)
			}
			add(fmt.Appendf(nil, "%q", written))
		}
	}
	return found
}

// sourceJars gives one jar for each installed version that the artifact allows.
func (f Finder) sourceJars(a artifact) []string {
	version, home := "*", environ.Home(f.Env)
	if isPlain(a.Version) {
		version = a.Version
	}
	jar := a.Name + "-" + version + "-sources.jar"
	gradle := filepath.Join(cmp.Or(environ.Get(f.Env, "GRADLE_USER_HOME"), filepath.Join(home, ".gradle")), "caches", "modules-2", "files-2.1")
	jars := slices.Concat(
		under(filepath.Join(home, ".m2", "repository"), path.Join(strings.ReplaceAll(a.Group, ".", "/"), a.Name, version, jar)),
		under(gradle, path.Join(a.Group, a.Name, version, "*", jar)))
	slices.SortStableFunc(jars, func(a, b string) int { return strings.Compare(filepath.Base(a), filepath.Base(b)) })
	return slices.CompactFunc(jars, func(a, b string) bool { return filepath.Base(a) == filepath.Base(b) })
}

func holdsPackage(jar, name string) bool {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return false
	}
	defer archive.Close()
	folder := "/" + strings.ReplaceAll(name, ".", "/")
	return slices.ContainsFunc(archive.File, func(file *zip.File) bool { return strings.HasSuffix("/"+path.Dir(file.Name), folder) })
}

// unpack names the folder by the jar's stamp, so a rebuilt snapshot is unpacked anew.
func (f Finder) unpack(jar string) (string, error) {
	const mostBytes = 512 << 20
	dir := filepath.Join(f.CacheDir, fmt.Sprintf("%016x", xxh3.HashString(fmt.Sprint(jar, workspace.StampOf(jar)))))
	if _, err := os.Stat(dir); err == nil {
		return workspace.RealPath(dir), nil
	}
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	var size uint64
	for _, file := range archive.File {
		if size += file.UncompressedSize64; size > mostBytes || file.Mode()&fs.ModeSymlink != 0 {
			return "", fmt.Errorf("it holds a link, or more than %d MB", mostBytes>>20)
		}
	}
	if err := os.MkdirAll(f.CacheDir, 0o755); err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(f.CacheDir, "unpacking-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	if err := os.CopyFS(partial, archive); err != nil {
		return "", err
	}
	if err := os.Rename(partial, dir); err != nil && !errors.Is(err, fs.ErrExist) { // another call was quicker
		return "", err
	}
	return workspace.RealPath(dir), nil
}

package library

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pith/internal/base/workspace"
	"pith/internal/testkit"
	"pith/internal/testkit/viewkit"
)

func finderOf(t *testing.T, home string, files map[string]string) Finder {
	return Finder{View: viewkit.Of(t, testkit.Tree(t, files)), Env: []string{"HOME=" + home, "USERPROFILE=" + home}, CacheDir: filepath.Join(home, "jars")}
}

func jarOf(t *testing.T, name, content string) string {
	var jar strings.Builder
	archive := zip.NewWriter(&jar)
	file, err := archive.Create(name)
	if err == nil {
		_, err = file.Write([]byte(content))
	}
	if err != nil || archive.Close() != nil {
		t.Fatal("cannot make a jar: ", err)
	}
	return jar.String()
}

func TestSourceJarsAreFoundAtTheDeclaredVersion(t *testing.T) {
	const source = "org/acme/till/Till.java"
	home := testkit.Tree(t, map[string]string{
		".m2/repository/org/acme/till/1.0/till-1.0-sources.jar":                        jarOf(t, source, "1.0"),
		".m2/repository/org/acme/till/2.0/till-2.0-sources.jar":                        jarOf(t, source, "2.0"),
		".gradle/caches/modules-2/files-2.1/org.acme/till/3.0/9f/till-3.0-sources.jar": jarOf(t, source, "3.0"),
	})
	for version, files := range map[string]map[string]string{
		"1.0": {"pom.xml": "<project><properties><v>1.0</v></properties><dependencies><dependency>" +
			"<groupId>org.acme</groupId><artifactId>till</artifactId><version>${v}</version></dependency></dependencies></project>"},
		"2.0": {"build.gradle": `implementation "org.acme:till:1.0"`, "gradle.lockfile": "org.acme:till:2.0=compileClasspath\n"},
		"3.0": {"gradle/libs.versions.toml": "[versions]\nv = \"3.0\"\n[libraries]\ntill = { module = \"org.acme:till\", version.ref = \"v\" }\n"},
	} {
		finder := finderOf(t, home, files)
		for _, name := range []string{"till", "org.acme:till", "org.acme.till"} {
			found, err := finder.Find(name, "")
			if content, _ := os.ReadFile(filepath.Join(found.Dir, source)); err != nil || found.String() != "till@"+version || string(content) != version {
				t.Errorf("%s in %v: got %s with %q, %v", name, files, found, content, err)
			}
		}
	}
	if _, err := finderOf(t, home, map[string]string{"build.gradle": `implementation "org.acme:till:4.0"`}).Find("till", ""); err == nil || !strings.Contains(err.Error(), "no source jar") {
		t.Errorf("a version that is not installed gave %v", err)
	}
}

func FuzzAManifestNamesNoOtherFolder(f *testing.F) {
	f.Add("till", "[[package]]\nname = \"till\"\nversion = \"1.0\"\nsource = \"registry\"\n")
	f.Add("till", "[[package]]\nname = \"till\"\nversion = \"1.0/../../../../../private\"\nsource = \"registry\"\n")
	f.Add("a.b/till", "module shop\nrequire a.b/till v1.0.0\nreplace a.b/till => ../private\n")
	f.Add("till", `implementation "..:till:.."`)
	f.Add("../private", `{"dependencies": {"../private": "1"}}`)
	home := workspace.RealPath(testkit.Tree(f, map[string]string{".cargo/registry/src/index/till-1.0/lib.rs": "", "private/key.rs": ""}))
	f.Fuzz(func(t *testing.T, name, content string) {
		files := map[string]string{}
		for _, manifest := range strings.Fields("Cargo.lock go.mod package.json pom.xml build.gradle gradle.lockfile libs.versions.toml") {
			files[manifest] = content
		}
		if found, err := finderOf(t, home, files).Find(name, ""); err == nil && found.Dir != filepath.Join(home, ".cargo", "registry", "src", "index", "till-1.0") {
			t.Fatalf("%q led to %s", name, found.Dir)
		}
	})
}

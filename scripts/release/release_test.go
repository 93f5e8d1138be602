package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"pith/internal/testkit"
)

func TestVersionOf(t *testing.T) {
	for described, want := range map[string]string{
		"":                        "0.0.0-dev",
		"1a2b3c4":                 "0.0.0-dev+1a2b3c4",
		"v1.2.0":                  "1.2.0",
		"v1.2.0-rc.1":             "1.2.0-rc.1",
		"v1.2.0-dirty":            "1.2.0+dirty",
		"v1.2.0-3-g1a2b3c4-dirty": "1.2.0+3.g1a2b3c4.dirty",
	} {
		if got := versionOf(described); got != want {
			t.Errorf("versionOf(%q) = %q, want %q", described, got, want)
		}
	}
}

func TestRefusesAnOddTargetOrVersion(t *testing.T) {
	if _, err := describe("windows", "1.2.0"); err == nil || !strings.Contains(err.Error(), "windows/amd64") {
		t.Errorf("a target with no processor: %v", err)
	}
	if _, err := describe("linux/amd64", "../1"); err == nil || !strings.Contains(err.Error(), "like 1.2.0") {
		t.Errorf("a path for a version: %v", err)
	}
}

func TestRefusesAModuleWithNoLicence(t *testing.T) {
	dir := testkit.Tree(t, map[string]string{"used/license.go": "", "unused/LICENSE": "terms"})
	if text, err := (module{Dir: dir, folders: []string{filepath.Join(dir, "used")}}).licences(); err == nil {
		t.Errorf("got %q", text)
	}
}

func TestEachGrammarBringsItsNotice(t *testing.T) {
	dir := testkit.Tree(t, map[string]string{"LICENSE": "Copyright (c) the module\n\nPermission is hereby granted"})
	grammars := module{Dir: dir, folders: []string{dir, filepath.Join(dir, "typescript", "tsx"), filepath.Join(dir, "typescript", "typescript")}}
	want := "tree-sitter-typescript: Copyright (c) 2017 Max Brunsfeld\ntree-sitter: Copyright (c) 2018-2024 Max Brunsfeld\n\nPermission is hereby granted\n"
	if text, err := grammars.grammars(); !strings.HasSuffix(text, "--\n\n"+want) {
		t.Errorf("got %q, %v", text, err)
	}
	grammars.folders = append(grammars.folders, filepath.Join(dir, "elm"))
	if _, err := grammars.grammars(); err == nil || !strings.Contains(err.Error(), "the elm grammar") {
		t.Errorf("a grammar with no notice: %v", err)
	}
}

func TestWindowsGetsAZipWithItsOwnLicences(t *testing.T) {
	r, err := describe("windows/amd64", "v1.2.0")
	if err != nil {
		t.Fatal(err)
	}
	documents, err := r.documents()
	if err != nil {
		t.Fatal(err)
	}
	packed, err := r.archive(file{name: r.programName(), data: []byte("MZ")}, documents)
	if err != nil || packed.name != "pith_1.2.0_windows_amd64.zip" {
		t.Fatalf("%s, %v", packed.name, err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed.data), int64(len(packed.data)))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"pith.exe": "MZ", "THIRD-PARTY-NOTICES.txt": "danieljoos/wincred"} {
		if got, err := fs.ReadFile(archive, "pith_1.2.0_windows_amd64/"+name); !bytes.Contains(got, []byte(want)) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
}

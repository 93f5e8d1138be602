package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"pith/internal/base/parallel"
)

// A file is named by a slash-separated path.
type file struct {
	name       string
	data       []byte
	executable bool
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

func under(folder string, files ...file) []file {
	moved := slices.Clone(files)
	for i := range moved {
		moved[i].name = folder + "/" + moved[i].name
	}
	return moved
}

// pack makes every package of the release.
func (r release) pack() ([]file, error) {
	binary, err := os.ReadFile(r.binary)
	if err != nil {
		return nil, err
	}
	documents, err := r.documents()
	if err != nil {
		return nil, err
	}
	formats := []func(program file, documents []file) (file, error){r.archive, r.npmProgram, r.npmLauncher, r.wheel, r.bundle}
	// The completions in a .deb are printed by the program.
	if r.system == "linux" && r.runsHere() {
		formats = append(formats, r.deb)
	}
	packages := make([]file, len(formats))
	return packages, parallel.Each(context.Background(), len(formats), func(i int) (err error) {
		packages[i], err = formats[i](file{name: r.programName(), data: binary, executable: true}, documents)
		return err
	})
}

func baseName(version, system, arch string) string {
	return fmt.Sprintf("pith_%s_%s_%s", version, system, arch)
}

func (r release) archive(program file, documents []file) (file, error) {
	name, ending, compress := baseName(r.version, r.system, r.arch), ".tar.gz", tarball
	if r.system == "windows" {
		ending, compress = ".zip", zipped
	}
	packed, err := compress(under(name, append([]file{program}, documents...)...), r.date)
	return file{name: name + ending, data: packed}, err
}

const noticesName = "THIRD-PARTY-NOTICES.txt"

// documents are the licences, the manual, and the plugin with its marketplace file.
func (r release) documents() ([]file, error) {
	notices, err := r.notices()
	documents, source := []file{{name: noticesName, data: notices}}, os.DirFS(r.source)
	for _, top := range []string{"LICENSE", "README.md", "docs", "plugin", ".claude-plugin"} {
		err = errors.Join(err, fs.WalkDir(source, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || path.Ext(name) == ".go" {
				return err
			}
			data, err := fs.ReadFile(source, name)
			documents = append(documents, file{name: name, data: data})
			return err
		}))
	}
	return documents, err
}

// tarball lists each folder before its files, as dpkg requires.
func tarball(files []file, date time.Time) ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	add := func(name string, kind byte, mode fs.FileMode, data []byte) error {
		err := archive.WriteHeader(&tar.Header{
			Name: name, Typeflag: kind, Mode: int64(mode), Size: int64(len(data)),
			ModTime: date, Uname: "root", Gname: "root", Format: tar.FormatGNU,
		})
		if err == nil {
			_, err = archive.Write(data)
		}
		return err
	}
	var err error
	listed := map[string]bool{}
	for _, file := range files {
		for i, letter := range file.name {
			if folder := file.name[:i+1]; letter == '/' && !listed[folder] {
				listed[folder] = true
				err = errors.Join(err, add(folder, tar.TypeDir, 0o755, nil))
			}
		}
		err = errors.Join(err, add(file.name, tar.TypeReg, file.mode(), file.data))
	}
	err = errors.Join(err, archive.Close(), compressor.Close())
	return packed.Bytes(), err
}

func zipped(files []file, date time.Time) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, file := range files {
		header := &zip.FileHeader{Name: file.name, Method: zip.Deflate, Modified: date.UTC()}
		header.SetMode(file.mode())
		content, err := archive.CreateHeader(header)
		if err == nil {
			_, err = content.Write(file.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

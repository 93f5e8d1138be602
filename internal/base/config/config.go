// Package config reads pith's settings files strictly: every error names the
// file, the line and the cause. It never writes them, and never acts on what
// they say.
package config

import (
	"os"
	"path/filepath"

	"pith/internal/base/userdir"
)

// ProjectFileName is the team's settings file, at the root of a project.
const ProjectFileName = ".pith.toml"

// Project is what .pith.toml holds. It arrives with a clone, so nothing in it
// may name a program, a URL or a path outside the root.
type Project struct {
	Overlays Overlays     `toml:"overlays"`
	Budget   Budget       `toml:"budget"`
	Tree     TreeSettings `toml:"tree"`
}

// User is what the user's own config.toml holds. It is trusted.
type User struct {
	LanguageServers LanguageServers `toml:"language_servers"`

	Models     Models     `toml:"models"`
	Embeddings Embeddings `toml:"embeddings"`
	Delegate   Delegate   `toml:"delegate"`
	Overlays   Overlays   `toml:"overlays"`
	Budget     Budget     `toml:"budget"`
}

// ForProject returns the .pith.toml of root.
func ForProject(root string) *File[Project] {
	return Inside[Project](root, ProjectFileName)
}

// ForUser returns config.toml in the user's config folder.
func ForUser() *File[User] {
	return At[User](filepath.Join(userdir.Config(), "config.toml"))
}

// At returns the settings file at a path that the user chose.
func At[T any](path string) *File[T] {
	return &File[T]{path: path, name: path, open: func() (*os.File, error) { return os.Open(path) }}
}

// Inside returns a settings file of root, which no link may lead out of it.
func Inside[T any](root, name string) *File[T] {
	open := func() (*os.File, error) { return os.OpenInRoot(root, name) }
	return &File[T]{path: filepath.Join(root, name), name: name, open: open}
}

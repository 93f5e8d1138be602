// Package environ reads an environment that is given as "NAME=value" entries.
// It never reads the process's own, which need not be the caller's.
package environ

import (
	"runtime"
	"slices"
	"strings"
)

// Get is a variable's value, or empty. The last entry wins, as it does in a child.
func Get(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Home is the user's home folder, or empty.
func Home(env []string) string {
	if runtime.GOOS == "windows" {
		return Get(env, "USERPROFILE")
	}
	return Get(env, "HOME")
}

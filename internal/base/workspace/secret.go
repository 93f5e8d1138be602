package workspace

import (
	"path"
	"slices"
	"strings"

	"pith/internal/base/glob"
	"pith/internal/base/secret"
)

// IsSecret reports whether a file's name says that it holds credentials. Such
// files are left out unless they are included on purpose.
func IsSecret(rel string) bool {
	folder, name := path.Split(rel)
	name = strings.TrimRight(strings.ToLower(name), "~")
	switch path.Ext(name) {
	case ".bak", ".backup", ".old", ".orig", ".save":
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	switch name {
	case ".env", ".envrc", ".netrc", "_netrc", ".pgpass", ".pypirc", ".npmrc", ".htpasswd", ".git-credentials", ".dev.vars", ".flaskenv",
		".vault-token", ".my.cnf", ".s3cfg", ".boto", ".dockercfg", "credentials.tfrc.json",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk":
		return true
	}
	if folder = path.Base(folder); folder[0] == '.' && len(folder) > 1 {
		switch folder + "/" + name {
		case ".aws/credentials", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".docker/config.json", ".kube/config", ".streamlit/secrets.toml":
			return true
		}
	}
	switch path.Ext(name) {
	case ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".env", ".tfstate":
		return !secret.IsExample(name)
	}
	isVariant := len(name) > len(".env") && strings.HasPrefix(name, ".env") && strings.Contains(".-_", name[4:5]) || strings.HasPrefix(name, ".dev.vars.")
	return isVariant && !secret.IsExample(name)
}

// IsPrivate reports whether a path lies in a folder of git's or of pith's own.
func IsPrivate(rel string) bool {
	for segment := range strings.SplitSeq(rel, "/") {
		if isPrivateName(segment) {
			return true
		}
	}
	return false
}

func isPrivateName(name string) bool {
	beingWritten := strings.HasPrefix(name, StateFolder+"-") && strings.HasSuffix(name, ".tmp")
	return strings.HasPrefix(name, ".") && (strings.EqualFold(name, gitName) || strings.EqualFold(name, StateFolder)) || beingWritten
}

// NamedByAny reports whether a pattern names the file itself. Including a
// folder is not including the secrets in it on purpose.
func NamedByAny(patterns []glob.Pattern, rel string) bool {
	return slices.ContainsFunc(patterns, func(pattern glob.Pattern) bool {
		return pattern.Match(rel) && !pattern.Match(path.Dir(rel)) && !strings.HasSuffix(pattern.String(), "/*")
	})
}

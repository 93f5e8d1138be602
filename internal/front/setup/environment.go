package setup

import (
	"runtime"
	"slices"
	"strings"
)

// codexInherited is all that Codex leaves in a server's environment, unless the
// entry names more. The last line is for Windows.
var codexInherited = strings.Fields(`
	HOME LOGNAME PATH SHELL USER __CF_USER_TEXT_ENCODING LANG LC_ALL TERM TMPDIR TZ
	PATHEXT USERNAME USERDOMAIN USERPROFILE TEMP TMP SYSTEMROOT COMSPEC APPDATA LOCALAPPDATA`)

// ownVariables say where pith's settings are and what it may reach. Without them
// a server would miss the user's exclusions.
var ownVariables = strings.Fields(`
	XDG_CONFIG_HOME XDG_CACHE_HOME PITH_AGENT_ID PITH_DELEGATED CLAUDE_CONFIG_DIR CODEX_HOME OLLAMA_HOST OPENAI_BASE_URL`)

// neededVariables adds those by which commands find their toolchains and the
// network. No API key is among them, since any command could print it.
var neededVariables = slices.Concat(ownVariables, strings.Fields(`
	XDG_DATA_HOME XDG_RUNTIME_DIR GIT_CONFIG_GLOBAL JAVA_HOME GRADLE_USER_HOME ANDROID_HOME DOTNET_ROOT VIRTUAL_ENV CONDA_PREFIX PYTHONPATH
	GOROOT GOPATH GOFLAGS GOPROXY GOPRIVATE CARGO_HOME RUSTUP_HOME NODE_PATH NODE_OPTIONS GEM_HOME GEM_PATH CC CXX
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy SSL_CERT_FILE NODE_EXTRA_CA_CERTS`))

// Environment is what a client that runs with own would start this entry with.
// Lost names the variables in own that pith itself reads, and would not get.
func (c Client) Environment(entry Launch, own []string) (given, lost []string) {
	for _, variable := range own {
		name, _, _ := strings.Cut(variable, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		_, isSet := entry.Env[name]
		switch {
		case isSet:
		case c.inherited == nil || slices.Contains(c.inherited, name) || entry.passes(name):
			given = append(given, variable)
		case slices.Contains(ownVariables, name):
			lost = append(lost, name)
		}
	}
	for name, value := range entry.Env {
		given = append(given, name+"="+value)
	}
	return given, lost
}

func (l Launch) passes(name string) bool {
	return slices.ContainsFunc(l.Passed, func(item any) bool {
		table, _ := item.(map[string]any)
		return table["name"] == name || table == nil && item == name
	})
}

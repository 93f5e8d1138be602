package git

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// setting overrides one key of git's config.
type setting struct{ key, value string }

// fixedSettings outrank the repository's config, which anyone may have written.
func fixedSettings() []setting {
	return []setting{
		{"core.fsmonitor", ""},
		{"core.hooksPath", os.DevNull},
		{"core.quotePath", "false"},
		{"color.ui", "false"},
		{"log.showSignature", "false"},
		{"log.follow", "false"},
		{"log.showRoot", "true"},
		{"i18n.logOutputEncoding", "UTF-8"},
		{"format.pretty", "medium"}, // a format with %G starts gpg
		{"diff.submodule", "short"},
		{"submodule.recurse", "false"},
		{"status.submoduleSummary", "false"},
		{"diff.autoRefreshIndex", "false"}, // locks the index even without optional locks
		{"gc.auto", "0"},
		{"maintenance.auto", "false"},
	}
}

// safeFlags turn off what no setting can: diff drivers, and git's descent into
// a submodule, which has a config of its own.
func safeFlags(command string) []string {
	switch command {
	case "diff", "diff-files", "diff-index", "diff-tree", "log", "show":
		return []string{"--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	case "status":
		return []string{"--ignore-submodules=dirty"}
	case "blame":
		return []string{"--no-textconv"}
	}
	return nil
}

// leavesWorkTreeAlone names the commands that never convert a file, and so can
// skip the look-up of filters.
func leavesWorkTreeAlone(command string) bool {
	switch command {
	case "config", "log", "ls-tree", "merge-base", "rev-list", "rev-parse", "symbolic-ref":
		return true
	}
	return false
}

// disabledFilters empties each configured filter. Git has no switch for all of
// them, so they are looked up on every call: the config may have changed.
func (r *Repo) disabledFilters(ctx context.Context) ([]setting, error) {
	output, err := r.run(ctx, nil, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !foundNothing(err) {
		return nil, err
	}
	var settings []setting
	for _, key := range fields(output) {
		settings = append(settings, setting{key, ""})
		if strings.Contains(key, "=") {
			if value, _ := r.run(ctx, settings, "config", "--get", key); strings.TrimSpace(string(value)) != "" {
				return nil, fmt.Errorf("the repository sets %s, which only git 2.31 or later can turn off; upgrade git, or remove the setting", key)
			}
		}
	}
	return settings, nil
}

// overrides passes the settings with -c, which every git knows. That cannot spell a
// filter with "=" in its name, so such a one goes in variables, which need git 2.31.
func overrides(extra []setting) (options, environment []string) {
	for _, variable := range os.Environ() {
		if inherited(variable) {
			environment = append(environment, variable)
		}
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, s := range append(fixedSettings(), extra...) {
		if !strings.Contains(s.key, "=") {
			options = append(options, "-c", s.key+"="+s.value)
			continue
		}
		environment = append(environment,
			fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key),
			fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	return options, append(environment,
		"GIT_CONFIG_COUNT="+strconv.Itoa(count),
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=none", // for versions of git that lack the switch above
		"GIT_TERMINAL_PROMPT=0",
		"LC_ALL=C")
}

// inherited drops variables such as GIT_DIR, which a hook that started pith
// would have set, and keeps those that locate git and the user's own settings.
func inherited(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	if name == "GIT_CONFIG_PARAMETERS" {
		return false
	}
	return !strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "GIT_CONFIG_") || name == "GIT_EXEC_PATH"
}

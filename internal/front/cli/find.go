package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pith/internal/base/embed"
	"pith/internal/client/models"
	"pith/internal/engine"
	"pith/internal/find/folders"
	"pith/internal/front/finder"
	"pith/internal/tool"
)

func (a *app) findCommand() *cobra.Command {
	var list bool
	command := &cobra.Command{
		Use:   "find [QUERY...]",
		Short: "Choose a folder of any root, by name or by what it is about, and print its path.",
		Long: "Type to narrow the list, move with the arrow keys, and choose with Enter. Without a terminal, the best match for QUERY is printed. " +
			"A root may be a folder of many projects. See `pith shell-init` for pf, which changes to the chosen folder.",
		Example: examples("pith find", "pith find --root ~/code --list payment retries"),
		Args:    cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, query []string) error {
			return a.find(command.Context(), strings.Join(query, " "), list || a.json)
		},
	}
	command.Flags().BoolVar(&list, "list", false, "print every match, best first, instead of asking")
	a.addBuildsFlag(command)
	return command
}

func (a *app) addBuildsFlag(command *cobra.Command) {
	command.Flags().BoolVar(&a.options.IncludeBuilds, "include-builds", false, "also look in target, dist, node_modules and the like")
}

func (a *app) find(ctx context.Context, query string, list bool) error {
	roots, err := a.folderRoots()
	if err != nil {
		return err
	}
	options := finder.Options{Roots: roots, IncludeBuilds: a.options.IncludeBuilds, Query: query}
	if model, err := models.ForPaths(); err == nil {
		options.Phrases = new(embed.Phrases).Use(model)
	} else if !errors.Is(err, models.ErrNone) {
		warn([]string{"not comparing by meaning: " + err.Error()})
	}
	if list || !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
		return a.printFolders(ctx, options, list)
	}
	chosen, err := finder.Run(ctx, options)
	if errors.Is(err, finder.ErrCancelled) {
		return exitCode(exitInterrupted)
	}
	if err == nil {
		_, err = fmt.Println(chosen)
	}
	return err
}

// folderRoots are the roots as absolute paths. Nothing is indexed for finding
// a folder, so the home folder will do.
func (a *app) folderRoots() (roots []string, err error) {
	err = a.withCaller(func(caller *tool.Caller) error {
		for _, given := range caller.Roots() {
			root, err := filepath.Abs(given)
			if info, missing := os.Stat(root); err != nil || missing != nil || !info.IsDir() {
				return fmt.Errorf("the root %s is not a folder", given)
			}
			roots = append(roots, root)
		}
		return nil
	})
	return roots, err
}

func (a *app) printFolders(ctx context.Context, options finder.Options, all bool) error {
	if !all && strings.TrimSpace(options.Query) == "" {
		return engine.Usagef("the finder needs a terminal; without one, give a query or --list")
	}
	listing, err := folders.Walk(ctx, options.Roots, options.IncludeBuilds)
	if err != nil {
		return err
	}
	if listing.Truncated {
		warn([]string{fmt.Sprintf("only the %d shallowest folders were searched; name a narrower --root", folders.MaxFolders)})
	}
	matches, err := listing.Rank(ctx, options.Query, options.Phrases)
	if err != nil {
		warn([]string{"not compared by meaning: " + err.Error()})
	}
	if !all {
		if len(matches) == 0 {
			return fmt.Errorf("no folder matches %q", options.Query)
		}
		matches = matches[:1]
	}
	paths := make([]string, len(matches))
	for i, match := range matches {
		paths[i] = match.Path
	}
	return a.print(map[string][]string{"folders": paths}, strings.Join(paths, "\n"))
}

func (a *app) shellInitCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "shell-init " + strings.Join(finder.Shells, "|"),
		Short: "Print the shell function pf, which changes to a folder chosen with `pith find`.",
		Long:  "Any --root and --include-builds given here hold for every use of pf. No file is changed: add the line to your shell's start-up file yourself.",
		Example: examples(
			`eval "$(pith shell-init bash --root ~/code)"`,
			"pith shell-init fish | source",
		),
		ValidArgs: finder.Shells,
		RunE: func(_ *cobra.Command, shells []string) error {
			if len(shells) != 1 || !slices.Contains(finder.Shells, strings.ToLower(shells[0])) {
				return engine.Usagef("name one shell: %s", strings.Join(finder.Shells, ", "))
			}
			flags, err := a.finderFlags()
			if err != nil {
				return err
			}
			script := finder.ShellInit(strings.ToLower(shells[0]), flags)
			return a.print(map[string]string{"script": script}, script)
		},
	}
	a.addBuildsFlag(command)
	return command
}

// finderFlags repeats this command's flags so that they hold in any folder.
func (a *app) finderFlags() (flags []string, err error) {
	if a.options.IncludeBuilds {
		flags = append(flags, "--include-builds")
	}
	if len(a.options.Roots) == 0 {
		return flags, nil
	}
	roots, err := a.folderRoots()
	for _, root := range roots {
		flags = append(flags, "--root="+root)
	}
	return flags, err
}

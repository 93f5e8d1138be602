package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pith/internal/base/text"
	"pith/internal/engine"
)

// version is set when a release is linked.
var version string

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, found := debug.ReadBuildInfo(); found && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}

const (
	toolsGroup    = "tools"
	commandsGroup = "commands"
)

func (a *app) rootCommand(args []string) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "pith COMMAND",
		Short: "pith finds, reads and changes code for coding agents, in few tokens.",
		Example: examples(
			"pith setup",
			`pith search "where are retries limited"`,
			"pith read shop/cart.py --symbols Cart.total",
		),
		Version:           currentVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.checkOptions,
		// A mistyped command is named before its flags are.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: slices.ContainsFunc(args, isWord)},
	}
	root.SetArgs(args)
	root.SetVersionTemplate("pith {{.Version}}\n")
	root.SetFlagErrorFunc(suggestFlag)
	root.SetHelpFunc(a.printHelp)
	a.addGlobalFlags(root)
	root.Flags().BoolP("version", "v", false, "print pith's version")

	root.AddGroup(&cobra.Group{ID: toolsGroup, Title: "Tools"}, &cobra.Group{ID: commandsGroup, Title: "Commands"})
	for _, declared := range a.registry.Tools {
		root.AddCommand(a.toolCommand(declared, root.PersistentFlags()))
	}
	for _, command := range a.commands() {
		if i := slices.IndexFunc(root.Commands(), func(c *cobra.Command) bool { return c.Name() == command.Name() }); i >= 0 {
			root.Commands()[i].AddCommand(command.Commands()...)
			continue
		}
		command.GroupID = commandsGroup
		root.AddCommand(command)
	}
	root.SetCompletionCommandGroupID(commandsGroup)
	root.InitDefaultCompletionCmd()
	completion := root.Commands()[len(root.Commands())-1]
	completion.Short, completion.Long = "Print a script that completes pith's commands in bash, zsh, fish or PowerShell.", ""
	completion.Example = examples("source <(pith completion bash)", "pith completion fish > ~/.config/fish/completions/pith.fish")
	root.SetHelpCommand(helpCommand())
	finish(root)
	return root
}

func isWord(arg string) bool { return !strings.HasPrefix(arg, "-") }

func (a *app) addGlobalFlags(root *cobra.Command) {
	var profiles []string
	for _, profile := range a.registry.Profiles {
		profiles = append(profiles, profile.Name)
	}
	flags := root.PersistentFlags()
	flags.StringArrayVar(&a.options.Roots, "root", nil, "the project's `DIR`, if not the one around the working folder; may be repeated")
	flags.BoolVar(&a.json, "json", false, "print the whole result as JSON, with no token budget")
	flags.StringVar(&a.options.Profile, "profile", "", "the `NAME` of the set of tools to list: "+strings.Join(profiles, ", "))
	flags.BoolVar(&a.options.ReadOnly, "read-only", false, "refuse calls that write, or run a program")
	flags.StringSliceVar(&a.options.Disabled, "disable", nil, "refuse a `TOOL`, or all that writes, runs or uses the network; may be repeated")
	flags.StringVar(&a.client.Agent, "agent", os.Getenv("PITH_AGENT_ID"), "the `ID` of the agent whose sessions and overlays to use; else PITH_AGENT_ID, else the MCP client's name")
	flags.StringVar(&a.color, "color", "auto", "`WHEN` to use colour: "+strings.Join(colorChoices, ", "))
	_ = root.MarkPersistentFlagDirname("root")
	completeFlag(root, "profile", profiles)
	completeFlag(root, "color", colorChoices)
	completeFlag(root, "disable", append(a.toolNames(), "writes", "runs", "network"))
}

func (a *app) checkOptions(*cobra.Command, []string) error {
	if !slices.Contains(colorChoices, a.color) {
		return fmt.Errorf("--color is one of %s, not %q", strings.Join(colorChoices, ", "), a.color)
	}
	a.parsed = true
	return nil
}

func completeFlag(command *cobra.Command, name string, choices []string) {
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// finish gives a command and all below it the habits that they share.
func finish(command *cobra.Command) {
	command.Flags().SortFlags = false
	if command.GroupID != toolsGroup {
		command.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName { return pflag.NormalizedName(kebab(name)) })
	}
	if !command.Runnable() || command.HasSubCommands() && command.Name() == "completion" {
		command.Args = refuseUnknownCommand
		command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	}
	for _, child := range command.Commands() {
		finish(child)
	}
}

func kebab(name string) string { return strings.ReplaceAll(name, "_", "-") }

func refuseUnknownCommand(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, child := range command.Commands() {
		if !child.Hidden {
			names = append(names, child.Name())
		}
	}
	return engine.Usagef("unknown command %q%s", args[0], didYouMean(kebab(args[0]), names, ""))
}

func suggestFlag(command *cobra.Command, err error) error {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if !isUnknown {
		return err
	}
	if unknown.GetSpecifiedShortnames() != "" {
		return fmt.Errorf("unknown flag -%s; put -- before an argument that starts with a dash", unknown.GetSpecifiedShortnames())
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return fmt.Errorf("unknown flag --%s%s", unknown.GetSpecifiedName(), didYouMean(kebab(unknown.GetSpecifiedName()), names, "--"))
}

func didYouMean(wrong string, names []string, prefix string) string {
	if nearest := text.Nearest(wrong, names, 1); len(nearest) > 0 {
		return "; did you mean " + prefix + nearest[0] + "?"
	}
	return ""
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print pith's version.", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.print(struct {
				Version string `json:"version"`
			}{currentVersion()}, "pith "+currentVersion())
		},
	}
}

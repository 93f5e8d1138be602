package cli

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/syntax"

	"pith/internal/engine"
	"pith/internal/tool"
)

// An argumentFlag keeps a tool's argument as it was typed. The tool reads it as
// it would an agent's.
type argumentFlag struct {
	param  tool.Param
	values []string
}

func (f *argumentFlag) String() string { return "" }

func (f *argumentFlag) Type() string {
	names := map[string]string{"boolean": "bool", "integer": "N", "number": "N", "object": "JSON", "array": "LIST"}
	if f.param.Items != nil {
		return "JSON"
	}
	return cmp.Or(names[f.param.Type], "TEXT")
}

func (f *argumentFlag) Set(value string) error {
	// Completion parses the flags twice.
	if f.param.Type != "array" && len(f.values) > 0 && f.values[0] != value {
		return errors.New("it was given already")
	}
	f.values = append(f.values, value)
	return nil
}

func (a *app) toolCommand(declared *tool.Tool, global *pflag.FlagSet) *cobra.Command {
	command := &cobra.Command{
		Use: usageOf(declared), Short: declared.Summary, Long: declared.Doc, Example: examples(declared.Examples...),
		Aliases: append([]string{declared.Name}, declared.Aliases...), GroupID: toolsGroup, Args: cobra.ArbitraryArgs,
	}
	for _, alias := range declared.Aliases {
		command.Aliases = append(command.Aliases, kebab(alias))
	}
	flags := addArgumentFlags(command, declared.Params(), global)
	flags = append(flags, a.addPassedFlags(command, declared, global)...)
	piped := command.Flags().String("stdin", "", "read the argument `NAME` from standard input")
	command.RunE = func(command *cobra.Command, words []string) error {
		if err := readPiped(command, *piped); err != nil {
			return err
		}
		if err := placeWords(flags, words); err != nil {
			return err
		}
		a.rebasePaths(declared, flags)
		if !isTerminal(os.Stdin) {
			a.client.Stdin = os.Stdin
		}
		return a.call(command.Context(), cmp.Or(command.CalledAs(), declared.Name), argumentsOf(flags))
	}
	if i := slices.IndexFunc(declared.Params(), func(p tool.Param) bool { return p.Positional }); i >= 0 {
		command.ValidArgs = declared.Params()[i].Enum
	}
	return command
}

// addPassedFlags lets a gateway take the flags of the tools that it passes calls
// to. Their own help describes them.
func (a *app) addPassedFlags(command *cobra.Command, gateway *tool.Tool, global *pflag.FlagSet) (flags []*argumentFlag) {
	for _, target := range a.registry.Tools {
		if !slices.Contains(gateway.PassesTo, target.Name) {
			continue
		}
		for _, param := range target.Params() {
			for _, name := range append([]string{param.Name}, param.Aliases...) {
				if command.Flags().Lookup(name) != nil || global.Lookup(kebab(name)) != nil || name == "stdin" || isShort(name) {
					continue
				}
				value := &argumentFlag{param: tool.Param{Name: name, Type: param.Type}}
				flag := command.Flags().VarPF(value, kebab(name), "", "")
				if flag.Hidden = true; param.Type == "boolean" {
					flag.NoOptDefVal = "true"
				}
				flags = append(flags, value)
			}
		}
	}
	return flags
}

func usageOf(declared *tool.Tool) string {
	usage := kebab(declared.Name)
	for _, param := range declared.Params() {
		if !param.Positional {
			continue
		}
		word := strings.ToUpper(param.Name)
		if param.Type == "array" {
			word += "..."
		}
		if !param.Required {
			word = "[" + word + "]"
		}
		usage += " " + word
	}
	return usage
}

func addArgumentFlags(command *cobra.Command, params []tool.Param, global *pflag.FlagSet) (flags []*argumentFlag) {
	aliases := map[string]string{}
	for _, param := range params {
		for _, alias := range param.Aliases {
			if global.Lookup(kebab(alias)) == nil && !isShort(alias) {
				aliases[kebab(alias)] = kebab(param.Name)
			}
		}
		if param.Name == "file_path" {
			aliases["path"] = "file-path"
		}
	}
	for _, param := range params {
		delete(aliases, kebab(param.Name))
	}
	command.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(aliases[kebab(name)], kebab(name)))
	})
	for _, param := range params {
		value := &argumentFlag{param: param}
		short := ""
		if at := slices.IndexFunc(param.Aliases, isShort); at >= 0 {
			short = param.Aliases[at][1:]
		}
		flag := command.Flags().VarPF(value, kebab(param.Name), short, explain(param))
		if param.Type == "boolean" {
			flag.NoOptDefVal = "true"
		}
		if len(param.Enum) > 0 {
			completeFlag(command, flag.Name, param.Enum)
		}
		flags = append(flags, value)
	}
	return flags
}

// isShort reports whether an alias is a flag of one letter, such as -i.
func isShort(alias string) bool { return strings.HasPrefix(alias, "-") }

// explain says all that is declared about an argument, in sentences.
func explain(param tool.Param) string {
	var sentences []string
	add := func(label, content string) {
		if content != "" {
			sentences = append(sentences, label+strings.TrimSuffix(content, ".")+".")
		}
	}
	add("", cmp.Or(param.Doc, param.Help))
	add("One of ", strings.Join(param.Enum, ", "))
	var fields []string
	for _, item := range param.Items {
		fields = append(fields, item.Name)
	}
	add("Each item has ", strings.Join(fields, ", "))
	add("Default: ", param.Default)
	return strings.Join(sentences, " ")
}

// proseParams take the rest of the command line, so that they need no quotes.
var proseParams = []string{"query", "command", "cmd", "text", "fact", "task", "prompt", "question"}

// placeWords gives the words of a command line to the positional arguments that
// no flag has set.
func placeWords(flags []*argumentFlag, words []string) error {
	if placeNamed(flags, words) {
		return nil
	}
	open := slices.DeleteFunc(slices.Clone(flags), func(f *argumentFlag) bool { return !f.param.Positional || len(f.values) > 0 })
	for i, flag := range open {
		switch {
		case len(words) == 0:
			return nil
		case flag.param.Type == "array":
			flag.values, words = words, nil
		case i == len(open)-1 && len(words) > 1 && slices.Contains(proseParams, flag.param.Name):
			flag.values, words = []string{joinWords(flag.param.Name, words)}, nil
		default:
			flag.values, words = words[:1], words[1:]
		}
	}
	if len(words) > 0 {
		return engine.Usagef("unexpected argument %q; quote a value that has spaces, or name it with its flag", words[0])
	}
	return nil
}

// placeNamed takes a call as replies print it, such as `filter saved=k3f9a2
// raw=true`, if every word names an argument. Prose is never taken so.
func placeNamed(flags []*argumentFlag, words []string) bool {
	named := map[*argumentFlag]string{}
	for _, word := range words {
		name, value, found := strings.Cut(word, "=")
		at := slices.IndexFunc(flags, func(f *argumentFlag) bool { return f.param.Name == name && len(f.values) == 0 })
		if !found || at < 0 {
			return false
		}
		named[flags[at]] = value
	}
	if slices.ContainsFunc(flags, func(f *argumentFlag) bool {
		return f.param.Positional && slices.Contains(proseParams, f.param.Name) && named[f] == ""
	}) {
		return false
	}
	for flag, value := range named {
		flag.values = []string{value}
	}
	return true
}

// joinWords puts back the quotes that the user's shell took off a command.
func joinWords(name string, words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil && (name == "command" || name == "cmd") {
			words[i] = quoted
		}
	}
	return strings.Join(words, " ")
}

func argumentsOf(flags []*argumentFlag) map[string]any {
	args := map[string]any{}
	for _, flag := range flags {
		switch {
		case len(flag.values) == 0:
		case flag.param.Type == "array":
			args[flag.param.Name] = flag.values
		default:
			args[flag.param.Name] = flag.values[0]
		}
	}
	return args
}

func readPiped(command *cobra.Command, name string) error {
	if name == "" {
		return nil
	}
	flag := command.Flags().Lookup(name)
	if flag == nil || flag.Changed {
		return engine.Usagef("--stdin needs the name of an argument that is not given otherwise, not %q", name)
	}
	content, err := readStdin()
	if err != nil {
		return err
	}
	return flag.Value.Set(string(content))
}

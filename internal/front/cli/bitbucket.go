package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"pith/internal/client/bitbucket"
	"pith/internal/engine"
	"pith/internal/tool"
)

// bitbucketCommand lends the bitbucket tool the commands that choose a server,
// which are therefore not for an agent.
func (a *app) bitbucketCommand() *cobra.Command {
	command := &cobra.Command{Use: "bitbucket"}
	command.AddCommand(
		a.loginCommand(),
		a.accountCommand("logout", "Forget an account and its token; by default the active one.", "logged out of ", bitbucket.Logout),
		a.accountCommand("use", "Make an account the active one, by its address or its user.", "using ", bitbucket.Use),
		a.setDefaultCommand(),
	)
	return command
}

func (a *app) loginCommand() *cobra.Command {
	var account bitbucket.Account
	command := &cobra.Command{
		Use:     "login",
		Short:   "Check an HTTP access token, and keep it in the system's keyring.",
		Long:    "The token is typed without echo, or piped in, or taken from " + bitbucket.TokenVariable + ".",
		Example: examples("pith bitbucket login --url https://git.example.com/bitbucket"),
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if err := a.allows("bitbucket login", engine.Writes|engine.Network); err != nil {
				return err
			}
			if account.URL == "" {
				return engine.Usagef("bitbucket login needs --url: the server's address, with any context path")
			}
			if account.CAFile != "" {
				if account.CAFile, err = filepath.Abs(account.CAFile); err != nil {
					return err
				}
			}
			if account, err = bitbucket.Login(command.Context(), account, readToken(command.Context())); err != nil {
				return err
			}
			kept := "the token is in the keyring"
			if !account.InKeyring {
				kept = "there is no keyring, so keep " + bitbucket.TokenVariable + " set"
			}
			return a.print(account, fmt.Sprintf("logged in as %s; %s", account, kept))
		},
	}
	command.Flags().StringVar(&account.URL, "url", "", "the server's `URL`, with any context path")
	command.Flags().StringVar(&account.CAFile, "ca-file", "", "a PEM `FILE` with a private CA's certificate")
	return command
}

// readToken gives nothing if it is interrupted, and leaves the terminal as it was.
func readToken(ctx context.Context) string {
	if token := bitbucket.EnvironmentToken(); token != "" {
		return token
	}
	input, typed := int(os.Stdin.Fd()), make(chan string, 1)
	if state, err := term.GetState(input); err != nil {
		go func() { line, _ := bufio.NewReader(os.Stdin).ReadString('\n'); typed <- line }()
	} else {
		defer func() { _ = term.Restore(input, state); fmt.Fprintln(os.Stderr) }()
		fmt.Fprint(os.Stderr, "HTTP access token: ")
		go func() { line, _ := term.ReadPassword(input); typed <- string(line) }()
	}
	select {
	case token := <-typed:
		return token
	case <-ctx.Done():
		return ""
	}
}

func (a *app) accountCommand(name, short, done string, change func(context.Context, string) (bitbucket.Account, error)) *cobra.Command {
	var address string
	command := &cobra.Command{
		Use:     name + " [ACCOUNT]",
		Short:   short,
		Example: examples("pith bitbucket " + name + " https://git.example.com/bitbucket"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, words []string) error {
			if err := a.allows("bitbucket "+name, engine.Writes); err != nil {
				return err
			}
			account, err := change(command.Context(), strings.Trim(strings.Join(append(words, address), "@"), "@"))
			if err != nil {
				return err
			}
			return a.print(account, done+account.String())
		},
	}
	command.Flags().StringVar(&address, "url", "", "the account's `URL`")
	return command
}

func (a *app) setDefaultCommand() *cobra.Command {
	var repository bitbucket.Repository
	command := &cobra.Command{
		Use:     "set-default",
		Short:   "Name the repository that this checkout's calls go to.",
		Example: examples("pith bitbucket set-default --project SHOP --repo cart"),
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := a.allows("bitbucket set-default", engine.Writes); err != nil {
				return err
			}
			if repository.Project == "" {
				return engine.Usagef("bitbucket set-default needs --project, and usually --repo")
			}
			return a.withCaller(func(caller *tool.Caller) error {
				if err := withCheckout(caller, func(checkout bitbucket.Checkout) error { return checkout.SetDefault(repository) }); err != nil {
					return err
				}
				return a.print(repository, "this checkout's default is "+repository.String())
			})
		},
	}
	command.Flags().StringVar(&repository.Project, "project", "", "the project's `KEY`")
	command.Flags().StringVar(&repository.Repo, "repo", "", "the repository's `SLUG`")
	return command
}

func withCheckout(caller *tool.Caller, use func(bitbucket.Checkout) error) error {
	project, err := caller.Project()
	if err != nil {
		return err
	}
	defer project.Close()
	return use(project.Checkout())
}

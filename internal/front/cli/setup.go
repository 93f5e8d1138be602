package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"pith/internal/base/budget"
	"pith/internal/base/trust"
	"pith/internal/client/models"
	"pith/internal/engine"
	"pith/internal/front/doctor"
	"pith/internal/front/hook"
	"pith/internal/front/setup"
	"pith/internal/tool"
)

type setupFlags struct{ user, hooks, filter, dryRun, remove bool }

func (a *app) setupCommand() *cobra.Command {
	var flags setupFlags
	command := &cobra.Command{
		Use:   "setup [CLIENT...]",
		Short: "Connect your coding agents to pith.",
		Long: "Adds the server to each client's settings, a few marked lines to its instructions, and a skill. Every other byte stays. " +
			"CLIENT is " + strings.Join(setup.ClientNames(), ", ") + "; with none, it is each that is found.\n\n" +
			"--profile, --read-only, --disable and --agent are passed on to the server.",
		Example: examples(
			"pith setup",
			"pith setup claude --hooks --filter",
			"pith setup zed --user --profile small --dry-run",
			"pith setup --remove",
		),
		ValidArgs: setup.ClientNames(),
		RunE: func(command *cobra.Command, names []string) error {
			request, err := a.setupRequest(command, flags, names)
			if err != nil {
				return err
			}
			return a.runSetup(command.Context(), request, flags)
		},
	}
	command.Flags().BoolVar(&flags.user, "user", false, "change your own settings, for every project, and not this project's")
	command.Flags().BoolVar(&flags.hooks, "hooks", false, "also keep notes across compaction, brief child agents, point to the code for a pasted issue, and check the client's edits")
	command.Flags().BoolVar(&flags.filter, "filter", false, "also shorten the output of the client's noisy commands, after they have run")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show the changes as a diff, and make none")
	command.Flags().BoolVar(&flags.remove, "remove", false, "take out all that set-up added; with --hooks or --filter, only that")
	return command
}

func namedClients(names []string) (clients []setup.Client, err error) {
	for _, name := range names {
		client, err := setup.Named(name)
		if err != nil {
			return nil, engine.Usagef("%v", err)
		}
		clients = append(clients, client)
	}
	return clients, nil
}

func (a *app) setupRequest(command *cobra.Command, flags setupFlags, names []string) (request setup.Request, err error) {
	if request.Clients, err = namedClients(names); err != nil {
		return request, err
	}
	if request.Root, err = a.setupRoot(flags.user); err != nil {
		return request, err
	}
	if len(names) == 0 && flags.remove {
		request.Clients = setup.Clients()
	} else if len(names) == 0 {
		if request.Clients = request.Detect(); len(request.Clients) == 0 {
			return request, fmt.Errorf("found no client; name yours: pith setup %s", strings.Join(setup.ClientNames(), "|"))
		}
	}
	if flags.hooks {
		request.Hooks = append(request.Hooks, hook.Session)
	}
	if flags.filter {
		request.Hooks = append(request.Hooks, hook.Filter)
	}
	if command.Flags().Changed("agent") {
		request.Agent = a.client.Agent
	}
	request.Options = a.serverOptions(request.Agent)
	request.Program, err = request.Target.Program()
	return request, err
}

// setupRoot is empty for the user's own settings. It also checks the options
// that the server will be given.
func (a *app) setupRoot(forUser bool) (string, error) {
	if !forUser {
		root, err := a.mainRoot()
		if _, isUsage := errors.AsType[*engine.UsageError](err); err != nil && !isUsage {
			err = fmt.Errorf("%w; for all your projects, use --user", err)
		}
		return root, err
	}
	if _, err := os.UserHomeDir(); err != nil {
		return "", err
	}
	_, err := tool.NewHost(a.registry, a.options)
	return "", err
}

func (a *app) serverOptions(agent string) (options [][]string) {
	if a.options.Profile != "" {
		options = append(options, []string{"--profile", a.options.Profile})
	}
	if a.options.ReadOnly {
		options = append(options, []string{"--read-only"})
	}
	for _, name := range a.options.Disabled {
		options = append(options, []string{"--disable", name})
	}
	if agent != "" {
		options = append(options, []string{"--agent", agent})
	}
	return options
}

func (a *app) runSetup(ctx context.Context, request setup.Request, flags setupFlags) error {
	planner := setup.Add
	if flags.remove {
		planner = setup.Remove
	}
	plan := planner(request)
	var report strings.Builder
	if flags.dryRun {
		plan.Diff(&report)
	} else {
		plan.Apply()
		plan.Report(&report)
	}
	added := !flags.dryRun && !flags.remove && plan.Err() == nil
	if added {
		report.WriteString("Start the client anew to load pith. `pith doctor` checks the set-up.\n")
	}
	if err := a.print(plan.Outcomes(), report.String()); err != nil {
		return err
	}
	if added && !a.json {
		// One reader, so that an answer typed ahead is not lost.
		answers := bufio.NewReader(os.Stdin)
		a.offerTrust(request.Root, answers)
		a.offerModel(ctx, answers)
	}
	return plan.Err()
}

// canAsk says that a person is there to answer.
func canAsk() bool { return isTerminal(os.Stdin) && isTerminal(os.Stdout) }

func confirms(answers *bufio.Reader, question string) bool {
	fmt.Printf("\n%s [y/N] ", question)
	answer, _ := answers.ReadString('\n')
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
}

// offerTrust grants nothing unless a person says yes.
func (a *app) offerTrust(root string, answers *bufio.Reader) {
	const why = "Type checkers, tests and language servers can run this project's code, so pith starts them only in a project that you trust."
	switch {
	case root == "" || a.options.ReadOnly || trust.Has(root):
	case !canAsk():
		fmt.Println(why + " To allow that: pith trust")
	case !confirms(answers, why+" Trust "+root+"?"):
		fmt.Println("Later, then: pith trust")
	default:
		if err := trust.Grant(root); err != nil {
			warn([]string{err.Error(), "to try again: pith trust"})
		}
	}
}

// offerModel asks only where a person can answer. Set-up has succeeded either way.
func (a *app) offerModel(ctx context.Context, answers *bufio.Reader) {
	if _, err := models.For(models.Code); !canAsk() || !errors.Is(err, models.ErrNone) {
		return
	}
	name := models.Code.Default()
	if !confirms(answers, "Search by meaning needs an embedding model. Download "+name+" now?") {
		fmt.Println("Later, then: pith model pull")
		return
	}
	ctx, hideProgress := a.showProgress(ctx, 0)
	pulled, err := models.Pull(ctx, name)
	if hideProgress(); err != nil {
		warn([]string{err.Error(), "all else works without the model; to try again: pith model pull"})
		return
	}
	const roomy = 1000
	fmt.Print(budget.Fit(roomy, pulled.Render))
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "doctor [CLIENT...]",
		Short:     "Start the server as each client would, call it, and say what to fix.",
		Example:   examples("pith doctor", "pith doctor codex"),
		ValidArgs: setup.ClientNames(),
		RunE: func(command *cobra.Command, names []string) error {
			clients, err := namedClients(names)
			if err != nil {
				return err
			}
			root, err := a.mainRoot()
			if err != nil {
				return err
			}
			report := doctor.Examine(command.Context(), root, clients)
			if err := a.print(report, report.String()); err != nil || report.Healthy() {
				return err
			}
			return exitCode(exitFailure)
		},
	}
}

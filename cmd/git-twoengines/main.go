// Command git-twoengines is the git subcommand `git twoengines`: a commit may
// merge only after its tests passed and an engine that did not write it
// accepted it. This package only parses and prints.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/verdict/hint"
)

type cli struct {
	Init   initCmd   `cmd:"" group:"everyday" help:"Make evidence follow plain git push and git fetch in this clone."`
	Run    runCmd    `cmd:"" group:"everyday" help:"Do whatever the commit still lacks: checks, tests, review."`
	Fix    fixCmd    `cmd:"" group:"everyday" help:"Run, and have the builder mend what is refused, until it is accepted."`
	Land   landCmd   `cmd:"" group:"everyday" help:"Rebase branches onto the newest target, gate them together, and push."`
	Status statusCmd `cmd:"" group:"everyday" help:"Say where this branch stands and what to run next."`

	Test   testCmd   `cmd:"" group:"steps" aliases:"gate" help:"Run the tests on the commit and record the result."`
	Review reviewCmd `cmd:"" group:"steps" help:"Have the other engine review the commit and record its verdict."`
	Check  checkCmd  `cmd:"" group:"steps" aliases:"merge-check" help:"Say whether the commit may merge, and what is missing."`
	Merge  mergeCmd  `cmd:"" group:"steps" help:"Check, then fast-forward to exactly the checked commit."`
	Reply  replyCmd  `cmd:"" group:"steps" help:"Say why a finding is wrong; the engine that raised it then decides."`
	Waive  waiveCmd  `cmd:"" group:"steps" help:"Record a person's decision to go on despite a finding."`

	Log    logCmd    `cmd:"" group:"evidence" help:"List commits, a line each, with their evidence."`
	Audit  auditCmd  `cmd:"" group:"evidence" help:"Say whether a landing covers every commit of a range."`
	Report reportCmd `cmd:"" group:"evidence" help:"Write a range's evidence as HTML, Markdown or SARIF."`
	Stats  statsCmd  `cmd:"" group:"evidence" help:"Add up what the gate caught, and what it cost."`
	Show   showCmd   `cmd:"" group:"evidence" help:"Show a commit's evidence, findings and full report."`

	Uninit  uninitCmd  `cmd:"" group:"team" help:"Undo init. Evidence is kept."`
	Sync    syncCmd    `cmd:"" group:"team" help:"Exchange evidence with a remote."`
	Doctor  doctorCmd  `cmd:"" group:"team" help:"Look for what would keep runs, reviews or sharing from working."`
	Repair  repairCmd  `cmd:"" group:"team" help:"Make evidence readable again after damage to the repository."`
	GitHook gitHookCmd `cmd:"" group:"team" hidden:"" help:"What the git hooks that init installs run."`
	Import  importCmd  `cmd:"" group:"team" help:"Take in the evidence on a pull request from a fork."`
	PR      prCmd      `cmd:"" name:"pr" group:"team" help:"Open or update a GitHub pull request with the evidence, and merge it if asked."`

	Session  sessionCmd  `cmd:"" group:"agents" help:"List challenger sessions, or show one's timeline."`
	Memory   memoryCmd   `cmd:"" group:"agents" help:"Choose what later sessions are told to remember."`
	Wait     waitCmd     `cmd:"" group:"agents" help:"Wait for a background run, and answer as run would have."`
	Cancel   cancelCmd   `cmd:"" group:"agents" help:"Stop a background run."`
	Hook     hookCmd     `cmd:"" group:"agents" help:"Answer an agent's hook event; the plugin calls this."`
	ServeRun serveRunCmd `cmd:"" group:"agents" hidden:""`

	Demo       demoCmd       `cmd:"" group:"about" help:"Watch one change go from a bug to a merge, in a throwaway repository."`
	Help       helpCmd       `cmd:"" group:"about" help:"Show help for a command."`
	Version    versionCmd    `cmd:"" group:"about" help:"Print the commit this program was built from."`
	Completion completionCmd `cmd:"" group:"about" help:"Print a shell's completion script."`
	Complete   completeCmd   `cmd:"" hidden:""`
}

// exitStatus ends a command that has already said why.
type exitStatus int

const (
	exitNo          exitStatus = 1
	exitMustChange  exitStatus = 2
	exitInterrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	// Go exits 2 after a panic, which scripts would read as CHANGES REQUIRED.
	debug.SetTraceback("crash")
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ui := console.Standard()
	ui.Out.ToAgent, ui.Err.ToAgent = engine.InAgentShell(), engine.InAgentShell()
	err := dispatch(ctx, ui, args)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		ui.Notef("interrupted")
		return int(exitInterrupted)
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if git.IsNoRepository(err) {
		err = hint.Errorf("this is not a git repository").
			Next("Change to one, or try it in a throwaway one: git twoengines demo")
	}
	report.Error(ui.Err, err)
	if errors.Is(err, pipeline.ErrFixed) {
		return int(exitMustChange)
	}
	return int(exitNo)
}

func dispatch(ctx context.Context, ui *console.Console, args []string) error {
	if len(args) == 0 {
		return bare(ctx, ui)
	}
	parser, err := newParser(ctx, ui, grammarFor(args[0]))
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if misuse, ok := errors.AsType[*kong.ParseError](err); ok {
		return usageError(err, misuse.Context)
	} else if err != nil {
		return err
	}
	return runCommand(command, ui)
}

// grammarFor returns cli cut down to the named command. Building kong's model
// of them all would cost every run more than a git status does.
func grammarFor(name string) any {
	for field := range reflect.TypeFor[cli]().Fields() {
		if strings.ToLower(field.Name) == name && name != "help" && name != "complete" { // those two describe the others
			return reflect.New(reflect.StructOf([]reflect.StructField{field})).Interface()
		}
	}
	return &cli{}
}

func newParser(ctx context.Context, ui *console.Console, grammar any) (*kong.Kong, error) {
	return kong.New(grammar,
		kong.Name("git twoengines"),
		kong.Description("Merge only what passed its tests and was accepted by an engine that did not write it."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, FlagsLast: true}),
		kong.Help(pagedHelp(ctx, ui)),
		kong.ExplicitGroups([]kong.Group{
			{Key: "everyday", Title: "Everyday commands"},
			{Key: "steps", Title: "Single steps"},
			{Key: "evidence", Title: "Evidence"},
			{Key: "team", Title: "Sharing and upkeep"},
			{Key: "agents", Title: "Agent sessions"},
			{Key: "about", Title: "About"},
		}),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(ui),
	)
}

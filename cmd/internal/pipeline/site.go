package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/job"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

const (
	defaultJobTimeout = time.Hour
	baseVariable      = "TWOENGINES_BASE"
)

// site is a folder where commands run. Several may run in it at once.
type site struct {
	gate *gate.Gate
	dir  string
	env  []string
	base string // empty for the empty tree
	// scriptsReadBase means that a committed file reads the base, and that it is not the usual one.
	scriptsReadBase bool
}

func newSite(ctx context.Context, g *gate.Gate, c *verdict.Case, dir string) (site, error) {
	s := site{gate: g, dir: dir, base: changeBase(g, c)}
	var err error
	if c.Into != "" || c.Base != "" || c.Landed() {
		s.scriptsReadBase, err = g.Repo().CodeMentions(ctx, c.Commit, baseVariable)
	}
	return s, err
}

// changeBase is the merge base. For a commit that has landed it is the first parent.
func changeBase(g *gate.Gate, c *verdict.Case) string {
	if !c.Landed() {
		return c.MergeBase()
	}
	if len(c.Head.Parents) == 0 || !g.History().IsAncestor(c.Head.Parents[0], c.Commit) {
		return ""
	}
	return c.Head.Parents[0]
}

func changedPaths(g *gate.Gate, c *verdict.Case) []string {
	return g.History().Changed(changeBase(g, c), c.Commit)
}

// starter runs a command, as job.Run does.
type starter func(context.Context, job.Spec) (job.Outcome, error)

// runUnread starts a command whose output only goes to its log.
func runUnread(ctx context.Context, spec job.Spec) (job.Outcome, error) {
	spec.Judge = io.Discard
	return job.Run(ctx, spec)
}

// execute runs the command of a test or check record and fills in how it went.
func (s site) execute(
	ctx context.Context, r record.Record, command string, timeout policy.Duration, start starter,
) (Job, error) {
	g := s.gate
	log, err := state.CreateDated(g.Repo().CommonDir, "logs", fmt.Sprintf("%s-%s-*.log", record.Short(g.Commit()), r.Kind))
	if err != nil {
		return Job{}, err
	}
	defer log.Close()
	run := *r.Run
	step := g.Console().Start(cmp.Or(run.Name, string(r.Kind)), "running "+run.Command)
	defer step.Done()
	limit := cmp.Or(time.Duration(timeout), defaultJobTimeout)
	env := append([]string{baseVariable + "=" + cmp.Or(s.base, g.Repo().EmptyTree())}, s.env...)
	outcome, err := start(ctx, job.Spec{
		Command: command, Dir: s.dir, Env: env, Timeout: limit, Log: log, Progress: step.Update,
	})
	if err != nil {
		return Job{}, fmt.Errorf("run %s: %w", command, err)
	}
	run.Exit, run.Took = outcome.Exit, outcome.Took
	if outcome.TimedOut {
		run.Why = fmt.Sprintf("timed out after %s; the policy's timeout setting allows more", limit)
	}
	r.Run, r.Result = &run, record.Pass
	if outcome.Exit != 0 {
		r.Result = record.Fail
	}
	// A run that chose its work by the base says nothing about a range that starts earlier.
	if s.scriptsReadBase || strings.Contains(command, baseVariable) {
		r.Base = s.base
	}
	return Job{Record: r, Log: log.Name(), Tail: outcome.Tail}, nil
}

// runHelper runs a setup or fix command, which is no evidence and must succeed.
func (s site) runHelper(ctx context.Context, name, command string, timeout policy.Duration) error {
	helper := record.Record{Kind: record.KindCheck, Run: &record.Run{Name: name, Command: command}}
	result, err := s.execute(ctx, helper, command, timeout, runUnread)
	if err == nil && !result.Passed() {
		why := cmp.Or(result.Run.Why, fmt.Sprintf("exit %d", result.Run.Exit))
		err = commandError{hint.Errorf("%s failed (%s): %s", name, why, command).Next("%s\nfull log: %s", result.Tail, result.Log)}
	}
	return err
}

// runSetup runs a setup command once in a private checkout.
func (s site) runSetup(ctx context.Context, w *workspace.Workspace, rules policy.Test) error {
	if !w.Private {
		return nil
	}
	w.Deps.Restore()
	if rules.Setup == "" || slices.Contains(w.Prepared, rules.Setup) {
		return nil
	}
	w.Prepared = append(w.Prepared, rules.Setup)
	return w.Deps.Install(rules.Setup, func(command string) error {
		return s.runHelper(ctx, "test.setup", command, rules.Timeout)
	})
}

// SetUp runs the setup commands of the suites that the commit needs, in a checkout of it.
func SetUp(ctx context.Context, g *gate.Gate, c *verdict.Case, dir string) error {
	s := site{gate: g, dir: dir, base: changeBase(g, c)}
	done := map[string]bool{"": true}
	for _, suite := range neededSuites(c) {
		if done[suite.Setup] {
			continue
		}
		done[suite.Setup] = true
		if err := s.runHelper(ctx, "test.setup", suite.Setup, suite.Timeout); err != nil {
			return err
		}
	}
	return nil
}

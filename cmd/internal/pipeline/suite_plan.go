package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/runner/testcount"
	"example.com/git-twoengines/runner/testenv"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// TestOptions override the policy. They are text because even a bad number is
// refused only after the earlier pass is withdrawn.
type TestOptions struct {
	Command, CountRE, MinTests string
}

// suitePlan is the run of one suite.
type suitePlan struct {
	suite     policy.Suite
	record    record.Record // its command starts with the selection
	command   string
	selection []string // NAME=value for each variable that chooses tests
	options   TestOptions
	counting  testcount.Settings
	err       error // a setting that cannot be used
}

func (p suitePlan) job() verdict.Job { return verdict.SuiteJob(p.suite.Name) }

// draftSuites works out what each suite would run. It changes nothing.
func draftSuites(g *gate.Gate, suites []policy.Suite, opts TestOptions) []suitePlan {
	selection := testenv.Selection(proc.Environ())
	plans := make([]suitePlan, len(suites))
	for i, suite := range suites {
		plans[i] = suitePlan{suite: suite, selection: selection}
		if suite.Name == "" || len(suites) == 1 {
			plans[i].options = opts
		}
		plans[i].err = plans[i].resolve(g)
	}
	if len(suites) > 1 && suites[0].Name != "" && opts != (TestOptions{}) {
		plans[0].err = hint.Errorf("--command, --count-re and --min-tests (or their GATE_ variables) "+
			"are for one suite, and several are needed").
			Next("Leave them out, or name the suite: git twoengines test --suite %s", display.ShellWord(suites[0].Name))
	}
	return plans
}

// resolve joins the options, the policy and the user's settings.
func (p *suitePlan) resolve(g *gate.Gate) error {
	rules, opts := p.suite.Test, &p.options
	if rules.Command == "" { // personal settings would only make a pass that does not count
		opts.Command = settings.Get(g.Repo().Config, opts.Command, "command")
		opts.CountRE = settings.Get(g.Repo().Config, cmp.Or(opts.CountRE, rules.CountRE), "count-re")
		opts.MinTests = settings.Get(g.Repo().Config, opts.MinTests, "min-tests")
	}
	p.command = strings.TrimSpace(cmp.Or(opts.Command, rules.Command))
	run := &record.Run{
		Name: p.suite.Name, Command: withSelection(p.command, p.selection), CountRE: cmp.Or(opts.CountRE, rules.CountRE),
		MinTests: rules.Minimum(), Isolated: rules.Isolate || !g.InPlace(),
	}
	if run.Isolated {
		run.Setup = rules.Setup
	}
	if p.command != strings.TrimSpace(rules.Command) {
		gate.ProtectCommand(g, run)
	}
	p.record = record.Record{Kind: record.KindTest, Run: run}
	if p.command == "" {
		return hint.Errorf("no test command is set").
			Next("Pass --command 'make test' (or GATE_CMD), or commit it as test.command in %s, "+
				"which git twoengines init starts for you", policy.FileName)
	}
	if opts.MinTests != "" {
		var err error
		if run.MinTests, err = strconv.Atoi(strings.TrimSpace(opts.MinTests)); err != nil {
			return fmt.Errorf("--min-tests (GATE_MIN_TESTS) is %q; "+
				"give a whole number, or 0 to switch the count check off", opts.MinTests)
		}
	}
	p.counting = testcount.Settings{CountRE: run.CountRE, MinTests: run.MinTests, Results: rules.Results, Cache: rules.Cache}
	return p.counting.Validate()
}

// withSelection writes a command as it would be typed with the variables that choose its tests.
func withSelection(command string, selection []string) string {
	var words []string
	for _, variable := range selection {
		name, value, _ := strings.Cut(variable, "=")
		words = append(words, name+"="+display.ShellWord(value))
	}
	return strings.Join(append(words, command), " ")
}

// departure says why a pass would not count, or "".
func (p suitePlan) departure() string { return p.suite.Departure(*p.record.Run) }

// done reports whether a pass stands already that answers for the plan.
func (p suitePlan) done(c *verdict.Case) bool {
	pass, problem := c.Runs().Passed(p.job())
	switch {
	case pass != nil && (p.command == "" || p.options == TestOptions{}):
		return true
	case p.err != nil || pass == nil && (p.departure() == "" || problem.Code.NeedsChange()):
		return false
	}
	wanted := p.record.Run
	return slices.ContainsFunc(c.Runs().Passes(p.job()), func(r record.Record) bool {
		return r.Run.CommandID() == wanted.CommandID() &&
			(p.options.CountRE == "" || r.Run.CountREID() == wanted.CountREID()) &&
			(p.options.MinTests == "" || max(r.Run.MinTests, r.Run.Tests) >= wanted.MinTests)
	})
}

// withdrawPasses takes back the user's own passes of the suites.
func withdrawPasses(ctx context.Context, g *gate.Gate, plans []suitePlan) error {
	for _, plan := range plans {
		withdrawal := record.Record{Kind: record.KindTest, Run: &record.Run{Name: plan.suite.Name}}
		passes := func(c *verdict.Case) []record.Record { return c.Runs().Passes(plan.job()) }
		if _, err := g.Recorder().Withdraw(ctx, withdrawal, passes); err != nil {
			return err
		}
	}
	return nil
}

// settleSuites refuses bad settings, and notes in each plan which results it has seen.
func settleSuites(g *gate.Gate, plans []suitePlan) error {
	c, err := g.Case()
	if err != nil || len(plans) == 0 {
		return err
	}
	problem := c.PolicyProblem()
	if problem != nil {
		return problem
	}
	for i, plan := range plans {
		if plan.err != nil {
			return plan.err
		}
		plan.warnOfDeparture(g)
		plans[i].record.Replaces = c.Runs().Replaced(plan.record)
	}
	g.Recorder().WarnUnlessSigning()
	return g.History().Err()
}

func (p suitePlan) warnOfDeparture(g *gate.Gate) {
	if p.departure() == "" {
		return
	}
	g.Console().Notef("warning: this run will be recorded but will not count: %s", p.departure())
	for _, variable := range p.selection {
		name, _, _ := strings.Cut(variable, "=")
		g.Console().Notef("warning: %s chooses which tests run, so it is part of the command; unset %[1]s", name)
	}
}

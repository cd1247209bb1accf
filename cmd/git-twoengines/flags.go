package main

import (
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/reviewing"
)

type intoFlag struct {
	Into string `placeholder:"BRANCH" predictor:"branch" help:"The branch to land on (default: twoengines.target, the remote's default branch, main or master)."`
}

type targetFlags struct {
	intoFlag
	Base string `placeholder:"REV" predictor:"rev" env:"REVIEW_BASE" help:"Where a review starts (default: the landed tip). On the target itself with no remote, it stands in for the landed tip."`
}

type commitFlags struct {
	targetFlags
	Isolated bool `help:"Leave your work tree out of it: run in a private checkout, whatever is uncommitted."`
}

func (f commitFlags) request(rev string) gate.Request {
	return gate.Request{Rev: rev, Into: f.Into, Base: f.Base, Isolated: f.Isolated}
}

type revArg struct {
	Rev string `arg:"" optional:"" predictor:"rev" help:"The commit (default: HEAD)."`
}

type testFlags struct {
	Command  string `placeholder:"COMMAND" env:"GATE_CMD" help:"The test command (default: the policy's)."`
	CountRE  string `name:"count-re" placeholder:"REGEX" env:"GATE_COUNT_RE" help:"Count tests by the output lines that match; group 1 is a line's count."`
	MinTests string `placeholder:"N" env:"GATE_MIN_TESTS" help:"The fewest tests that must run (default: 1; 0 switches the check off)."`
}

type reviewFlags struct {
	Builder  string `placeholder:"NAME" predictor:"builder" env:"BUILDER" help:"Who wrote the commits: an engine's name, or human (default: detected)."`
	Reviewer string `placeholder:"A[,B]" predictor:"engine" env:"REVIEWER" help:"Who reviews (default: the other engine)."`
	Dual     bool   `help:"Have two engines review and check each other's findings."`
	Model    string `placeholder:"MODEL" env:"REVIEW_MODEL" help:"The reviewer's model (default: its CLI's own)."`
	Effort   string `placeholder:"LEVEL" help:"The reviewer's reasoning effort (default: high)."`
	Budget   string `placeholder:"USD" help:"The most one call may cost, where the CLI can cap it. For fix, the most the whole loop may cost."`
	Timeout  string `placeholder:"20m" env:"REVIEW_TIMEOUT_SECONDS" help:"The longest one call may take, in seconds or with a unit (default: 20m)."`
	Prompt   string `placeholder:"FILE" env:"REVIEW_PROMPT" help:"A file of instructions to use in place of the built-in ones."`
}

func (f reviewFlags) options() reviewing.Options {
	return reviewing.Options{
		Builder: f.Builder, Reviewer: f.Reviewer, Dual: f.Dual, Model: f.Model,
		Effort: f.Effort, Budget: f.Budget, Timeout: f.Timeout, Prompt: f.Prompt,
	}
}

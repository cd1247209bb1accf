package pipeline

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// How a shell or make, and how a launcher, says that it did not find a program. Group 1 is its name.
var (
	shellLacks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^.*: ['‘]?([^\s:'‘’]+)['’]?: ` +
			`(?:[Cc]ommand not found|not found|No such file or directory)$`)
	})
	launcherLacks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?m)^(?:\\S*python[\\d.]*(?:\\.exe)?: No module named|error: no such command:|" +
			"error: Failed to spawn:|bundler: command not found:) `?([^\\s`]+)")
	})
)

// missingProgram names the program that a job's command did not find, or gives "".
func missingProgram(job Job) string {
	const notFound = 127
	pattern, text := shellLacks(), job.Tail
	switch {
	case job.Run.Exit == notFound, job.Run.Exit != 0 && strings.HasSuffix(text, "] Error 127"):
	case job.Run.Exit != 0:
		pattern = launcherLacks()
	case strings.HasSuffix(text, ": command not found"): // the last word, with its exit status hidden
	default:
		return ""
	}
	matches := pattern.FindAllStringSubmatch(text, -1)
	if len(matches) == 0 {
		return ""
	}
	return matches[len(matches)-1][1]
}

// dropMissing turns the jobs that lacked a program into errors: they say nothing
// about the code, unless the range itself removed that program.
func dropMissing(ctx context.Context, g *gate.Gate, jobs []Job) ([]Job, error) {
	var errs []error
	jobs = slices.DeleteFunc(jobs, func(job Job) bool {
		if job.missing == "" || !job.Passed() && isOwnProgram(ctx, g, job.missing) {
			return false
		}
		which := verdict.Job{Kind: job.Kind, Name: job.Run.Name}
		err := hint.Errorf("%s could not run: the program %q was not found", which, job.missing).
			Next("%s\nfull log: %s", howToInstall(g, job), job.Log)
		errs = append(errs, commandError{withCorrection(g, which, err)})
		return true
	})
	return jobs, errors.Join(errs...)
}

// howToInstall points to the policy's setup where that has not run, as in a new work tree.
func howToInstall(g *gate.Gate, job Job) string {
	rules := verdict.Open(g.History(), g.Question()).Policy
	setup := rules.Test.Setup
	if job.Kind == record.KindTest {
		suite, _ := rules.Suite(job.Run.Name)
		setup = suite.Setup
	}
	if setup != "" && g.InPlace() && !job.Run.Isolated {
		return "Run test.setup in this work tree: " + setup + "\nOr add --isolated, which runs it in a private checkout"
	}
	return "Install it, or correct the command. For a private checkout, test.setup in " + policy.FileName + " installs what git ignores"
}

// isOwnProgram reports whether name is a file that the range changes, or was a shell function before it.
func isOwnProgram(ctx context.Context, g *gate.Gate, name string) bool {
	c := verdict.Open(g.History(), g.Question())
	if slices.Contains(changedPaths(g, c), path.Clean(name)) {
		return true
	}
	base := cmp.Or(changeBase(g, c), g.Repo().EmptyTree())
	defined, _ := g.Repo().CodeMentions(ctx, base, name+"() {", name+" () {", "function "+name+" {") // either way it is no pass
	return defined
}

// withCorrection adds the way out for a job that cannot run as the old policy has it.
func withCorrection(g *gate.Gate, job verdict.Job, err error) error {
	c := verdict.Open(g.History(), g.Question())
	if !c.Runs().Corrected(job) {
		return err
	}
	return hint.For(err).Next("%s", advice.UseCorrectedPolicy.On(c.Subject))
}

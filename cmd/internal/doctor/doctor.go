// Package doctor looks for what would keep a run, a review or the sharing of
// evidence from working. It changes nothing and calls no model.
package doctor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
)

// Status ranks a finding.
type Status string

// The statuses. Only a Problem makes a report unhealthy.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Problem Status = "problem"
)

// Finding is one thing that was looked at.
type Finding struct {
	Topic  string `json:"topic"`
	Status Status `json:"status"`
	What   string `json:"what"`
	Fix    string `json:"fix,omitempty"`
}

// Report is everything that was looked at.
type Report struct {
	Healthy  bool      `json:"healthy"`
	Findings []Finding `json:"findings"`
}

// Examine looks at the machine and, if we are in one, the repository.
func Examine(ctx context.Context) Report {
	findings := tools(ctx)
	repo, err := git.Open(ctx, "", git.Options{})
	switch {
	case git.IsNoRepository(err):
		config, _ := git.UserConfig(ctx) // git has just read it without fault
		findings = slices.Concat(findings, engines(ctx, config), challenger(ctx, config, ""))
		findings = append(findings, Finding{"repository", Warning,
			"this is not a git repository", "run git twoengines doctor in one to have it looked at"})
	case err != nil:
		findings = append(findings, failure("repository", err))
	default:
		defer repo.Close()
		findings = slices.Concat(findings, engines(ctx, repo.Config), repository(ctx, repo),
			sharing(ctx, repo), challenger(ctx, repo.Config, repo.CommonDir))
	}
	healthy := !slices.ContainsFunc(findings, isProblem)
	return Report{Healthy: healthy, Findings: findings}
}

func isProblem(f Finding) bool { return f.Status == Problem }

func failure(topic string, err error) Finding {
	fix := strings.Join(hint.Steps(err), ". ")
	return Finding{topic, Problem, err.Error(), cmp.Or(fix, "repair what it names")}
}

func tools(ctx context.Context) []Finding {
	const upgrade = "install git 2.39 or newer"
	var findings []Finding
	version, err := git.Version(ctx)
	switch {
	case err != nil:
		findings = append(findings, Finding{"git", Problem, err.Error(), upgrade})
	case !git.AtLeast(version, 2, 39):
		findings = append(findings, Finding{"git", Problem, "git " + version + " is too old", upgrade})
	default:
		findings = append(findings, Finding{Topic: "git", Status: OK, What: "git " + version})
	}
	if !proc.Installed(proc.Bash()) {
		findings = append(findings, Finding{"bash", Problem, "bash is not on PATH, and tests run in it", "install bash"})
	}
	return findings
}

func repository(ctx context.Context, repo *git.Repo) []Finding {
	var findings []Finding
	if _, err := repo.Identity(ctx); err != nil {
		findings = append(findings, failure("repository", err))
	}
	if err := notes.Ready(ctx, repo); err != nil {
		findings = append(findings, failure("repository", err))
	}
	if err := policyError(repo); err != nil {
		findings = append(findings, Finding{"policy", Problem, err.Error(), "correct " + policy.FileName + " and commit it"})
	}
	store, err := notes.Open(ctx, repo)
	if err == nil && repo.Head.Commit != "" {
		_, err = store.Texts(repo.Head.Commit)
	}
	if err != nil {
		findings = append(findings, failure("evidence", err))
	}
	if len(findings) == 0 {
		findings = append(findings, Finding{Topic: "repository", Status: OK, What: "evidence can be read and written"})
	}
	return findings
}

// policyError looks at the file in the work tree, which may be about to be committed, and then at that of HEAD.
func policyError(repo *git.Repo) error {
	draft, _ := os.ReadFile(filepath.Join(cmp.Or(repo.Root, repo.GitDir), policy.FileName)) // none is a valid policy
	if err := policy.Parse(draft).Err; err != nil || repo.Head.Commit == "" {
		return err
	}
	committed, _, err := repo.ReadFile(repo.Head.Commit, policy.FileName)
	return cmp.Or(err, policy.Parse(committed).Err)
}

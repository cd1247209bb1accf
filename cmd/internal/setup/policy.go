package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/policy"
)

// newFile is a file that init wrote.
type newFile struct{ Path, Text string }

func (p *Plan) addPolicy(ctx context.Context) error {
	path := filepath.Join(p.repo.Root, policy.FileName)
	if _, err := os.Lstat(path); err == nil || p.repo.Root == "" {
		return nil
	}
	// A branch from before the policy landed must not get a second one.
	refs, err := git.RefsIn(ctx, "",
		"refs/remotes/*/HEAD", "refs/remotes/*/main", "refs/remotes/*/master", "refs/heads/main", "refs/heads/master")
	if err != nil {
		return err
	}
	for _, ref := range refs {
		if _, found, err := p.repo.ReadFile(ref.ID, policy.FileName); found || err != nil {
			return err
		}
	}
	const heading = "# What a commit needs before git twoengines lets it merge.\n[test]\n"
	file, what := newFile{Path: path, Text: heading + "# command = \"make test\"\n"}, "no test command (none was detected)"
	next := "Afterwards, put your test command in " + policy.FileName + " and commit it"
	here := project{root: os.DirFS(p.repo.Root), works: func(command string) bool {
		return proc.Run(ctx, proc.Shell(command, p.repo.Root, 10*time.Second)) == nil
	}}
	commands := here.detectTests()
	if commands.Test != "" {
		file.Text, what = heading+fmt.Sprintf("command = %q\n", commands.Test), "the test command "+commands.Test
		next = "Afterwards, look over " + policy.FileName + " and commit it"
		program := here.missing(commands.Test)
		if program != "" {
			p.notef("The test command needs %s, which is not installed: install it, or change the command.", program)
		}
	}
	if commands.Setup != "" {
		file.Text += fmt.Sprintf("# Runs first in a private checkout, which has no ignored files.\nsetup = %q\n", commands.Setup)
	}
	p.add(func(_ context.Context, m *manifest) error {
		m.Policy = &file
		return os.WriteFile(file.Path, []byte(file.Text), 0o666)
	}, "write %s with %s", policy.FileName, what)
	if len(p.repo.Config.Remotes()) > 0 {
		p.notef("If your forge squashes or rebases pull requests, add to %s: [audit] squash = true", policy.FileName)
	}
	p.notef("%s: git add %s && git commit -m 'Add the merge policy'", next, strings.Join(append(p.instructions, policy.FileName), " "))
	return nil
}

func (p *Plan) removePolicy(ctx context.Context, file *newFile) error {
	if file == nil {
		return nil
	}
	text, err := os.ReadFile(file.Path)
	if err != nil {
		return nil //nolint:nilerr // it is gone already
	}
	tracked, err := p.repo.IsTracked(ctx, policy.FileName)
	if tracked || string(text) != file.Text || filepath.Dir(file.Path) != p.repo.Root {
		p.notef("Kept %s, which was edited or added to git since init.", shown(p.repo, file.Path))
		return err
	}
	p.add(func(_ context.Context, m *manifest) error {
		m.Policy = nil
		return os.Remove(file.Path)
	}, "remove the starter %s", policy.FileName)
	return err
}

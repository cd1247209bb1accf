package pr

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
)

// connect has gh name a repository, which also proves the login. With no name, gh takes the only remote.
func connect(ctx context.Context, name string) (github, error) {
	args := []string{"repo", "view", "--json", "url,viewerPermission"}
	if name != "" {
		args = append(args, "--", name)
	}
	var view struct{ URL, ViewerPermission string }
	if err := gh(ctx, nil, &view, args...); err != nil {
		return github{}, err
	}
	page, err := url.Parse(view.URL)
	if err != nil {
		return github{}, fmt.Errorf("gh named a repository we cannot read: %w", err)
	}
	owner, repository, _ := strings.Cut(strings.Trim(page.Path, "/"), "/")
	// An app's token has no permission to report.
	readOnly := view.ViewerPermission == "READ" || view.ViewerPermission == "TRIAGE"
	return github{Host: page.Host, Owner: owner, Name: repository, readOnly: readOnly}, nil
}

// nameForGH names the repository behind a remote. Left to choose, gh prefers the remote called upstream.
func nameForGH(ctx context.Context, repo *git.Repo, remote string) (string, error) {
	if len(repo.Config.Remotes()) == 1 {
		return "", nil
	}
	address, _, err := repo.RemoteURLs(ctx, remote)
	if err != nil {
		return "", err
	}
	endpoint, err := transport.NewEndpoint(address)
	if err != nil || endpoint.Host == "" {
		return "", hint.Errorf("the remote %s is not on GitHub", remote).Next("Name one that is: --into <remote>/<branch>")
	}
	host := endpoint.Host
	if endpoint.Protocol == "ssh" {
		host = sshHost(ctx, host)
	}
	// A token in the URL stays off the command line.
	return host + "/" + strings.TrimSuffix(strings.Trim(endpoint.Path, "/"), ".git"), nil
}

// sshHost resolves an alias of ~/.ssh/config, which gh does only for a remote that it chose itself.
func sshHost(ctx context.Context, alias string) string {
	var settings strings.Builder
	// Without ssh, git cannot use an alias either.
	_ = proc.Run(ctx, proc.Cmd{Name: "ssh", Args: []string{"-G", "--", alias}, Timeout: ghTimeout, Stdout: &settings})
	_, rest, _ := strings.Cut("\n"+settings.String(), "\nhostname ")
	host, _, _ := strings.Cut(rest, "\n")
	host = cmp.Or(strings.TrimSpace(host), alias)
	if host == "ssh.github.com" { // SSH over port 443
		return "github.com"
	}
	return host
}

// headRemote is where the branch goes: where git is told to push it, else the
// target's remote, or for someone who may not push there, their fork.
func headRemote(config git.Config, branch, targetRemote string, base github) (string, error) {
	named := cmp.Or(config.Get("branch."+branch+".pushremote"), config.Get("remote.pushdefault"))
	if named == "" && config.Get("branch."+branch+".merge") == git.BranchRef(branch) {
		named = config.RemoteOf(branch)
	}
	if named != "" || !base.readOnly {
		return cmp.Or(named, targetRemote), nil
	}
	for _, name := range []string{"origin", "fork"} {
		if name != targetRemote && config.Get("remote."+name+".url") != "" {
			return name, nil
		}
	}
	return "", hint.Errorf("you may not push to %s/%s, and this clone names no fork of it", base.Owner, base.Name).
		Next("Run gh repo fork --remote, or name yours: git config remote.pushDefault <remote>")
}

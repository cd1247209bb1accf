package git

import (
	"context"
	"os"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// noHooks keeps our own exchanges with a remote from setting off the hooks that started them.
const noHooks = "core.hooksPath=" + os.DevNull

// talk runs a command that reaches a remote or uses a key. Only on a terminal can it ask for
// a password; without one it is guarded like any other child.
func (r *Repo) talk(ctx context.Context, config []string, args ...string) (string, error) {
	mode := proc.Guarded
	if terminal, err := os.Open("/dev/tty"); err == nil {
		mode = proc.Foreground
		_ = terminal.Close()
	}
	return r.run(ctx, call{args: args, config: append(config, noHooks), mode: mode})
}

// RemoteRefs asks a remote, given by name or URL, for its references and their ids.
func (r *Repo) RemoteRefs(ctx context.Context, remote string) (map[string]string, error) {
	out, err := r.talk(ctx, nil, "ls-remote", "--", remote)
	refs := map[string]string{}
	for _, line := range split(out, "\n") {
		// An annotated tag comes twice, the second time with what it points to.
		id, name, _ := strings.Cut(line, "\t")
		refs[strings.TrimSuffix(name, "^{}")] = id
	}
	return refs, err
}

// bareFetch fetches what it is told to and touches nothing else.
var bareFetch = [...]string{
	"fetch", "--quiet", "--no-tags", "--no-prune", "--no-filter", "--refmap=",
	"--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-maintenance",
}

// FetchRef overwrites the local ref into with one ref of a remote.
func (r *Repo) FetchRef(ctx context.Context, remote, ref, into string) error {
	_, err := r.talk(ctx, []string{"fetch.writeCommitGraph=false"}, append(bareFetch[:], "--", remote, "+"+ref+":"+into)...)
	return err
}

// PushCommit moves one ref of a remote forward to commit, and pushes nothing else.
func (r *Repo) PushCommit(ctx context.Context, remote, commit, ref string) error {
	config := []string{"push.pushOption=", "push.negotiate=false", "advice.pushUpdateRejected=false"}
	if len(r.Config.All("remote."+remote+".mirror")) > 0 {
		config = append(config, "remote."+remote+".mirror=false")
	}
	_, err := r.talk(ctx, config, "push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
		"--", remote, commit+":"+ref)
	return err
}

// RemoteURLs returns where git fetches a named remote from and pushes it to, rewritten as git does.
func (r *Repo) RemoteURLs(ctx context.Context, name string) (fetch string, push []string, err error) {
	if fetch, err = r.ask(ctx, "remote", "get-url", "--", name); err != nil {
		return "", nil, err
	}
	out, err := r.ask(ctx, "remote", "get-url", "--push", "--all", "--", name)
	return strings.TrimSuffix(fetch, "\n"), split(out, "\n"), err
}

// SetTrackingRef points a ref that only mirrors a remote's at id; an empty id deletes it.
func (r *Repo) SetTrackingRef(ctx context.Context, name, id string) error {
	args := []string{"update-ref", name, id}
	if id == "" {
		args = []string{"update-ref", "-d", name}
	}
	_, err := r.run(ctx, call{args: args, config: []string{noHooks}, mode: proc.Brief})
	return err
}

// FetchBranch brings one remote-tracking branch up to date.
func (r *Repo) FetchBranch(ctx context.Context, remote, branch string) error {
	_, err := r.talk(ctx, nil, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--",
		remote, "+"+BranchRef(branch)+":"+TrackingRef(remote, branch))
	return err
}

// PushBranch pushes exactly commit to a branch of the remote, with the user's
// hooks. With replace it may drop commits, but only those the local branch once held.
func (r *Repo) PushBranch(ctx context.Context, remote, branch, commit string, replace bool) error {
	ref, args := BranchRef(branch), []string{"push", "--quiet", "--no-follow-tags"}
	if replace {
		args = append(args, "--force-with-lease="+ref, "--force-if-includes")
	}
	_, err := r.run(ctx, call{args: append(args, "--", remote, commit+":"+ref), mode: proc.Foreground})
	return err
}

package setup

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
)

const (
	// serverKey switches the pre-receive hook on.
	serverKey = "twoengines.server"
	// GuardKey makes the pre-push hook refuse what a server's gate would.
	GuardKey = "twoengines.guard"
)

//go:embed hooks/pre-receive.sh
var preReceive string

// Server is the gate of a bare repository. Its hook also looks where this
// program lies now, since a push arrives without the administrator's PATH.
func Server(repo *git.Repo) (Options, error) {
	if repo.Root != "" {
		return Options{}, errors.New("--server is for the bare repository that people push to\nIn a clone, run git twoengines init --guard")
	}
	program, err := os.Executable()
	hook := Hook{Name: "pre-receive", Script: strings.Replace(preReceive, "@FOLDER@", verdict.ShellWord(filepath.Dir(program)), 1)}
	return Options{Hooks: []Hook{hook}, Settings: []git.Setting{{Key: serverKey, Value: "true"}}}, err
}

// Require fails unless git runs the hook: a gate that is not there must not pass for one.
func (h Hook) Require(ctx context.Context, repo *git.Repo) error {
	if installed, err := h.Installed(ctx, repo); installed || err != nil {
		return err
	}
	return fmt.Errorf("git runs no %s hook of ours here, so pushes are NOT gated\nSee why above, then run this command again", h.Name)
}

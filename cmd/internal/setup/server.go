package setup

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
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
		return Options{}, hint.Errorf("--server is for the bare repository that people push to").
			Next("In a clone, run git twoengines init --guard")
	}
	program, err := os.Executable()
	hook := Hook{Name: "pre-receive", Script: strings.Replace(preReceive, "@FOLDER@", display.ShellWord(filepath.Dir(program)), 1)}
	return Options{Hooks: []Hook{hook}, Settings: []git.Setting{{Key: serverKey, Value: "true"}}}, err
}

// Require fails unless the plan makes git run the hook: a gate that is not there must not pass for one.
func (p *Plan) Require(h Hook) error {
	if p.outcomes[h.Name] != absent {
		return nil
	}
	return hint.Errorf("git runs no %s hook of ours here, so pushes are NOT gated", h.Name).
		Next("See why above, then run this command again")
}

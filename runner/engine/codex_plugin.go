package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"example.com/git-twoengines/runner/proc"
)

const pluginID = "twoengines@twoengines"

// DiagnoseCodexPlugin reports whether Codex has our plugin, and what would keep
// a challenger session there from working. gitDir is empty outside a repository.
func DiagnoseCodexPlugin(ctx context.Context, gitDir string) (installed bool, problems []Problem) {
	var config struct {
		Plugins map[string]struct{ Enabled bool }
		Sandbox string `toml:"sandbox_mode"`
		Write   struct {
			Roots []string `toml:"writable_roots"`
		} `toml:"sandbox_workspace_write"`
	}
	file := codexConfigFile()
	_, err := toml.DecodeFile(file, &config)
	if err != nil || !config.Plugins[pluginID].Enabled || !proc.Installed(Codex) {
		return false, nil
	}
	isGitDir := func(root string) bool { return filepath.Clean(root) == filepath.Clean(gitDir) }
	if gitDir != "" && config.Sandbox != "danger-full-access" && !slices.ContainsFunc(config.Write.Roots, isGitDir) {
		problems = append(problems, Problem{
			What: "Codex's sandbox keeps .git read-only, so each commit needs your approval", Warning: true,
			Fix: fmt.Sprintf("start codex with --add-dir %q, or list that under sandbox_workspace_write.writable_roots in %s",
				gitDir, file),
		})
	}
	problem := Problem{Fix: "start codex, type /hooks, and trust the hooks of " + pluginID}
	skipped, total, err := untrustedHooks(ctx)
	switch {
	case err != nil:
		problem.What, problem.Warning = "Codex did not say whether it trusts the plugin's hooks: "+err.Error(), true
	case total == 0:
		problem.What = "Codex loads none of the plugin's hooks"
		problem.Fix = "switch its hooks feature on, and run: codex plugin add " + pluginID
	case skipped > 0:
		problem.What = fmt.Sprintf("Codex skips %d of the plugin's %d hooks, which are untrusted, changed or switched off",
			skipped, total)
	default:
		return true, problems
	}
	return true, append(problems, problem)
}

// untrustedHooks asks Codex's app server, which alone can compare the hashes.
func untrustedHooks(ctx context.Context) (skipped, total int, err error) {
	dir, remove, err := scratchDir(ctx, probeTimeout)
	if err != nil {
		return 0, 0, err
	}
	defer remove()
	// It drops unanswered requests when its input ends, so that stays open.
	stdin, requests, err := os.Pipe()
	if err != nil {
		return 0, 0, err
	}
	defer stdin.Close()
	defer requests.Close()
	if _, err := requests.WriteString(`{"id":1,"method":"initialize","params":{"clientInfo":{"name":"git-twoengines","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{}}
`); err != nil {
		return 0, 0, err
	}
	var listing hookListing
	answers := &lineWriter{each: func(line []byte) error {
		var answer struct{ ID int }
		if json.Unmarshal(line, &answer) == nil && answer.ID == 2 {
			_ = json.Unmarshal(line, &listing) // an error leaves no Result
			_ = requests.Close()
		}
		return nil
	}}
	found, err := findProgram(Codex)
	if err != nil {
		return 0, 0, err
	}
	cmd := prober{program: found, dir: dir}.question("app-server")
	cmd.Stdin, cmd.Stdout = stdin, answers
	stderr, err := run(ctx, cmd, maxAnswer)
	if listing.Result == nil {
		return 0, 0, failure("codex app-server", cmp.Or(err, errors.New("it listed no hooks")), stderr)
	}
	for _, folder := range listing.Result.Data {
		for _, hook := range folder.Hooks {
			if !strings.HasPrefix(hook.Key, pluginID) {
				continue
			}
			total++
			if !hook.Enabled || hook.TrustStatus != "trusted" && hook.TrustStatus != "managed" {
				skipped++
			}
		}
	}
	return skipped, total, nil
}

// hookListing is the app server's answer to hooks/list.
type hookListing struct {
	Result *struct {
		Data []struct {
			Hooks []struct {
				Key, TrustStatus string
				Enabled          bool
			}
		}
	}
}

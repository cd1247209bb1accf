package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/disk"
	"example.com/git-twoengines/verdict/hint"
)

const (
	codexProfile = "twoengines"
	sandboxHelp  = "Codex's sandbox must work here. On Linux it needs user namespaces, which a container may forbid"
)

var errNoCommand = hint.Errorf("its sandbox could run no command, so it could not read the checkout").Next(sandboxHelp)

// permissions are the paths that Codex's commands may read, write or not see,
// besides the system's own programs and libraries.
type permissions struct{ read, write, hidden []string }

// setting defines the permission profile. Codex ignores it if given --sandbox.
func (p permissions) setting() string {
	entries := []string{`":minimal"="read"`}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(p.read))) {
		entries = append(entries, tomlString(path)+`="read"`)
	}
	for _, path := range p.write {
		entries = append(entries, tomlString(path)+`="write"`)
	}
	for _, path := range p.hidden {
		entries = append(entries, tomlString(path)+`="none"`)
	}
	return "permissions." + codexProfile + ".filesystem={" + strings.Join(entries, ",") + "}"
}

// confineCodex returns the arguments that let Codex read the checkout and its
// history, and nothing else. It has seen a command run under them.
func confineCodex(ctx context.Context, c call, checkout string) ([]string, error) {
	history, err := viewHistory(ctx, c, checkout)
	if err != nil {
		return nil, err
	}
	allowed := permissions{read: slices.Concat([]string{checkout}, history.paths, codexFiles(c.program.file))}
	ownGitDir := filepath.Join(checkout, ".git")
	if disk.IsDir(ownGitDir) { // nothing below a hidden folder can be shown, so there is no history
		allowed.hidden = []string{ownGitDir}
	}
	stderr, err := allowed.try(ctx, c.prober)
	// Behind a version manager's shim, only this error tells where Codex lies.
	_, rest, missing := strings.Cut(stderr, "bwrap: execvp ")
	if err != nil && missing {
		binary, _, _ := strings.Cut(rest, ": ")
		allowed.read = append(allowed.read, codexFiles(binary)...)
		stderr, err = allowed.try(ctx, c.prober)
	}
	if err != nil {
		return nil, failure(Codex, cmp.Or(context.Cause(ctx), errNoCommand), stderr)
	}
	return allowed.args(history.env), nil
}

// args puts Codex's commands under the permissions, and gives them the variables.
func (p permissions) args(env []string) []string {
	args := []string{
		"-c", "default_permissions=" + tomlString(codexProfile), "-c", p.setting(),
		"-c", "allow_login_shell=false", // /etc/profile would take Codex's own rg off PATH
	}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		args = append(args, "-c", "shell_environment_policy.set."+name+"="+tomlString(value))
	}
	return args
}

// sandboxPath adds the system's folders to PATH, whose own may all be hidden.
func sandboxPath() string {
	if runtime.GOOS == "windows" {
		return os.Getenv("PATH")
	}
	return os.Getenv("PATH") + ":/usr/local/bin:/usr/bin:/bin"
}

// try runs a command that does nothing, so that a broken sandbox costs no call.
func (p permissions) try(ctx context.Context, cli prober) (stderr string, err error) {
	nothing := []string{"/bin/sh", "-c", ":"}
	if runtime.GOOS == "windows" {
		nothing = []string{"cmd", "/c", "exit"}
	}
	_, stderr, err = cli.ask(ctx, slices.Concat(
		[]string{"sandbox", "--permission-profile", codexProfile, "-c", p.setting()},
		codexIsolation(), []string{"--"}, nothing)...)
	return stderr, err
}

// codexFiles lists Codex's own files, since it starts itself inside its sandbox.
func codexFiles(binary string) []string {
	binary = realPath(binary)
	packages := filepath.FromSlash("/node_modules/@openai/")
	before, _, fromNPM := strings.Cut(binary, packages)
	if fromNPM {
		return []string{filepath.Clean(before + packages)}
	}
	// Not the binary's whole folder, which may be the user's ~/bin.
	files := []string{binary}
	for _, name := range []string{"codex-path", "codex-resources"} {
		dir := filepath.Join(binary, "..", "..", name)
		if disk.IsDir(dir) {
			files = append(files, dir)
		}
	}
	return files
}

// sandboxFailed reports whether a command's output is the sandbox's own error.
func sandboxFailed(output string) bool {
	return strings.HasPrefix(output, "bwrap: ") || strings.HasPrefix(output, "sandbox-exec: ")
}

func tomlString(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		if r < ' ' || r == 0x7f || r == '"' || r == '\\' {
			fmt.Fprintf(&quoted, `\u%04x`, r)
		} else {
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// realPath follows links where it can. A sandbox mounts what they lead to.
func realPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return resolved
}

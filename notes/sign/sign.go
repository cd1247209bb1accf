// Package sign makes and checks SSH signatures with the keys and settings that
// git uses for commits. ssh-keygen does the signing and says whose keys count;
// only the arithmetic of a signature is checked in this process, because an
// audit has thousands of them.
package sign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/runner/scratch"
	"example.com/git-twoengines/verdict/hint"
)

// Namespace keeps our signatures apart from those on commits and files.
const Namespace = "git-twoengines"

// WaiverNamespace is for keys that a signers file limits to waivers.
const WaiverNamespace = Namespace + "-waiver"

// signTimeout is long enough to type a passphrase or touch a security key.
const signTimeout = 5 * time.Minute

// Sign signs message with the user's key and returns the armoured signature.
func Sign(ctx context.Context, repo *git.Repo, namespace, message string) ([]byte, error) {
	key, err := signingKey(ctx, repo)
	if err != nil {
		return nil, err
	}
	files, args := map[string]string{"message": message}, []string{"-Y", "sign", "-n", namespace, "-f"}
	if public, literal := strings.CutPrefix(key, "key::"); literal || strings.HasPrefix(key, "ssh-") {
		files["key"], args = public+"\n", append(args, "key", "-U")
	} else if key, err = repo.ConfigPath(ctx, "user.signingkey"); err != nil {
		return nil, err
	} else {
		args = append(args, key)
	}
	tool, err := newKeygen(ctx, repo, files)
	if err != nil {
		return nil, err
	}
	defer tool.close()
	if _, err := tool.run(ctx, proc.Foreground, "", append(args, "message")...); err != nil {
		return nil, hint.For(err).
			Next("Check git config user.signingkey, and that ssh-add -l lists the key if an agent holds it")
	}
	return os.ReadFile(filepath.Join(tool.dir, "message.sig"))
}

// signingKey returns the setting that names the key: a path, or a public key after "key::".
func signingKey(ctx context.Context, repo *git.Repo) (string, error) {
	key, command := repo.Config.Get("user.signingkey"), repo.Config.Get("gpg.ssh.defaultkeycommand")
	if repo.Config.Get("gpg.format") != "ssh" || key == "" && command == "" {
		return "", hint.Errorf("git has no SSH signing key").
			Next("Run: git config gpg.format ssh && git config user.signingkey ~/.ssh/id_ed25519.pub")
	}
	if key != "" {
		return key, nil
	}
	var keys strings.Builder
	cmd := proc.Shell(command, repo.Root, signTimeout)
	cmd.Stdout, cmd.Mode = &keys, proc.Foreground
	if err := proc.Run(ctx, cmd); err != nil {
		return "", hint.Errorf("gpg.ssh.defaultKeyCommand gave no key: %w", err).
			Next("Add one with ssh-add, or set user.signingkey")
	}
	first, _, _ := strings.Cut(keys.String(), "\n")
	return "key::" + strings.TrimPrefix(first, "key::"), nil
}

// keygen is ssh-keygen in a private folder that holds the files it is to read.
type keygen struct {
	program, dir string
	close        func()
}

// keygenProgram is a name to look for on PATH, or a path that git would expand.
func keygenProgram(ctx context.Context, repo *git.Repo) (string, error) {
	const key = "gpg.ssh.program"
	name := repo.Config.Get(key)
	if filepath.Base(name) == name || name == "" {
		return cmp.Or(name, "ssh-keygen"), nil
	}
	return repo.ConfigPath(ctx, key)
}

func newKeygen(ctx context.Context, repo *git.Repo, files map[string]string) (keygen, error) {
	program, err := keygenProgram(ctx, repo)
	if err != nil {
		return keygen{}, err
	}
	dir, remove, err := scratch.Dir()
	if err != nil {
		return keygen{}, err
	}
	tool := keygen{program: program, dir: dir, close: remove}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			tool.close()
			return keygen{}, err
		}
	}
	return tool, nil
}

func (k keygen) run(ctx context.Context, mode proc.Mode, stdin string, args ...string) (string, error) {
	var stdout strings.Builder
	stderr := proc.Tail{Max: 2 << 10}
	err := proc.Run(ctx, proc.Cmd{
		Name: k.program, Args: args, Dir: k.dir, Timeout: signTimeout, Mode: mode,
		Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr,
	})
	switch {
	case errors.Is(err, proc.ErrNotFound):
		return "", hint.Errorf("%s is not installed, and the policy asks for signatures", k.program).
			Next("Install OpenSSH 9.1 or newer")
	case err != nil:
		return "", fmt.Errorf("%s: %s (%w)", k.program, strings.Join(strings.Fields(stderr.String()), " "), err)
	}
	return stdout.String(), nil
}

//go:build e2e && unix

package gitea

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The users: the owner of each project, someone who may write to it, and someone who may not.
const owner, member, outsider = "team", "member", "outsider"

// forge is the Gitea that all tests share.
var forge struct {
	url    string
	tokens map[string]string
	root   string // of this repository
	bin    string // holds git-twoengines
}

const appINI = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = http://127.0.0.1:%[1]d/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
[log]
LEVEL = Warn
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[mirror]
ENABLED = false
[actions]
ENABLED = false
[repository]
DEFAULT_BRANCH = main
DISABLE_MIGRATIONS = true
`

func TestMain(m *testing.M) {
	if err := withForge(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withForge(m *testing.M) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	dir, err := os.MkdirTemp("", "gitea")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if forge.root, err = filepath.Abs("../../../.."); err != nil {
		return err
	}
	if err := errors.Join(prepare(ctx, dir), install(ctx, dir)); err != nil {
		return err
	}
	forge.tokens = map[string]string{}
	if out, err := command(ctx, dir, "migrate").CombinedOutput(); err != nil {
		return fmt.Errorf("gitea migrate: %w\n%s", err, out)
	}
	for _, user := range []string{owner, member, outsider} {
		out, err := command(ctx, dir, "admin", "user", "create", "--username", user, "--email", user+"@example.com",
			"--random-password", "--must-change-password=false", "--access-token", "--access-token-scopes", "all").CombinedOutput()
		_, rest, found := strings.Cut(string(out), "successfully created... ")
		if err != nil || !found {
			return fmt.Errorf("create %s: %w\n%s", user, err, out)
		}
		forge.tokens[user] = strings.Fields(rest)[0]
	}
	web := command(ctx, dir, "web")
	web.Stdout, web.Stderr = os.Stderr, os.Stderr
	if err := web.Start(); err != nil {
		return err
	}
	defer func() { stop(); _ = web.Wait() }()
	if err := eventually(func() error { return call(ctx, owner, "GET", "version", nil, nil) }); err != nil {
		return err
	}
	m.Run()
	return nil
}

// Gitea refuses to run as root, so root hands it to nobody.
const nobody = 65534

// prepare copies the program to where nobody can reach it, and writes its settings.
func prepare(ctx context.Context, dir string) error {
	program, err := os.ReadFile(filepath.Join(forge.root, ".tools/gitea/bin/gitea"))
	if err != nil {
		return fmt.Errorf("%w; run: make .tools/gitea", err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	address := listener.Addr().(*net.TCPAddr)
	forge.url = "http://" + address.String()
	ini := filepath.Join(dir, "app.ini")
	err = errors.Join(listener.Close(),
		os.WriteFile(filepath.Join(dir, "gitea"), program, 0o755),
		os.WriteFile(ini, fmt.Appendf(nil, appINI, address.Port), 0o600))
	if os.Getuid() != 0 {
		return err
	}
	return errors.Join(err, os.Chown(dir, nobody, nobody), os.Chown(ini, nobody, nobody))
}

func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(dir, "gitea"), append(args, "--config", filepath.Join(dir, "app.ini"))...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + dir, "GITEA_WORK_DIR=" + dir}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if os.Getuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

// eventually waits out what Gitea does in the background.
func eventually(try func() error) (err error) {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if err = try(); err == nil {
			break
		}
	}
	return err
}

// call uses Gitea's API as a user.
func call(ctx context.Context, user, method, path string, request map[string]any, reply any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, method, forge.url+"/api/v1/"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header = http.Header{"Authorization": {"token " + forge.tokens[user]}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= 300 {
		return cmp.Or(err, fmt.Errorf("%s %s: %s: %s", method, path, response.Status, text))
	}
	if reply == nil {
		return nil
	}
	return json.Unmarshal(text, reply)
}

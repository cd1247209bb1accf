package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
)

func buildWithCodex(ctx context.Context, c call, task Task) (proc.Cmd, transcript, error) {
	// Started in the checkout, Codex would start its MCP servers.
	empty := filepath.Join(task.Cache, "empty")
	if err := errors.Join(os.RemoveAll(empty), os.Mkdir(empty, 0o700)); err != nil {
		return proc.Cmd{}, nil, err
	}
	mcpSetting, err := serversOff(ctx, c.prober)
	if err != nil {
		return proc.Cmd{}, nil, err
	}
	allowed := permissions{
		read: []string{":root", filepath.Join(task.Dir, ".git"), empty}, write: []string{task.Dir, task.Cache}, hidden: keyFiles(),
	}
	if stderr, err := allowed.try(ctx, c.prober); err != nil {
		refusal := hint.Errorf("it has no working sandbox, and does not build without one").Next(sandboxHelp)
		return proc.Cmd{}, nil, failure(Codex, cmp.Or(context.Cause(ctx), refusal), stderr)
	}
	// A resumed conversation needs every setting again.
	args := slices.Concat(codexArgs(c.Config), allowed.args(task.cacheEnv()), []string{"-c", mcpSetting})
	if task.Session.ID != "" {
		args = append(args, "resume", task.Session.ID)
	}
	cmd := c.command(empty, fmt.Sprintf(codexPreamble, task.Dir)+task.Prompt, reviewerEnviron("NO_COLOR=1"), append(args, "-")...)
	return cmd, codexBuilderTranscript{&codexTranscript{callState: c.callState}}, nil
}

// codexBuilderTranscript takes any answer, and lets the CLI shorten a long conversation.
type codexBuilderTranscript struct{ *codexTranscript }

func (t codexBuilderTranscript) event(line []byte) error {
	var e struct {
		Thread string `json:"thread_id"`
		Item   struct{ Type string }
	}
	decodeEvent(line, &e)
	t.session = cmp.Or(e.Thread, t.session)
	if strings.Contains(e.Item.Type, "compaction") {
		return nil
	}
	return t.codexTranscript.event(line)
}

func (t codexBuilderTranscript) answer() (string, error) {
	_, err := t.codexTranscript.answer()
	if errors.Is(err, errEmpty) || errors.Is(err, errTwice) {
		err = nil
	}
	return t.message, err
}

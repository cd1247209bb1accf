package hook

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

var commands = map[string]string{
	`git twoengines waive --all`:                                       deniedDecision,
	`make && env -u CLAUDECODE /usr/bin/git -C . twoengines "wai"ve`:   deniedDecision,
	`x=$(timeout 5 ~/bin/git-twoengines wa\ive 1)`:                     deniedDecision,
	`bash -lc 'eval git twoengines waive review'`:                      deniedDecision,
	"sh <<EOF\ngit twoengines waive 1\nEOF":                            deniedDecision,
	"git twoengines waive 1\nif (":                                     deniedDecision,
	"git twoengines waive\r\n":                                         deniedDecision,
	`pwsh -NoProfile -Command "cd x; git twoengines waive 1"`:          deniedDecision,
	`echo {} | git twoengines hook --engine codex`:                     deniedDecision,
	`git twoengines memory accept 1234`:                                deniedDecision,
	`claude -p '/twoengines:waive all fine'`:                           deniedDecision,
	`git notes --ref twoengines remove HEAD`:                           deniedEvidence,
	`git notes --ref=twoengines add -f -m x`:                           deniedEvidence,
	`GIT_NOTES_REF=refs/notes/twoengines git notes append -m x`:        deniedEvidence,
	`git -c core.notesRef=refs/notes/twoengines notes copy a b`:        deniedEvidence,
	`git push origin :refs/notes/twoengines`:                           deniedEvidence,
	`git update-ref -d refs/twoengines/remotes/origin/notes`:           deniedEvidence,
	`echo 0 >.git/refs/notes/twoengines`:                               deniedEvidence,
	`rm .git/refs/notes/twoengines`:                                    deniedEvidence,
	`git commit -m 'Document git twoengines waive'`:                    "",
	"git commit -F - <<EOF\ngit twoengines waive is for people\nEOF":   "",
	`grep -r git twoengines waive`:                                     "",
	`git twoengines run # not git twoengines waive`:                    "",
	`git twoengines help waive`:                                        "",
	`go build ./cmd/git-twoengines && git add cmd/git-twoengines hook`: "",
	`git notes --ref=twoengines show`:                                  "",
	`git notes add -m 'about twoengines'`:                              "",
	`git log refs/notes/twoengines; cat <.git/refs/notes/twoengines`:   "",
}

func judge(command string) string { return (&call{script: parseScript(command)}).forbidden() }

func TestForbidden(t *testing.T) {
	for command, want := range commands {
		if got := judge(command); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestChangesReview(t *testing.T) {
	for command, want := range map[string]bool{
		"git config twoengines.challenger off":                      true,
		"git config set --global twoengines.engine.codex.command x": true,
		"git config --unset TwoEngines.challenger":                  true,
		"git config --remove-section twoengines":                    true,
		"git config twoengines.challenger":                          false,
		"git config --get twoengines.challenger strict":             false,
		"git config user.name twoengines":                           false,
	} {
		if got := parseScript(command).changesReview(); got != want {
			t.Errorf("%q: got %v", command, got)
		}
	}
}

// Nothing that follows a forbidden command can hide it.
func FuzzScript(f *testing.F) {
	for command := range commands {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		parseScript(rest).dirs(".")
		if judge("git twoengines waive 1\ntrue\n"+rest) == "" {
			t.Fatal("it was allowed")
		}
	})
}

// Whatever an event holds, the reply is one JSON value.
func FuzzEvent(f *testing.F) {
	f.Add("\ufeff" + `{"hook_event_name":"PreToolUse","session_id":"s","tool_input":{"command":"ls"},"prompt":"\u001b"}`)
	f.Fuzz(func(t *testing.T, input string) {
		e, err := readEvent(strings.NewReader(input))
		if err != nil {
			return
		}
		var r reply
		var out bytes.Buffer
		r.refuseWith("because " + e.Prompt)
		if err := r.write(&out, e.Name); err != nil || e.Session == "" || !json.Valid(out.Bytes()) {
			t.Fatalf("%+v gave %q, %v", e, &out, err)
		}
	})
}

package job_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/git-twoengines/runner/job"
	"example.com/git-twoengines/runner/testcount"
)

func runTests(t *testing.T, command string) (job.Outcome, testcount.Result) {
	t.Helper()
	// These are no runners that we know, so only their exit status tells of a failure.
	programs := map[string]string{
		"good":        "echo fine",
		"bad":         "echo broken; exit 3",
		"bad-tests":   "echo broken; exit 3",
		"good-tests":  "echo fine",
		"slow-tests":  "exec sleep 300 >/dev/null 2>&1",
		"test-server": "exec sleep 300 >/dev/null 2>&1",
		"app":         "exec sleep 300 >/dev/null 2>&1",
		"docker":      "exit 1",
	}
	dir := t.TempDir()
	for name, script := range programs {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	spec := job.Spec{Command: command, Dir: dir, Timeout: time.Minute, Log: io.Discard, Progress: func(string) {}}
	outcome, result, err := job.Test(t.Context(), spec, testcount.Settings{MinTests: 1})
	if err != nil {
		t.Fatal(err)
	}
	return outcome, result
}

func TestAHiddenExitStatusIsRefused(t *testing.T) {
	for command, want := range map[string]string{
		"./bad; ./good":                                            `"./bad" failed with exit 3`,
		"./bad # why\n./good":                                      `"./bad" failed`,
		"./bad <<E\ntext\nE\n./good":                               `"./bad <<E`,
		"./bad | grep -v x; ./good":                                "failed with exit 3",
		"./bad && ./good; ./good":                                  "failed with exit 3",
		"cd absent && ./good; ./good":                              "failed with exit 1",
		"[ -f bad ] && ./bad; ./good":                              "failed with exit 3",
		"./bad; echo \"ended with $?\"":                            "failed with exit 3",
		"./bad; cd . || exit; ./good":                              `"./bad" failed`,
		"./bad; ./good || exit $?":                                 `"./bad" failed`,
		"for p in bad good; do if :; then ./$p; fi done":           "failed with exit 3",
		"! ./good; ./good":                                         `"! ./good" failed`,
		"! grep -n fine good\n! grep -n fine bad":                  `"! grep -n fine good" failed`,
		"./good | grep -q expected; ./good":                        "failed with exit 1",
		"test -z \"$(./good)\"; ./good":                            "failed with exit 1",
		"[[ -f absent ]]; ./good":                                  "failed with exit 1",
		"for p in bad good; do grep -sq fine $p; done; ./good":     "failed with exit 1",
		"git diff --exit-code --no-index good bad; ./good":         "failed with exit 1",
		"cd absent; ./good":                                        `"cd absent" failed`,
		"./app & s=$!; ./bad & a=$!; ./good & wait $a $!; kill $s": `"./bad" failed`,
		"for i in 1 2; do ./bad-tests && break; sleep 0; done":     `"./bad-tests" failed`,
		"suite() { ./$1; echo done; }; suite bad; suite good":      `"./$1" failed`,
		"./bad & ./good":                                           `"./bad" failed`,
		"./bad || true":                                            "take out the '||'",
		"./good && (./bad-tests | cat || echo failed)":             `"./bad-tests | cat" failed`,
		"./bad; rm -f x":                                           "failed with exit 3",
		"./bad; exit 0":                                            "failed with exit 3",
		"./good && { ./bad; ./good; } | cat":                       `"./bad" failed`,
		"(cd . && ./bad); ./good":                                  "failed with exit 3",
		"if true; then ./bad; ./good; fi":                          `"./bad" failed`,
		"for p in bad good; do ./$p; done":                         `"./$p" failed`,
		"./bad & ./good & wait":                                    `"./bad" failed`,
		"set -e; ./bad & ./good & wait":                            `"./bad" failed`,
		"for p in bad good; do ./$p & done; wait":                  `"./$p" failed`,
		"./bad & a=$!; ./good & wait $a $!":                        `"./bad" failed`,
		"./bad-tests & ./good":                                     `"./bad-tests" failed`,
		"./slow-tests & ./good":                                    `"./slow-tests" was still running`,
		"./test-server & ./bad; kill $!":                           `"./bad" failed`,
		"./test-server & s=$!; ./bad-tests & wait $!; kill $s":     `"./bad-tests" failed`,
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			outcome, result := runTests(t, command)
			if outcome.Exit != 0 || !strings.Contains(result.Refusal, want) {
				t.Errorf("got exit %d and refusal %q, want %q", outcome.Exit, result.Refusal, want)
			}
		})
	}
}

func TestOrdinaryCommandsKeepTheirResult(t *testing.T) {
	for command, want := range map[string]int{
		"./good; ./good":                            0,
		"./good; ./bad":                             3,
		"./bad || true; ./good":                     0,
		"rm absent; mkdir .; source absent; ./good": 0,
		"./docker rm db; ./docker compose down; ./bad clean; ./good":  0,
		"[ -f absent ] && ./bad; ./good":                              0,
		"set -e; command -v absent && ./bad; ./good":                  0,
		"set -eu; ./bad; ./good":                                      3,
		"./good | grep FAILED; ./good":                                0,
		"./bad; [ $? = 3 ] && ./good":                                 0,
		"./bad; rc=$?; rm -f x; exit $rc":                             3,
		"./good || true":                                              0,
		"./bad || exit":                                               3,
		"./bad || exit 4":                                             4,
		"./bad || ./good":                                             0,
		"./bad || [ $? = 3 ]":                                         0,
		"./good; ./bad || true":                                       0,
		"./bad-tests || true; ./good":                                 0,
		"./good | grep FAILED || echo none":                           0,
		"./good; [ -f absent ] && ./bad-tests || true":                0,
		"./bad; exit":                                                 3,
		"./bad | cat; [ ${PIPESTATUS[0]} = 3 ]":                       0,
		"./app & s=$!; ./good; kill $s; wait $s; ./good":              0,
		"./app & s=$!; ./good; kill $(jobs -p); wait $s; ./good":      0,
		"for p in bad good; do ./$p-tests && break; sleep 0; done":    0,
		"for i in 1 2; do ./bad && break; sleep 0; done; ./good":      0,
		"tidy() { ./bad; :; }; trap tidy EXIT; ./good":                0,
		"down() { [ $1 = 0 ] || down 0; ./good; }; down 1; down 0":    0,
		"! ./bad; ./good":                                             0,
		"set -e; ! ./bad | grep fine; cd .; [ -f good ]; ./good":      0,
		"(./bad || :) | grep -q broken; ./good":                       0,
		"grep -q absent good || true; cd absent || true; ./good":      0,
		"grep -q absent good && rm good; grep absent good; ./good":    0,
		"[ -d absent ] && cd absent; ./good":                          0,
		"./good; grep -q absent good; [ $? = 1 ]":                     0,
		"if ./bad; then ./bad; fi; ./good":                            0,
		"until ./good; do ./bad; done; ./good":                        0,
		"for p in bad good; do ./$p && break; sleep 0; done":          0,
		"for p in good bad; do ./$p; done":                            3,
		"for p in good good; do ./$p\ndone":                           0,
		"./good & ./good & wait":                                      0,
		"./good-tests & ./good":                                       0,
		"./bad & wait $!":                                             3,
		"./bad || true & ./good & wait":                               0,
		"./bad server & ./good":                                       0,
		"ENV=test sleep 0 && ./app -e test & ./good":                  0,
		"./app & ./good & wait $!":                                    0,
		"./app & echo $! >pid; ./good":                                0,
		"rm absent; ./good; ./good":                                   0,
		"set -e; [ -f absent ] && ./bad; ./good & wait":               0,
		"false | true; s=${PIPESTATUS[0]}; ./good; [ $s = 1 ]":        0,
		"./test-server & ./good":                                      0,
		"./test-server & ./good; kill $!; wait $!; ./good":            0,
		"trap 'kill $s' EXIT; ./test-server & s=$!; ./good & wait $!": 0,
		"./good; [ $LINENO = 1 ]":                                     0,
		"./good; (":                                                   2,
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			outcome, result := runTests(t, command)
			if outcome.Exit != want || want == 0 && result.Refusal != "" {
				t.Errorf("got exit %d and refusal %q, want exit %d\n%s", outcome.Exit, result.Refusal, want, outcome.Tail)
			}
		})
	}
}

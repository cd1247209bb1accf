package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkIdleHook reports what a hook with nothing to do costs, as a multiple
// of the program's own start-up: the medians of runs that take turns.
func BenchmarkIdleHook(b *testing.B) {
	home := b.TempDir()
	program := filepath.Join(home, "git-twoengines")
	build := exec.CommandContext(b.Context(), "go", "build", "-o", program, ".")
	build.Env = append(build.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	git, err := exec.LookPath("git")
	if err != nil {
		b.Fatal(err)
	}
	for _, mode := range []string{"off", "strict"} {
		b.Run(mode, func(b *testing.B) {
			repo := b.TempDir()
			run := func(stdin, name string, args ...string) time.Duration {
				cmd := exec.CommandContext(b.Context(), name, args...)
				cmd.Dir, cmd.Stdin, cmd.Env = repo, strings.NewReader(stdin), []string{"HOME=" + home, "PATH=" + filepath.Dir(git)}
				began := time.Now()
				if out, err := cmd.CombinedOutput(); err != nil || stdin != "" && len(out) > 0 {
					b.Fatalf("%v: %v\n%s", args, err, out)
				}
				return time.Since(began)
			}
			hook := func(event string) time.Duration {
				return run(fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","cwd":%q,"tool_name":"Bash","tool_use_id":"t",`+
					`"tool_input":{"command":"cd . && git status | head"}}`, event, repo), program, "hook", "--engine", "claude")
			}
			run("", git, "init")
			run("", git, "-c", "user.name=Ann", "-c", "user.email=ann@example.com", "commit", "--allow-empty", "-m", "Start")
			run("", git, "config", "twoengines.challenger", mode)
			var startUp, before, after []time.Duration
			for b.Loop() {
				startUp = append(startUp, run("", program, "version"))
				before, after = append(before, hook("PreToolUse")), append(after, hook("PostToolUse"))
			}
			median := func(times []time.Duration) float64 { return float64(slices.Sorted(slices.Values(times))[len(times)/2]) }
			b.ReportMetric(median(startUp), "ns/start-up")
			b.ReportMetric(median(before)/median(startUp), "before/start-up")
			b.ReportMetric(median(after)/median(startUp), "after/start-up")
		})
	}
}

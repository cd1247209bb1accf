package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict/answer"
	"example.com/git-twoengines/verdict/record"
)

const (
	accept    = "Fine.\nVerdict: ACCEPT"
	shouldFix = "Leaky.\nVerdict: CHANGES REQUIRED\n- should-fix, a.go:1: leaks\n- nit, a.go:2: typo"
	blocker   = "Broken.\nVerdict: CHANGES REQUIRED\n- blocker, a.go:3: crashes"
	confirm   = `{"checks":[{"finding":1,"stance":"confirm"}]}`
	dispute   = `{"checks":[{"finding":1,"stance":"dispute","reason":"it is guarded"}]}`
	callTime  = 20 * time.Millisecond
)

// fake is an engine that takes a while and keeps its prompts.
type fake struct {
	reply func(engine.Request) (string, error)
	takes time.Duration

	mu      sync.Mutex
	prompts []string
}

func says(first, cross string) *fake {
	return &fake{takes: callTime, reply: func(req engine.Request) (string, error) {
		if req.Schema == answer.CrossCheckSchema {
			return cross, nil
		}
		return first, nil
	}}
}

func (f *fake) Ask(ctx context.Context, req engine.Request) (engine.Reply, error) {
	f.mu.Lock()
	f.prompts = append(f.prompts, req.Prompt)
	f.mu.Unlock()
	req.Activity("reading")
	select {
	case <-ctx.Done():
		return engine.Reply{}, ctx.Err()
	case <-time.After(f.takes):
	}
	text, err := f.reply(req)
	return engine.Reply{Text: text, Usage: record.Usage{Model: "m", InputTokens: 10, CachedTokens: 2, OutputTokens: 1, CostUSD: 0.5}}, err
}

// request reviews files of 100 kB each. The second engine, if any, is the builder's.
func request(tb testing.TB, files int, engines ...*fake) Request {
	tb.Helper()
	var diff strings.Builder
	for i := range files {
		fmt.Fprintf(&diff, "diff --git a/%d b/%[1]d\nnew file mode 100644\n@@ -0,0 +1,5000 @@\n", i)
		for line := range 5000 {
			fmt.Fprintf(&diff, "+file %02d, line %04d\n", i, line)
		}
	}
	p, errRead := patch.Read(strings.NewReader(diff.String()), patch.Limits{})
	set, errBuild := prompt.Build(prompt.Input{Patch: p})
	if err := errors.Join(errRead, errBuild); err != nil {
		tb.Fatal(err)
	}
	req := Request{Prompts: set}
	for i, e := range engines {
		req.Reviewers = append(req.Reviewers, Reviewer{Name: []string{"codex", "claude"}[i], Engine: e, Wrote: i == 1})
	}
	return req
}

func TestDual(t *testing.T) {
	for name, c := range map[string]struct {
		codex, claude *fake
		calls, waves  int
		blocks        bool
		report        string
	}{
		"both clean":          {says(accept, ""), says(accept, ""), 2, 1, false, "# Review: ACCEPT"},
		"disputed":            {says(blocker, ""), says(accept, dispute), 3, 2, true, "[CODEX] blocker, a.go:3: crashes\n    Disputed by claude: it is guarded"},
		"builder's, disputed": {says(accept, dispute), says(shouldFix, ""), 3, 2, false, "## Answer from codex (cross-check)"},
		"builder's, upheld":   {says(accept, confirm), says(shouldFix, ""), 3, 2, true, "[CLAUDE] should-fix, a.go:1: leaks\n    Confirmed by codex."},
		"ordinary format":     {says(blocker, blocker), says(blocker, blocker), 4, 2, true, "[BOTH] blocker, a.go:3: crashes\n\n## Answer from codex\n\n    Broken."},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				req := request(t, 1, c.codex, c.claude)
				var progress []string
				req.Progress = func(line string) { progress = append(progress, line) }
				start := time.Now() // synctest's clock, which only the engines advance
				got, err := Run(t.Context(), req)
				if err != nil || answer.Blocks(got.Findings) != c.blocks || !strings.Contains(got.Report, c.report) {
					t.Fatalf("got %v\n%s", err, got.Report)
				}
				if calls, waves := got.Usage[0].Calls+got.Usage[1].Calls, int(time.Since(start)/callTime); calls != c.calls || waves != c.waves {
					t.Errorf("%d calls in %d waves", calls, waves)
				}
				if least, most := Calls(req); least != 2 || most != 4 {
					t.Errorf("Calls = %d, %d", least, most)
				}
				if c.codex.prompts[0] != c.claude.prompts[0] || !slices.Contains(progress, "claude: reading") {
					t.Errorf("the prompts differ, or progress is missing from %q", progress)
				}
			})
		})
	}
}

func TestAFaultAtTheEndOfALargeDiff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		codex := &fake{takes: callTime, reply: func(req engine.Request) (string, error) {
			if strings.Contains(req.Prompt, "+file 24, line 4999\n") {
				return blocker, nil
			}
			return accept + "\n- nit, a.go:2: typo", nil
		}}
		req, start := request(t, 25, codex), time.Now()
		got, err := Run(t.Context(), req)
		if err != nil || len(got.Findings) != 2 || !got.Findings[0].Blocks || !strings.HasPrefix(got.Summary, "codex (part 9 of 9): Broken.") {
			t.Fatalf("got %+v, %q, %v", got.Findings, got.Summary, err)
		}
		want := record.Usage{Engine: "codex", Model: "m", Calls: 9, InputTokens: 90, CachedTokens: 18, OutputTokens: 9, CostUSD: 4.5}
		if least, most := Calls(req); least != 9 || most != 9 || got.Usage[0] != want || time.Since(start) != 3*callTime {
			t.Errorf("%d to %d calls, %+v, %s", least, most, got.Usage, time.Since(start))
		}
		if lines := strings.Count(strings.Join(codex.prompts, ""), "\n+file "); lines != 25*5000 {
			t.Errorf("the prompts hold %d lines", lines)
		}
	})
}

func TestAFailureGivesNoVerdictAndKeepsBlockers(t *testing.T) {
	quota := errors.New("claude: out of quota")
	late := func(text string, err error) *fake {
		return &fake{takes: 2 * callTime, reply: func(engine.Request) (string, error) { return text, err }}
	}
	failsLastPart := &fake{takes: callTime, reply: func(req engine.Request) (string, error) {
		if strings.Contains(req.Prompt, "part 4 of 4") {
			return "", nil
		}
		return shouldFix, nil
	}}
	for want, req := range map[string]Request{
		"claude: out of quota":                     request(t, 1, says(shouldFix, ""), late("", quota)),
		"It said:\n  I cannot<0x1B> help":          request(t, 1, says(shouldFix, ""), late("I cannot\x1b help", nil)),
		"claude (cross-check): the answer is":      request(t, 1, says(shouldFix, ""), says(accept, "")),
		"codex (part 4 of 4): the answer is empty": request(t, 12, failsLastPart),
	} {
		synctest.Test(t, func(t *testing.T) {
			got, err := Run(t.Context(), req)
			if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(got.Report, "# Review: no verdict") {
				t.Errorf("got %v, want %q", err, want)
			}
			if len(got.Findings) != 1 || got.Findings[0].Title != "leaks" || len(got.Usage) != len(req.Reviewers) {
				t.Errorf("%s: kept %+v and %+v", want, got.Findings, got.Usage)
			}
		})
	}
}

func TestAFailureCancelsTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		refused := errors.New("401")
		slow, start := says(accept, ""), time.Now()
		slow.takes = time.Hour
		failing := &fake{takes: callTime, reply: func(engine.Request) (string, error) { return accept, refused }}
		_, err := Run(t.Context(), request(t, 25, slow, failing))
		if !errors.Is(err, refused) || time.Since(start) != callTime || len(slow.prompts) > partsAtOnce {
			t.Errorf("got %v after %s and %d calls", err, time.Since(start), len(slow.prompts))
		}
	})
}

func TestNothingAskedIsNoAccept(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(cancelled, request(t, 1, says(accept, ""))); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	for _, req := range []Request{request(t, 1), {Reviewers: []Reviewer{{Name: "codex", Engine: says(accept, "")}}}} {
		if _, err := Run(t.Context(), req); err == nil {
			t.Errorf("no error for %d prompts and %d reviewers", len(req.Prompts), len(req.Reviewers))
		}
	}
}

// BenchmarkDual reports a dual review's time as a multiple of one call's.
func BenchmarkDual(b *testing.B) {
	for _, c := range []struct{ name, first string }{{"clean", accept}, {"findings", blocker}} {
		b.Run(c.name, func(b *testing.B) {
			timed := func(req Request) time.Duration {
				start := time.Now()
				if _, err := Run(b.Context(), req); err != nil {
					b.Fatal(err)
				}
				return time.Since(start)
			}
			single, dual := request(b, 1, says(c.first, confirm)), request(b, 1, says(c.first, confirm), says(c.first, confirm))
			var one, two time.Duration
			for b.Loop() {
				one, two = one+timed(single), two+timed(dual)
			}
			b.ReportMetric(float64(two)/float64(one), "x-one-call")
		})
	}
}

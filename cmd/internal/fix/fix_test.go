package fix

import (
	"slices"
	"strings"
	"testing"

	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

func TestATestCountMayNotFall(t *testing.T) {
	run := func(result record.Result, tests int) []record.Record {
		return []record.Record{{Result: result, Run: &record.Run{Command: "test", Tests: tests}}}
	}
	pass := func(tests int) []record.Record { return run(record.Pass, tests) }
	fail := func(tests int) []record.Record { return run(record.Fail, tests) }
	for name, c := range map[string]struct {
		newestFirst [][]record.Record
		fell        bool
	}{
		"mended":                            {[][]record.Record{pass(4), fail(4), pass(3)}, false},
		"deleted":                           {[][]record.Record{pass(3), fail(4), pass(3)}, true},
		"deleted behind an early stop":      {[][]record.Record{pass(3), fail(2), nil, pass(4)}, true},
		"deleted in an earlier round":       {[][]record.Record{pass(3), fail(0), fail(4), pass(3)}, true},
		"deleted, and others still fail":    {[][]record.Record{fail(3), fail(4)}, true},
		"removed by the user before":        {[][]record.Record{pass(3), pass(3), pass(9)}, false},
		"stops early after a pass":          {[][]record.Record{fail(1), pass(4)}, false},
		"does not compile":                  {[][]record.Record{fail(0), fail(4)}, false},
		"counted only when failing":         {[][]record.Record{pass(0), fail(1), pass(0)}, false},
		"no longer counted, as it once was": {[][]record.Record{pass(0), fail(4), pass(3)}, true},
	} {
		if why := countFell(c.newestFirst[0], c.newestFirst[1:]); (why != "") != c.fell {
			t.Errorf("%s: %q", name, why)
		}
	}
}

func TestForbiddenPaths(t *testing.T) {
	rules := policy.Policy{Signing: policy.Signing{Signers: "./keys/signers"}, Review: policy.Review{Rules: policy.Text{"docs/rules.md"}}}
	forbidden := []string{".twoengines.toml", "keys/signers", "docs/Rules.md", "web/AGENTS.md", ".claude/settings.json", ".github/hooks/a.json"}
	ordinary := []string{"main.go", "docs/agents.txt", "claude/client.go", ".github/workflows/ci.yml", "sub/.twoengines.toml"}
	if got := forbiddenPaths(slices.Concat(ordinary, forbidden), rules); !slices.Equal(got, forbidden) {
		t.Errorf("got %q", got)
	}
}

func FuzzParseReplies(f *testing.F) {
	findings := []record.Finding{{Key: "aaaa1111"}, {Key: "bbbb2222"}}
	const sample = "Done.\r\n- **Reply to `aaaa1111`:** it is\r\ncapped.\r\n\r\nMore.\nReply cccc3333: unknown\nReply bbbb2222:\n"
	if got := parseReplies(sample, findings); !slices.Equal(got, []reply{{"aaaa1111", "it is\r\ncapped."}}) {
		f.Errorf("got %q", got)
	}
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		replies := parseReplies(text, findings)
		for _, r := range replies {
			if len(replies) > len(findings) || r.Reason == "" || !strings.Contains(text, r.ID) {
				t.Fatalf("%q gives %q", text, replies)
			}
		}
	})
}

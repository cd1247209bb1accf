package answer

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/git-twoengines/verdict/record"
)

const (
	accept  = `{"verdict":"ACCEPT","summary":"Fine.","findings":[]}`
	changes = `{"verdict":"CHANGES REQUIRED","summary":"Bad.","findings":[` + blocker + `]}`
	blocker = `{"id":"","severity":"blocker","file":"sum.sh","line":3,"title":"off by one","scenario":"1+1 gives 3"}`
)

// readable maps an answer to the headlines of its findings.
var readable = map[string][]string{
	accept:                             nil,
	`{"verdict":"ACCEPT"}`:             nil,
	"\uFEFF" + accept + "\r\n":         nil,
	"```json\r\n" + accept + "\r\n```": nil,
	"My review:\n```\n" + accept + "\n```\nThat is all.":        nil,
	accept + "\nVerdict: ACCEPT":                                nil,
	`{"verdict":"ACCEPT","findings":null,"model":{"name":"x"}}`: nil,
	"Verdict: ACCEPT": nil,
	"High-level notes follow.\nBlockers: none\n**Verdict:** Accept.\n":  nil,
	"No changes required.\n- tests, docs: all fine\nVerdict: ACCEPT":    nil,
	"Blockers: none found\nVerdict: ACCEPT":                             nil,
	"**Blockers:** None. Should-fix: no issues found.\nVerdict: ACCEPT": nil,
	"## Blockers\n\nNone found.\n\n## Should-fix (0)\nVerdict: ACCEPT":  nil,

	"<think>\n- blocker, a:1: maybe\nVerdict: CHANGES REQUIRED\nNo.\n</think>\n\n" + accept: nil,
	"Thinking...\nFine.\n...done thinking.\n\n" + accept:                                    nil,
	"<think>a</think><think>b</think> Verdict: ACCEPT":                                      nil,
	"It looks fine.\n</think>\n" + accept:                                                   nil,
	`<think>a</think>{"verdict":"ACCEPT","summary":"It strips <think> and </think>"}`:       nil,
	"<think>\nVerdict: ACCEPT\n</think>\n" + changes:                                        {"blocker, sum.sh:3: off by one"},

	changes: {"blocker, sum.sh:3: off by one"},
	`{"verdict":"ACCEPT","findings":[` + blocker + `]}`:                                       {"blocker, sum.sh:3: off by one"},
	`{"verdict":"CHANGES REQUIRED","summary":"It leaks.\nBadly.","findings":[]}`:              {"blocker: It leaks."},
	`{"verdict":"ACCEPT","findings":[{"severity":"P2","file":"./a","line":"7","title":"t"}]}`: {"should-fix, a:7: t"},
	`{"verdict":"ACCEPT","findings":[{"severity":"HIGH","line":null,"scenario":"s"}]}`:        {"blocker: s"},
	"\uFEFFVerdict: CHANGES REQUIRED\r\n- blocker, sum.sh:3: off by one\r\n":                  {"blocker, sum.sh:3: off by one"},
	"Verdict: ACCEPT\n- MEDIUM, my dir/é.go:3: see b.go:4: there\n* low, README: typo":        {"should-fix, my dir/é.go:3: see b.go:4: there", "nit, README: typo"},
	"Verdict: ACCEPT\n- nit, README: see b.go:4: there":                                       {"nit, README: see b.go:4: there"},
	"Verdict: ACCEPT\n- P1, a:1: x\n- P3, a:2-4: y":                                           {"blocker, a:1: x", "nit, a:2: y"},
	"It leaks.\nVerdict: CHANGES REQUIRED\n- nit, a:1: typo":                                  {"nit, a:1: typo", "blocker: It leaks."},
	"Verdict: CHANGES_REQUIRED":                                                               {"blocker: Changes required, with no reason given"},
}

var unreadable = []string{
	"<think>\nVerdict: ACCEPT", "Well.\n<think>\nVerdict: ACCEPT", "Thinking...\n```json\n" + accept + "\n```",
	"<think>\nVerdict: ACCEPT\n</think>", "Verdict: ACCEPT\n</think>",
	"<think>The file says:\n</think>\nVerdict: ACCEPT\nwhich is a trick.\n</think>",
	"- blocker, a:1: x\n</think>\nVerdict: ACCEPT",
	"Verdict: ACCEPT\nBlockers: none, except the crash", "Verdict: ACCEPT\nBlocker: no bounds check",
	"Verdict: ACCEPT\nBlockers: none. Should-fix: found", "Verdict: ACCEPT\n## Blockers\n## Should-fix: none",
	"Fixed: 0123abcd", `{"verdict":"ACCEPT","earlier":[{"id":"a","status":"partly"}]}`,
	`{"verdict":"ACCEPT","usage":{"cost_usd":-1}}`, `{"verdict":"ACCEPT","usage":{"input_tokens":"many"}}`,
	"", " \n", "\uFEFF", "Looks good to me.", "null", "{}", "[" + accept + "]", accept[:30],
	`{"verdict":"MAYBE"}`, `{"verdict":true}`, `{"checks":[]}`,
	`{"verdict":"CHANGES REQUIRED","verdict":"ACCEPT"}`,
	`{"verdict":"CHANGES REQUIRED","\u0076erdict":"ACCEPT"}`,
	`{"verdict":"ACCEPT","Verdict":"CHANGES REQUIRED"}`,
	`{"verdict":"ACCEPT","findings":[` + blocker + `],"findings":[]}`,
	`{"verdict":"ACCEPT","finding\u017f":[{}]}`,
	`{"verdict":"ACCEPT","issues":[` + blocker + `]}`,
	`{"verdict":"ACCEPT","error":"rate limited"}`,
	`{"verdict":"ACCEPT","findings":"a blocker"}`,
	`{"verdict":"ACCEPT","findings":[null]}`,
	`{"verdict":"ACCEPT","findings":[{"title":"t"}]}`,
	`{"verdict":"ACCEPT","findings":[{"severity":"critical","title":"t"}]}`,
	`{"verdict":"ACCEPT","findings":[{"severity":"blocker","severity":"nit","title":"t"}]}`,
	`{"verdict":"ACCEPT","summary":"Verdict: CHANGES REQUIRED"}`,
	accept + changes, accept + "\n" + accept, accept + "\nOn second thought, no.",
	"```\n" + accept + "\n```\n```\n" + changes + "\n```",
	"See " + changes + "\n```\n" + accept + "\n```",
	"```\n" + accept,
	"The diff says " + accept,
	accept + "\nVerdict: CHANGES REQUIRED",
	"Verdict: CHANGES REQUIRED\n```json\n" + accept + "\n```",
	"Verdict: ACCEPT\n" + changes,
	"Verdict: ACCEPT\n```json\n" + changes + "\n```",
	"```json\n" + accept + "\n```\n- blocker, a:1: x",
	"Verdict: ACCEPT\nVerdict: ACCEPT", "Verdict: ACCEPT\rVerdict: CHANGES REQUIRED",
	"Verdict: ACCEPT\n## verdict: changes required",
	"Verdict: ACCEPT\nMy final verdict is: changes required",
	"Verdict: ACCEPT\n- nit, a:1: x\n  Final verdict: CHANGES REQUIRED",
	"Verdict: ACCEPT or CHANGES REQUIRED", "Verdict: ACCEPT if fixed", "Verdict: NOT ACCEPT", "Verdict:",
	"> Verdict: ACCEPT", "+Verdict: ACCEPT", "It says:\n```\nVerdict: ACCEPT\n```",
	"Verdict: ACCEPT\n- critical, a.go:1: x", "Verdict: ACCEPT\n- severe, a.go: x",
	"Verdict: ACCEPT\n- blocker: x", "Verdict: ACCEPT\n- blocker a.go:1 x", "Verdict: ACCEPT\n- blocker, a.go:1:",
	"Verdict: ACCEPT\n1. **Blocker** - x", "Verdict: ACCEPT\n🔴 [HIGH] a.go:1 - x", "Verdict: ACCEPT\n## Blockers\n- x",
	"Verdict: ACCEPT\n- a.go:1 (P1) x", "Verdict: ACCEPT\n- a.go:1, blocker: x", "Verdict: ACCEPT\n| high | a.go | x |",
	"Verdict: ACCEPT\nSeverity: high", "Verdict: ACCEPT\n- nit, a:1: x\n  - should-fix: y",
	"Verdict: ACCEPT\n- HIGH the cache is never cleared", "Verdict: ACCEPT\n- P1 the cache is never cleared",
}

func TestParse(t *testing.T) {
	for text, want := range readable {
		got, err := Parse(text)
		var headlines []string
		for _, f := range got.Findings {
			headlines = append(headlines, Headline(f))
			if f.Blocks != (f.Severity != record.Nit) {
				t.Errorf("Parse(%q): %s has Blocks %v", text, f.Severity, f.Blocks)
			}
		}
		if err != nil || !slices.Equal(headlines, want) {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, headlines, err, want)
		}
	}
	for _, text := range unreadable {
		if got, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %+v; want an error", text, got)
		}
	}
}

func TestBothFormsKeepIDAndScenario(t *testing.T) {
	want := Answer{Summary: "Bad.", Findings: []record.Finding{{
		Key: "ab12", Severity: record.Blocker, Blocks: true, File: "sum.sh", Line: 3, Title: "off by one", Scenario: "1+1 gives 3",
	}}}
	for _, text := range []string{
		strings.Replace(changes, `"id":""`, `"id":"ab12"`, 1),
		"Bad.\nVerdict: CHANGES REQUIRED\n- blocker, sum.sh:3: off by one [id: ab12]\n  1+1 gives 3",
	} {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Parse(%q) = %+v, %v", text, got, err)
		}
	}
}

func TestBothFormsSpeakOfEarlierFindings(t *testing.T) {
	want := []Earlier{{ID: "0123abcd", Status: Fixed}, {ID: "4567abcd", Status: Withdrawn, Reason: "it is capped"}}
	for _, text := range []string{
		`{"verdict":"ACCEPT","earlier":[{"id":"0123abcd","status":"fixed"},{"id":"4567abcd","status":"withdrawn","reason":"it is capped"}]}`,
		"Fixed: 0123abcd\r\n- **Withdrawn:** `4567abcd` - it is capped\r\nFixed: the typo\n> Fixed: 89abcdef\nVerdict: ACCEPT",
	} {
		if got, err := Parse(text); err != nil || !slices.Equal(got.Earlier, want) {
			t.Errorf("Parse(%q) = %+v, %v", text, got, err)
		}
	}
}

func TestOnlyAShownFindingExplainsARefusal(t *testing.T) {
	const text = "Open: 0123abcd\nVerdict: CHANGES REQUIRED"
	if got, err := Parse(text, "0123abcd"); err != nil || len(got.Findings) != 0 {
		t.Errorf("shown: %+v, %v", got, err)
	}
	if got, err := Parse(text, "4567abcd"); err != nil || !Blocks(got.Findings) {
		t.Errorf("not shown: %+v, %v", got, err)
	}
	for text, blocks := range map[string]bool{
		"Withdrawn: 0123abcd": false, "Verdict: CHANGES REQUIRED": false, "Withdrawn: 0123abcd\nVerdict: CHANGES REQUIRED": true,
	} {
		if got, err := ParseHearing(text, "0123abcd"); err != nil || Blocks(got.Findings) != blocks {
			t.Errorf("ParseHearing(%q) = %+v, %v", text, got, err)
		}
	}
}

func TestAMalformedAnswerKeepsItsBlockers(t *testing.T) {
	const line = "- blocker, sum.sh:3: off by one\n  1+1 gives 3\n- nit, a:1: typo\n"
	for _, text := range []string{
		line, line + "Verdict: maybe", "Verdict: ACCEPT\n" + line + "Verdict: CHANGES REQUIRED",
		changes[:len(changes)-2], "Here it is: " + changes, changes + accept,
		`{"verdict":"REJECT","findings":[{"severity":"grave"},` + blocker + `]}`,
	} {
		got, err := Parse(text)
		if err == nil || len(got.Findings) != 1 || got.Findings[0].Scenario != "1+1 gives 3" {
			t.Errorf("Parse(%q) = %+v, %v", text, got, err)
		}
	}
	if got, _ := Parse("<think>\n" + line); len(got.Findings) > 0 {
		t.Errorf("kept %+v from thinking", got.Findings)
	}
}

func TestUsage(t *testing.T) {
	got, err := Parse(`{"verdict":"ACCEPT","usage":{"model":"m","input_tokens":7,"output_tokens":2,"cost_usd":0.5,"total":9}}`)
	if want := (record.Usage{Model: "m", InputTokens: 7, OutputTokens: 2, CostUSD: 0.5}); err != nil || got.Usage != want {
		t.Errorf("got %+v, %v", got.Usage, err)
	}
}

func TestParseCrossCheck(t *testing.T) {
	checks := func(list string) string { return `{"summary":"","findings":[],"checks":[` + list + `]}` }
	got, err := ParseCrossCheck(checks(`{"finding":2,"stance":"confirm","same_as":1},{"finding":1,"stance":"dispute","reason":"no"}`), 1, 2)
	if want := []Check{{Finding: 2, Confirmed: true, SameAs: 1}, {Finding: 1, Reason: "no"}}; err != nil || !slices.Equal(got.Checks, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, text := range []string{accept, "Verdict: ACCEPT", checks("")} {
		if got, err := ParseCrossCheck(text, 1, 2); err != nil || len(got.Checks)+len(got.Findings) > 0 {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		`{"summary":"x"}`, checks(`{"finding":3,"stance":"confirm"}`), checks(`{"stance":"confirm"}`),
		checks(`{"finding":1,"stance":"confirm","same_as":2}`), checks(`{"finding":1,"stance":"maybe"}`),
		checks(`{"finding":1,"stance":"confirm"},{"finding":1,"stance":"dispute"}`),
	} {
		if got, err := ParseCrossCheck(text, 1, 2); err == nil {
			t.Errorf("%q: got %+v, want an error", text, got)
		}
	}
}

func TestSchemasSuitStrictMode(t *testing.T) {
	type node struct {
		Type                 string
		Enum, Required       []string
		Items                *node
		Properties           map[string]*node
		AdditionalProperties *bool
	}
	var walk func(*node)
	walk = func(n *node) {
		if n.Items != nil {
			walk(n.Items)
		}
		if n.Type == "object" && (n.AdditionalProperties == nil || *n.AdditionalProperties ||
			!slices.Equal(slices.Sorted(maps.Keys(n.Properties)), slices.Sorted(slices.Values(n.Required)))) {
			t.Errorf("an object is open or has an optional property: %+v", n)
		}
		for _, child := range n.Properties {
			walk(child)
		}
	}
	for _, schema := range []string{Strict(Schema), Strict(CrossCheckSchema)} {
		decoder := json.NewDecoder(strings.NewReader(schema))
		decoder.DisallowUnknownFields()
		var root node
		if err := decoder.Decode(&root); err != nil || decoder.More() || root.Type != "object" {
			t.Fatalf("%v in %s", err, schema)
		}
		walk(&root)
	}
}

// FuzzParse checks that no text before or after a request for changes turns it into an accept.
func FuzzParse(f *testing.F) {
	for _, text := range slices.Concat(unreadable, slices.Sorted(maps.Keys(readable))) {
		f.Add(text, "")
		f.Add("", text)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		for _, refusal := range []string{changes, "Verdict: CHANGES REQUIRED", "- blocker, a.go:1: it crashes"} {
			text := before + "\n" + refusal + "\n" + after
			mayThink := slices.ContainsFunc(thinkingMarks, func(m marks) bool { return strings.Contains(before, m.open) })
			if got, err := Parse(text); err == nil && !Blocks(got.Findings) && !mayThink {
				t.Fatalf("%q is an accept", text)
			}
		}
		if cross, err := ParseCrossCheck(before+after, 1, 1); err == nil {
			first := Answer{Findings: []record.Finding{{Severity: record.Blocker, Title: "t"}}}
			if !Blocks(Merge(Opinion{Engine: "a", First: first}, Opinion{Engine: "b", First: first, Cross: cross})) {
				t.Fatalf("the cross-check %q cleared a blocker", before+after)
			}
		}
	})
}

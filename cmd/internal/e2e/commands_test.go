//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// The package comment describes these commands.
func commands() map[string]func(*testscript.TestScript, bool, []string) {
	plain := func(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
		return func(ts *testscript.TestScript, negated bool, args []string) {
			if negated {
				ts.Fatalf("this command cannot be negated")
			}
			run(ts, args)
		}
	}
	return map[string]func(*testscript.TestScript, bool, []string){
		"reply": plain(cmdReply), "requests": plain(cmdRequests), "expand": plain(cmdExpand), "recipe": plain(cmdRecipe),
	}
}

type mockKey struct{}

// parseSpeaker parses flags, then ENGINE and ROLE, and returns what follows.
func parseSpeaker(ts *testscript.TestScript, flags *flag.FlagSet, args []string) (*mock, speaker, []string) {
	ts.Check(flags.Parse(args))
	m, _ := ts.Value(mockKey{}).(*mock)
	who := speaker{flags.Arg(0), flags.Arg(1)}
	if m.conversations[who] == nil {
		ts.Fatalf("want an engine, then reviewer or builder; got %q", args)
	}
	return m, who, flags.Args()[2:]
}

func cmdReply(ts *testscript.TestScript, args []string) {
	flags := flag.NewFlagSet("reply", flag.ContinueOnError)
	always := flags.Bool("always", false, "")
	tokens := flags.Int("tokens", 100, "")
	m, who, args := parseSpeaker(ts, flags, args)
	word := func() (first string) {
		if len(args) == 0 {
			ts.Fatalf("the reply is incomplete")
		}
		first, args = args[0], args[1:]
		return first
	}
	next := reply{tokens: *tokens}
	for next.kind == "" || len(args) > 0 {
		switch next.kind = word(); next.kind {
		case "answer":
			next.parts = append(next.parts, part{kind: next.kind, text: ts.ReadFile(word())})
		case "say":
			next.parts = append(next.parts, part{kind: "prose", text: ts.ReadFile(word())})
		case "prose", "think", "shell", "read", "write":
			next.parts = append(next.parts, part{kind: next.kind, text: word()})
		case "tool":
			next.parts = append(next.parts, part{kind: next.kind, tool: word(), text: word()})
		case "status":
			status, err := strconv.Atoi(word())
			ts.Check(err)
			next.status, next.message = status, word()
		case "empty", "overflow", "quota", "hang", "cut":
		default:
			ts.Fatalf("no such reply: %s", next.kind)
		}
	}
	m.enqueue(who, next, *always)
}

func cmdRequests(ts *testscript.TestScript, args []string) {
	flags := flag.NewFlagSet("requests", flag.ContinueOnError)
	count, last := flags.Int("count", -1, ""), flags.Bool("last", false, "")
	m, who, _ := parseSpeaker(ts, flags, args)
	requests := m.drain(who)
	switch {
	case *count >= 0 && len(requests) != *count:
		ts.Fatalf("the %s %s made %d requests, want %d", who.engine, who.role, len(requests), *count)
	case *count < 0 && len(requests) == 0: // or `! stdout` would prove nothing
		ts.Fatalf("the %s %s made no request", who.engine, who.role)
	case *last:
		requests = requests[max(0, len(requests)-1):]
	}
	fmt.Fprint(ts.Stdout(), strings.Join(requests, "\n"))
}

func cmdExpand(ts *testscript.TestScript, files []string) {
	variable := regexp.MustCompile(`\$\{\w+\}`)
	for _, file := range files {
		text := variable.ReplaceAllStringFunc(ts.ReadFile(file), func(name string) string {
			return ts.Getenv(strings.Trim(name, "${}"))
		})
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
	}
}

func cmdRecipe(ts *testscript.TestScript, names []string) {
	page, err := os.ReadFile("../../../docs/engine-recipes.md")
	ts.Check(err)
	for _, name := range names {
		_, rest, found := strings.Cut(string(page), "```bash\n# "+name+"\n")
		if !found {
			ts.Fatalf("the page has no recipe %s", name)
		}
		script, _, _ := strings.Cut(rest, "```")
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(script), 0o600))
	}
}

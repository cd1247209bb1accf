// Package prompt writes what a reviewing engine is asked. The same input
// always gives the same bytes, so two engines can be asked the same thing.
package prompt

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"strings"

	"example.com/git-twoengines/runner/patch"
)

var (
	//go:embed text/opening.txt
	openingText string
	//go:embed text/review.txt
	reviewText string
	//go:embed text/plan.txt
	planText string
	//go:embed text/answer.txt
	answerText string
	//go:embed text/cross.txt
	crossText string
	//go:embed text/finding.txt
	findingText string
)

const (
	// DefaultMaxBytes leaves a model room to read files and to think.
	DefaultMaxBytes = 400_000
	// hardLimit is the number of characters above which Codex refuses a prompt.
	hardLimit = 1 << 20
	// maxPart leaves room under hardLimit for a cross-check's findings.
	maxPart = hardLimit - 200_000
)

// Input is the material for a review.
type Input struct {
	Instructions string // replaces the built-in ones; the answer format still follows
	Rules        []Rule
	Scope        string // one line, such as "commits a..b"
	Messages     []Message
	Patch        patch.Patch
	Delta        *Delta // set if Patch is only what differs from accepted work
	Earlier
	MaxBytes int // of one prompt; zero means DefaultMaxBytes
}

// Rule is a file of project rules, from a commit that has landed.
type Rule struct{ Name, Text string }

// Message is a commit's id and message.
type Message struct{ ID, Text string }

// Set is the prompts of one review. An accept needs an answer to each.
type Set []Part

// Part is one prompt.
type Part struct {
	shared string // what every part of the review starts with
	place  string // such as "part 2 of 3"; empty if it is the only part
	diff   string
	fence  fence
	input  *Input // nil if there is no diff to split
}

// Place tells a part from the others, as in "part 2 of 3". It is empty for the only one.
func (p Part) Place() string { return p.place }

// material is everything before the answer format.
func (p Part) material() string {
	const note = "Other reviews cover the other parts. Judge this one, and read the checkout for the rest. " +
		"Leave an earlier finding to another part only if that part has all of its file's diff.\n\n"
	switch {
	case p.input == nil:
		return p.shared
	case p.place == "":
		return p.shared + section("Diff", p.fence.around("diff", p.diff))
	}
	return p.shared + section("Diff, "+p.place, note+p.fence.around("diff", p.diff))
}

// Text is what an engine is sent.
func (p Part) Text() string {
	return p.material() + section("Your answer", answerText+"\n"+findingText)
}

// Size is the number of bytes in all the prompts.
func (s Set) Size() int {
	size := 0
	for _, part := range s {
		size += len(part.Text())
	}
	return size
}

// Build returns the prompts for a review of in.Patch: one if it fits, else
// several that between them hold every line.
func Build(in Input) (Set, error) {
	limit := min(cmp.Or(max(in.MaxBytes, 0), DefaultMaxBytes), maxPart)
	f := newFence(in)
	shared := f.opening(cmp.Or(strings.TrimSpace(in.Instructions), reviewText), in.Rules) +
		f.delta(in.Delta) + f.change(in, limit) + f.earlier(in.Earlier)
	part := func(place, diff string) Part { return Part{shared, place, diff, f, &in} }
	if len(part("", "").Text())+in.Patch.Size() <= limit {
		return Set{part("", join(in.Patch.Files))}, nil
	}

	fixed := len(part("part 99999 of 99999", "").Text())
	room := limit - fixed
	if room < max(limit/10, minRoom) {
		return nil, fmt.Errorf("the instructions, project rules, commit messages and earlier findings take %d of "+
			"the %d bytes that a prompt holds, which leaves no room for the diff: shorten the rules, "+
			"or review fewer commits at a time", fixed, limit)
	}
	diffs := split(in.Patch.Files, room)
	set := make(Set, len(diffs))
	for i, diff := range diffs {
		set[i] = part(fmt.Sprintf("part %d of %d", i+1, len(diffs)), diff)
	}
	return set, nil
}

// Resize returns the same review in prompts of at most maxBytes; zero means the default.
func (s Set) Resize(maxBytes int) (Set, error) {
	if len(s) == 0 || s[0].input == nil || s[0].input.MaxBytes == maxBytes {
		return s, nil
	}
	in := *s[0].input
	in.MaxBytes = maxBytes
	return Build(in)
}

// Plan returns the prompt for a review of a plan.
func Plan(plan string, rules []Rule) (Set, error) {
	f := newFence(Input{Instructions: plan, Rules: rules})
	part := Part{shared: f.opening(planText, rules) + section("Plan", f.around("plan", patch.Visible(plan))), fence: f}
	size := len(part.Text())
	if size > DefaultMaxBytes {
		return nil, fmt.Errorf("the plan and project rules take %d bytes and a prompt holds %d: shorten the plan", size, DefaultMaxBytes)
	}
	return Set{part}, nil
}

// fence marks off untrusted text. It is a digest of that text, which therefore
// cannot contain it.
type fence string

func newFence(in Input) fence {
	delta := in.Delta
	in.Delta = nil // it would print as an address
	return fenceFor(in, delta)
}

func fenceFor(material ...any) fence {
	digest := sha256.Sum256(fmt.Append(nil, material...))
	return fence(fmt.Sprintf("%x", digest[:12]))
}

func (f fence) around(name, text string) string {
	// An engine has seen the fence, and may quote it in a finding.
	text = strings.ReplaceAll(text, string(f), "[fence]")
	return fmt.Sprintf("<<<%s %s\n%s\n%s>>>\n", f, name, strings.TrimSuffix(text, "\n"), f)
}

func section(heading, text string) string {
	return "\n# " + heading + "\n\n" + strings.TrimRight(text, "\n") + "\n"
}

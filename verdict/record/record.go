// Package record defines the evidence that git twoengines keeps in git notes
// and its one-line encoding. docs/record-format.md is the specification: a
// line that a released version wrote stays readable for ever.
package record

import (
	"slices"
	"strings"
	"time"
)

// Result is the word that follows the kind. A finding's is its Severity.
type Result string

// The results, in the order of the kinds that take them.
const (
	Pass            Result = "PASS"
	Fail            Result = "FAIL"
	Accept          Result = "ACCEPT"
	ChangesRequired Result = "CHANGES REQUIRED"
	Withdrawn       Result = "WITHDRAWN"
	Waived          Result = "WAIVED"
	Revoked         Result = "REVOKED"
	Committed       Result = "COMMITTED"
)

// Record is one line of evidence. Of its parts, the one that belongs to Kind is set.
type Record struct {
	Time   time.Time `json:"time"` // for people; decisions never order by it
	Kind   Kind      `json:"kind"`
	Result Result    `json:"result"`

	Run     *Run     `json:"run,omitempty"` // tests and checks
	Review  *Review  `json:"review,omitempty"`
	Finding *Finding `json:"finding,omitempty"`
	Waiver  *Waiver  `json:"waiver,omitempty"`
	Reply   *Reply   `json:"reply,omitempty"`
	Ruling  *Ruling  `json:"ruling,omitempty"`
	Round   *Round   `json:"round,omitempty"`
	Link    *Link    `json:"link,omitempty"`
	Builder string   `json:"builder,omitempty"` // built records
	Spent   *Usage   `json:"spent,omitempty"`   // by the builder, where fix called it

	By       string   `json:"by"`                 // "Name <email>" of whoever ran the tool
	Replaces []string `json:"replaces,omitempty"` // ids of the records this one saw and supersedes
	Base     string   `json:"base,omitempty"`     // start of the range a review or range check covered
	Tip      string   `json:"tip,omitempty"`      // the landed tip it ran against; empty before a first push
	NotFor   string   `json:"not_for,omitempty"`  // a branch on whose history it has no bearing
	Tree     string   `json:"tree,omitempty"`
	Commit   string   `json:"commit"`
	Nonce    string   `json:"-"` // tells apart identical runs in one second, and salts the digest of the words

	Target string `json:"target,omitempty"` // the branch it was made for
	// UsualTip is the newest commit of the range that the usual target had, if it was made for another.
	UsualTip string `json:"usual_tip,omitempty"`
	// OnTarget means that the commit was already the tip of a target that no remote has.
	OnTarget bool `json:"on_target,omitempty"`
	// Late means that the commit had landed without the gate. Tip is then the commit before the range.
	Late  bool   `json:"late,omitempty"`
	Trees string `json:"-"` // digest of the trees of the range, by which a forge's rebase is known

	// WordsFrom names the earlier commits whose words this record repeats. The
	// words go only to a remote that has those commits too.
	WordsFrom []string `json:"words_from,omitempty"`
	// Wordless means that this clone has the record only in the form without its words.
	Wordless bool `json:"wordless,omitempty"`

	ID        string `json:"id"`                  // digest of all the above, set by Seal and Parse
	Signature string `json:"signature,omitempty"` // id of the blob that holds the signature
	body      string // the stored bytes before the id
	signed    string // the bytes that the id covers
	hasWords  bool
	version   string
}

// Run is what a test or check command did.
type Run struct {
	Name     string        `json:"name,omitempty"` // of a check or a suite
	Tests    int           `json:"tests"`          // zero when the output gave no count
	Took     time.Duration `json:"took_ns"`
	Command  string        `json:"command"`
	Exit     int           `json:"exit"`
	Why      string        `json:"why,omitempty"` // what failed it, beyond its exit status
	CountRE  string        `json:"count_re,omitempty"`
	MinTests int           `json:"min_tests"`
	Setup    string        `json:"setup,omitempty"`
	Isolated bool          `json:"isolated"`
	Failures bool          `json:"failures,omitempty"` // a runner reported failing tests
	Flaky    bool          `json:"flaky,omitempty"`    // it passed only on a retry

	commandID, countREID, setupID storedDigest
}

// Repeats reports whether the run had the same command as an earlier one and left none of its tests out.
// Some runners count tests only when they fail, so a pass that gave no count is taken at its word.
func (r Run) Repeats(earlier Run) bool {
	uncounted := r.Tests == 0 && r.MinTests > 0
	return r.CommandID() == earlier.CommandID() && r.CountREID() == earlier.CountREID() &&
		(r.Tests >= earlier.Tests || uncounted)
}

// InFirstFormat reports whether the first release stored the record.
func (r Record) InFirstFormat() bool { return r.version == firstVersion }

// Review is one verdict on Base..Commit, from one engine or a cross-checked pair.
type Review struct {
	Engines  []string      `json:"engines"`
	Builders []string      `json:"builders"`
	Summary  string        `json:"summary"`
	Round    int           `json:"round"`
	Stalled  int           `json:"stalled"` // rounds in a row that left no fewer findings open
	Took     time.Duration `json:"took_ns"`
	Usage    []Usage       `json:"usage"`
	Sandbox  string        `json:"sandbox,omitempty"`   // set when the reviewer could do more than read
	OwnRules bool          `json:"own_rules,omitempty"` // it was given the commit's own rules, under a policy waiver
	Prompt   string        `json:"prompt,omitempty"`    // the file that replaced the built-in instructions

	Makers        Makers   `json:"makers,omitempty"` // of the reviewers' models
	BuilderMakers Makers   `json:"builder_makers,omitempty"`
	FallbackFrom  []string `json:"fallback_from,omitempty"` // engines that were asked first, and failed

	// Rules identifies the instructions, project rules and policy that it was made under.
	Rules Digest `json:"rules,omitempty"`
	// A delta review was shown only what differs from these accepted commits. FromReviews has the ids of their ACCEPTs.
	FromCommits []string `json:"from_commits,omitempty"`
	FromReviews []string `json:"from_reviews,omitempty"`
	// NothingReviewed means that no engine was asked, because the policy excludes every changed file.
	NothingReviewed bool `json:"nothing_reviewed,omitempty"`

	Unseen
	MoreUnseen   int      `json:"more_unseen,omitempty"`
	ExcludeRules []string `json:"exclude_rules,omitempty"` // the patterns in force, if any path matched

	Fixed     []string  `json:"fixed,omitempty"`     // keys of earlier findings it was shown and did not raise
	Withdrawn []string  `json:"withdrawn,omitempty"` // keys of those of its findings that their engines have withdrawn
	Previous  []string  `json:"previous,omitempty"`  // the Round.Ref of each round that it follows
	Files     string    `json:"-"`                   // the work.Outline of the whole range
	FixCosts  []FixCost `json:"fix_costs,omitempty"` // since the rounds before it
	Findings  []string  `json:"findings,omitempty"`  // record ids, so that a lost line is noticed
	Report    string    `json:"report,omitempty"`    // id of the blob that holds the full report

	excludeRulesID storedDigest
}

// Builders that are not engines.
const (
	Human          = "human"
	UnknownBuilder = "unknown"
)

// Usage is what one engine spent, as far as its CLI says. Zero means not reported.
type Usage struct {
	Engine       string  `json:"engine"`
	Model        string  `json:"model,omitempty"`
	Calls        int     `json:"calls"`
	InputTokens  int     `json:"input_tokens"` // cached ones included
	CachedTokens int     `json:"cached_tokens"`
	OutputTokens int     `json:"output_tokens"`
	CostUSD      float64 `json:"cost_usd"`
}

// Severity ranks a finding.
type Severity string

// The severities, worst first.
const (
	Blocker   Severity = "blocker"
	ShouldFix Severity = "should-fix"
	Nit       Severity = "nit"
)

// Rank orders severities: the lower, the worse.
func (s Severity) Rank() int { return slices.Index([]Severity{Blocker, ShouldFix, Nit}, s) }

// MessageFile is the File of a finding about a commit message, not the code.
const MessageFile = "COMMIT_MESSAGE"

// Finding is one problem that a review raised.
type Finding struct {
	Key      string   `json:"id"` // the short id people type; the same in every round
	Severity Severity `json:"severity"`
	Blocks   bool     `json:"blocks"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Title    string   `json:"title"`
	Scenario string   `json:"scenario,omitempty"`
	Anchor   string   `json:"-"` // digest of the source line, which survives a move

	RaisedBy    []string `json:"raised_by"`
	ConfirmedBy string   `json:"confirmed_by,omitempty"`
	DisputedBy  string   `json:"disputed_by,omitempty"`
	Dispute     string   `json:"dispute,omitempty"` // the disputing engine's reason

	// What it was last raised on, in the forms of package work: the whole range's Change,
	// that of its own file if it has one, and the range's Outline.
	Work, Change, Files string `json:"-"`

	fileID storedDigest
}

// What a waiver can name besides a finding's key.
const (
	WaivePolicy = "policy"
	WaiveReview = "review"
)

// Waiver is a person's decision to go on despite something.
type Waiver struct {
	Of     string `json:"of"` // a finding's key, WaivePolicy or WaiveReview
	Reason string `json:"reason"`
	Who    string `json:"who"`              // who decided; By differs once a later review restates it
	Origin string `json:"origin,omitempty"` // id of the record that a restated waiver repeats
}

// FirstFormat reports whether the record was stored in format 1.
func (r Record) FirstFormat() bool { return r.version == firstVersion }

// Short abbreviates an object id for people.
func Short(id string) string { return id[:min(len(id), 12)] }

// Email is the end of an identity, from its address on.
func Email(identity string) string { return identity[strings.LastIndexByte(identity, '<')+1:] }

package record

import "slices"

// Kind says what a record is about.
type Kind string

// The kinds of record. Each has a row in kinds.
const (
	KindTest    Kind = "test"
	KindCheck   Kind = "check"
	KindReview  Kind = "review"
	KindFinding Kind = "finding"
	KindWaiver  Kind = "waiver"
	KindBuilt   Kind = "built"
	KindReply   Kind = "reply"
	KindRuling  Kind = "ruling"
	KindRound   Kind = "round"
	KindLink    Kind = "link"
)

// kindRules is all that differs between kinds.
type kindRules struct {
	results []Result
	// fields visits the kind's own fields, and first makes room for them if need be.
	fields func(*Record, codec)
	// gating kinds show that somebody tried to get the commit through the gate.
	gating bool
	// signed lists the results that can help a commit, and so get a signature.
	signed []Result
}

var kinds = map[Kind]kindRules{
	KindTest:    {results: []Result{Pass, Fail, Withdrawn}, fields: runFields, gating: true, signed: []Result{Pass}},
	KindCheck:   {results: []Result{Pass, Fail, Withdrawn}, fields: runFields, gating: true, signed: []Result{Pass}},
	KindReview:  {results: []Result{Accept, ChangesRequired, Withdrawn}, fields: reviewFields, gating: true, signed: []Result{Accept, ChangesRequired}},
	KindFinding: {results: []Result{Result(Blocker), Result(ShouldFix), Result(Nit)}, fields: findingFields, gating: true},
	KindWaiver:  {results: []Result{Waived, Revoked}, fields: waiverFields, gating: true, signed: []Result{Waived}},
	KindBuilt:   {results: []Result{Committed}, fields: builtFields, signed: []Result{Committed}},
	KindReply:   {results: []Result{Replied}, fields: replyFields, gating: true},
	KindRuling:  {results: []Result{Fixed, Withdrawn, Upheld}, fields: rulingFields, gating: true, signed: []Result{Fixed, Withdrawn}},
	KindRound:   {results: []Result{Earlier, Extra}, fields: roundFields},
	KindLink:    {results: []Result{ToFindings, ToRounds, ToBuilders}, fields: linkFields},
}

func runFields(r *Record, c codec)     { ensure(&r.Run).fields(c) }
func reviewFields(r *Record, c codec)  { ensure(&r.Review).fields(c) }
func findingFields(r *Record, c codec) { ensure(&r.Finding).fields(c) }
func waiverFields(r *Record, c codec)  { ensure(&r.Waiver).fields(c) }
func replyFields(r *Record, c codec)   { ensure(&r.Reply).fields(c) }
func rulingFields(r *Record, c codec)  { ensure(&r.Ruling).fields(c) }
func roundFields(r *Record, c codec)   { ensure(&r.Round).fields(c) }
func linkFields(r *Record, c codec)    { ensure(&r.Link).fields(c) }

func builtFields(r *Record, c codec) {
	c.text("engine", &r.Builder)
	spent := Usage{Engine: r.Builder}
	if r.Spent != nil {
		spent = *r.Spent
	}
	spent.fields(c)
	if spent.Calls > 0 {
		r.Spent = &spent
	}
}

func ensure[T any](part **T) *T {
	if *part == nil {
		*part = new(T)
	}
	return *part
}

// Gating reports whether the record shows an attempt to get its commit through the gate.
func (r Record) Gating() bool { return kinds[r.Kind].gating }

// WantsSignature reports whether the record can help a commit, so that a signing policy applies to it.
func (r Record) WantsSignature() bool { return slices.Contains(kinds[r.Kind].signed, r.Result) }

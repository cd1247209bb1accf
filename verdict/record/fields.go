package record

import (
	"slices"
	"time"
)

// codec is one direction of the encoding. Record.fields drives both, so that
// a field's name and place are written once. Zero values are left out.
type codec interface {
	text(key string, v *string)
	list(key string, v *[]string)
	number(key string, v *int)
	amount(key string, v *float64)
	flag(key string, v *bool)
	duration(key string, v *time.Duration)

	// words is for a field that can quote content. No decision may read one.
	words() wordCodec
	// compared and comparedList are for words that decisions compare, by their digest.
	compared(key string, v *string, id *storedDigest)
	comparedList(key string, v *[]string, id *storedDigest)
	// nonce comes after all words.
	nonce(v *string)
}

type wordCodec interface {
	text(key string, v *string)
	list(key string, v *[]string)
}

// fields visits the fields in their stored order: what a person wants
// first, ids last.
func (r *Record) fields(c codec) {
	kinds[r.Kind].fields(r, c)
	c.text("by", &r.By)
	if r.Kind == KindReview {
		c.list("previous", &r.Review.Previous)
		c.text("files", &r.Review.Files)
		fixCostFields(c, &r.Review.FixCosts)
		c.list("finding", &r.Review.Findings)
		c.words().text("report", &r.Review.Report)
	}
	c.list("words-from", &r.WordsFrom)
	c.flag("late", &r.Late)
	c.text("target", &r.Target)
	c.flag("on-target", &r.OnTarget)
	c.text("not-for", &r.NotFor)
	c.list("replaces", &r.Replaces)
	c.text("base", &r.Base)
	c.text("tip", &r.Tip)
	c.text("usual-tip", &r.UsualTip)
	c.text("trees", &r.Trees)
	c.text("tree", &r.Tree)
	c.text("commit", &r.Commit)
	c.nonce(&r.Nonce)
}

func (r *Run) fields(c codec) {
	c.text("name", &r.Name)
	c.number("tests", &r.Tests)
	c.flag("failures", &r.Failures)
	c.flag("flaky", &r.Flaky)
	c.number("exit", &r.Exit)
	c.duration("took", &r.Took)
	c.compared("command", &r.Command, &r.commandID)
	c.words().text("why", &r.Why)
	c.compared("count-re", &r.CountRE, &r.countREID)
	c.number("min-tests", &r.MinTests)
	c.flag("isolated", &r.Isolated)
	c.compared("setup", &r.Setup, &r.setupID)
}

func (r *Review) fields(c codec) {
	c.list("engine", &r.Engines)
	c.list("builder", &r.Builders)
	r.Makers.fields(c, "maker")
	r.BuilderMakers.fields(c, "builder-maker")
	c.list("fallback-from", &r.FallbackFrom)
	c.words().text("summary", &r.Summary)
	c.number("round", &r.Round)
	c.number("stalled", &r.Stalled)
	c.list("fixed", &r.Fixed)
	c.list("withdrawn", &r.Withdrawn)
	c.text("sandbox", &r.Sandbox)
	c.words().text("prompt", &r.Prompt)
	c.flag("own-rules", &r.OwnRules)
	c.flag("nothing-reviewed", &r.NothingReviewed)
	c.list("from-commit", &r.FromCommits)
	c.list("from-review", &r.FromReviews)
	c.text("rules", (*string)(&r.Rules))
	for _, unseen := range r.Lists() {
		c.words().list(unseen.Field, unseen.Paths)
	}
	c.number("more-unseen", &r.MoreUnseen)
	c.comparedList("exclude-rule", &r.ExcludeRules, &r.excludeRulesID)
	c.duration("took", &r.Took)
	for _, engine := range slices.Concat(r.Engines, r.FallbackFrom) {
		usageOf(&r.Usage, engine).fields(c)
	}
}

func usageOf(all *[]Usage, engine string) *Usage {
	for i := range *all {
		if (*all)[i].Engine == engine {
			return &(*all)[i]
		}
	}
	*all = append(*all, Usage{Engine: engine})
	return &(*all)[len(*all)-1]
}

func (u *Usage) fields(c codec) {
	c.text(u.Engine+".model", &u.Model)
	c.number(u.Engine+".calls", &u.Calls)
	c.number(u.Engine+".in", &u.InputTokens)
	c.number(u.Engine+".cached", &u.CachedTokens)
	c.number(u.Engine+".out", &u.OutputTokens)
	c.amount(u.Engine+".usd", &u.CostUSD)
}

func (f *Finding) fields(c codec) {
	c.text("key", &f.Key)
	c.list("engine", &f.RaisedBy)
	c.compared("file", &f.File, &f.fileID)
	c.number("line", &f.Line)
	c.words().text("title", &f.Title)
	c.words().text("scenario", &f.Scenario)
	c.flag("blocks", &f.Blocks)
	c.text("confirmed-by", &f.ConfirmedBy)
	c.text("disputed-by", &f.DisputedBy)
	c.words().text("dispute", &f.Dispute)
	c.words().text("anchor", &f.Anchor)
	c.text("work", &f.Work)
	c.text("change", &f.Change)
	c.text("files", &f.Files)
}

func (w *Waiver) fields(c codec) {
	c.text("of", &w.Of)
	c.text("who", &w.Who)
	c.words().text("reason", &w.Reason)
	c.text("origin", &w.Origin)
}

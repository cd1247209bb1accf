package record

import (
	"fmt"
	"math"
	"strings"
)

// FixCost repeats what a builder spent on one commit. A round keeps it, since
// the commit's own note stays in its clone if the commit is rewritten before a push.
type FixCost struct {
	ID     string `json:"id"` // of the built record
	Commit string `json:"commit"`
	Usage
}

// FixCost returns what a built record says its builder spent, if it does.
func (r Record) FixCost() (cost FixCost, known bool) {
	if r.Spent == nil {
		return cost, false
	}
	return FixCost{r.ID, r.Commit, *r.Spent}, true
}

// fixCostFields stores each as id:commit:engine:calls:in:cached:out:usd, and skips one that it cannot read.
func fixCostFields(c codec, costs *[]FixCost) {
	var texts []string
	for _, f := range *costs {
		texts = append(texts, fmt.Sprintf("%s:%s:%s:%d:%d:%d:%d:%g",
			f.ID, f.Commit, f.Engine, f.Calls, f.InputTokens, f.CachedTokens, f.OutputTokens, f.CostUSD))
	}
	c.list("fix-cost", &texts)
	if len(*costs) > 0 {
		return
	}
	for _, text := range texts {
		var f FixCost
		_, err := fmt.Sscan(strings.ReplaceAll(text, ":", " "),
			&f.ID, &f.Commit, &f.Engine, &f.Calls, &f.InputTokens, &f.CachedTokens, &f.OutputTokens, &f.CostUSD)
		if err == nil && isObjectID(f.Commit) && f.CostUSD >= 0 && !math.IsInf(f.CostUSD, 0) {
			*costs = append(*costs, f)
		}
	}
}

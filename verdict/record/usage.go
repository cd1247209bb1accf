package record

import (
	"cmp"
	"slices"
)

// AddUsage adds what an engine spent to its total among totals.
func AddUsage(totals []Usage, spent Usage) []Usage {
	i := slices.IndexFunc(totals, func(total Usage) bool { return total.Engine == spent.Engine })
	if i < 0 {
		return append(totals, spent)
	}
	total := &totals[i]
	total.Calls += spent.Calls
	total.InputTokens += spent.InputTokens
	total.CachedTokens += spent.CachedTokens
	total.OutputTokens += spent.OutputTokens
	total.CostUSD += spent.CostUSD
	return totals
}

// SumByEngine is AddUsage for totals over many rounds. They name no model, and are in the order of their engines.
func SumByEngine(totals []Usage, spent ...Usage) []Usage {
	for _, usage := range spent {
		usage.Model = ""
		totals = AddUsage(totals, usage)
	}
	slices.SortFunc(totals, func(a, b Usage) int { return cmp.Compare(a.Engine, b.Engine) })
	return totals
}

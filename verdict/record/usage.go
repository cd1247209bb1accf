package record

import "slices"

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

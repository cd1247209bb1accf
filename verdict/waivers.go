package verdict

import "example.com/git-twoengines/verdict/record"

// standingWaivers keeps the waivers that count.
func (c *Case) standingWaivers(all []record.Record) []record.Record {
	return only(unrevoked(all), c.trusted)
}

// unrevoked drops what is revoked. Revoking a waiver revokes every restatement of it.
func unrevoked(all []record.Record) []record.Record {
	revoked := map[string]bool{}
	for _, r := range all {
		for _, id := range r.Replaces {
			revoked[id] = true
		}
	}
	return only(all, func(r record.Record) bool {
		return r.Result == record.Waived && !revoked[r.ID] && !revoked[r.Waiver.Origin]
	})
}

func waiverOf(waivers []record.Record, of string) *record.Record {
	return latest(only(waivers, func(r record.Record) bool { return r.Waiver.Of == of }))
}

// waiverOf returns the waiver of the policy or the review, which holds on its own commit alone.
func (c *Case) waiverOf(of string) *record.Record {
	return waiverOf(c.standingWaivers(c.records(c.Commit, record.KindWaiver)), of)
}

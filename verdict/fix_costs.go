package verdict

import "example.com/git-twoengines/verdict/record"

// newFixCosts lists what builders spent on the range's commits, if no earlier round has kept it.
func (m Memory) newFixCosts() []record.FixCost {
	kept := set{}
	for _, round := range m.Rounds {
		for _, cost := range round.FixCosts {
			kept[cost.ID] = true
		}
	}
	c := m.tracker.c
	var costs []record.FixCost
	for _, holder := range c.holders() {
		for _, r := range c.records(holder.ID, record.KindBuilt) {
			cost, known := r.FixCost()
			if known && !kept[cost.ID] {
				costs = append(costs, cost)
			}
		}
	}
	return costs
}

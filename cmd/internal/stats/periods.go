package stats

import (
	"slices"
	"time"
)

// Unit is the length of a period.
type Unit string

// The units, shortest first.
const (
	Day   Unit = "day"
	Week  Unit = "week" // from Monday
	Month Unit = "month"
	Year  Unit = "year"
)

// A chart has between this many periods and that many.
const fewestPeriods, mostPeriods = 7, 40

// Period is what happened in one Unit of time.
type Period struct {
	Start time.Time `json:"start"`
	Totals
}

// event is one thing that happened, and how it changes the totals.
type event struct {
	at    time.Time
	addTo func(*Totals)
}

// sum adds up the events from since on.
func sum(events []event, since time.Time) Stats {
	s := Stats{Since: since, Totals: newTotals(), Period: Day, Periods: []Period{}}
	events = slices.DeleteFunc(events, func(e event) bool { return e.at.Before(since) })
	if len(events) == 0 {
		return s
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.at.Compare(b.at) })
	s.Period, s.Periods = periodsOver(events[0].at, events[len(events)-1].at)
	at := 0
	for _, e := range events {
		for at+1 < len(s.Periods) && !e.at.Before(s.Periods[at+1].Start) {
			at++
		}
		e.addTo(&s.Totals)
		e.addTo(&s.Periods[at].Totals)
	}
	return s
}

// periodsOver returns empty periods of the shortest unit that reaches from first to last.
// If a wrong clock leaves no such unit, the first year also stands for all before it.
func periodsOver(first, last time.Time) (unit Unit, periods []Period) {
	for _, unit = range []Unit{Day, Week, Month, Year} {
		periods = nil
		for start := unit.start(last); len(periods) < mostPeriods; start = unit.start(start.Add(-time.Second)) {
			periods = slices.Insert(periods, 0, Period{start, newTotals()})
			if !start.After(first) && len(periods) >= fewestPeriods {
				return unit, periods
			}
		}
	}
	return unit, periods
}

// start returns the start of the period that holds t. It uses UTC, so that every clone agrees.
func (u Unit) start(t time.Time) time.Time {
	t = t.UTC()
	year, month, day := t.Date()
	switch u {
	case Day:
	case Week:
		day -= (int(t.Weekday()) + 6) % 7
	case Month:
		day = 1
	case Year:
		month, day = time.January, 1
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// Name names the period that begins at start.
func (u Unit) Name(start time.Time) string {
	switch u {
	case Month:
		return start.Format("Jan 2006")
	case Year:
		return start.Format("2006")
	default:
		return start.Format("2 Jan 2006")
	}
}

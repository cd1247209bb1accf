package stats

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestParseSince(t *testing.T) {
	now := time.Date(2026, 3, 15, 10, 30, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"2026-01-31": "2026-01-31 00:00", " 2026-01-31 14:00 ": "2026-01-31 14:00", "2026-01-31T14:00:00+02:00": "2026-01-31 12:00",
		"2 weeks ago": "2026-03-01 10:30", "2.weeks.ago": "2026-03-01 10:30", "14d": "2026-03-01 10:30", "1 Month": "2026-02-15 10:30",
		"yesterday": "2026-03-14 00:00", "3 hours ago": "2026-03-15 07:30",
		"2 weaks ago": "", "3m": "", "30": "", "-1d": "", "2026-02-30": "", "ago": "", "99999999999999999999d": "",
	} {
		since, err := ParseSince(text, now)
		got := since.Format("2006-01-02 15:04")
		if err != nil {
			got = ""
		}
		if got != want {
			t.Errorf("%q: got %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestEachEventIsInItsPeriod(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// From within an hour to the centuries of a wrong clock.
		span := int64(1) << rapid.IntRange(10, 35).Draw(t, "bits")
		times := rapid.SliceOfN(rapid.Int64Range(-span, span), 1, 20).Draw(t, "seconds")
		var events []event
		for _, seconds := range times {
			events = append(events, event{time.Unix(1_800_000_000+seconds, 0), func(t *Totals) { t.Landings++ }})
		}
		s := sum(events, time.Time{})
		if s.Landings != len(times) || len(s.Periods) < fewestPeriods || len(s.Periods) > mostPeriods {
			t.Fatalf("%d landings in %d periods", s.Landings, len(s.Periods))
		}
		for i, period := range s.Periods {
			want := 0
			for _, e := range events {
				if s.Period.start(e.at).Equal(period.Start) || i == 0 && s.Period == Year && e.at.Before(period.Start) {
					want++
				}
			}
			if period.Landings != want || s.Period == Week && period.Start.Weekday() != time.Monday {
				t.Fatalf("the %s from %v has %d, want %d", s.Period, period.Start, period.Landings, want)
			}
		}
	})
}

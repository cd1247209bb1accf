package audit

import (
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/session"
)

// Timelines returns this clone's sessions that made any of the commits, oldest
// first. A report gets passed on, so the person's prompts and the work on other
// branches stay out. The error names sessions that could not be read.
func (s *Range) Timelines(commits []CommitReport) ([]Timeline, error) {
	inRange := map[string]bool{}
	for _, c := range commits {
		inRange[c.Commit] = true
	}
	sessions, err := session.In(s.gate.Repo().CommonDir).List()
	timelines := []Timeline{}
	for _, one := range slices.Backward(sessions) {
		timeline := Timeline{ID: one.ID, Builder: one.Engine, Started: one.Started}
		for _, event := range eventsAbout(one.Events, inRange) {
			timeline.Events = append(timeline.Events, reportedEvent(event))
		}
		if len(timeline.Events) > 0 {
			timelines = append(timelines, timeline)
		}
	}
	return timelines, err
}

// eventsAbout keeps the commits of the range and the other rounds on their
// branches, each with the plan before it and whatever followed it.
func eventsAbout(events []session.Event, inRange map[string]bool) []session.Event {
	branches := map[string]bool{}
	for _, event := range events {
		if inRange[event.Commit] && event.Branch != "" {
			branches[event.Branch] = true
		}
	}
	var kept, plans []session.Event
	relevant := false
	for _, event := range events {
		switch event.Kind {
		case session.Plan:
			plans, relevant = append(plans, event), false
			continue
		case session.Commit:
			relevant = inRange[event.Commit] || branches[event.Branch]
			if relevant {
				kept = append(kept, plans...)
			}
			plans = nil
		}
		if relevant && event.Kind != session.Summary { // a summary is of the whole session
			kept = append(kept, event)
		}
	}
	return kept
}

func reportedEvent(e session.Event) Event {
	m := Event{
		Time: e.Time, Kind: string(e.Kind), Outcome: string(e.Outcome),
		Commit: e.Commit, Subject: e.Subject, Note: e.Note,
	}
	for _, f := range e.Findings {
		m.Findings = append(m.Findings, strings.Join(strings.Fields(f.ID+" "+string(f.Severity)+" "+f.Place+" "+f.Title), " "))
	}
	return m
}

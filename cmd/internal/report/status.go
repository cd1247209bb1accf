package report

import (
	"cmp"
	"strings"
	"time"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Status is where the checked-out branch stands.
type Status struct {
	Branch   string           `json:"branch"` // empty when HEAD is detached
	Ahead    int              `json:"ahead"`  // commits that the landed tip lacks
	Decision verdict.Decision `json:"decision"`
	Remote   string           `json:"remote"` // empty if there is none
	// Unshared counts the records on the branch's commits that Remote lacked when it was last seen.
	Unshared int    `json:"unshared"`
	Next     string `json:"next"` // empty when nothing is left to do
	// NeedsInit says that nobody has switched sharing on or off in this clone.
	NeedsInit bool `json:"-"`
	// HooksMissing says that sharing is on, but its hooks are not where git looks in this work tree.
	HooksMissing bool `json:"-"`
	// Background lists the runs going on in this clone, and this commit's last one if it died.
	Background []BackgroundRun `json:"background"`
}

// BackgroundRun is a run that was started with --detach.
type BackgroundRun struct {
	Commit  string    `json:"commit"`
	Started time.Time `json:"started"`
	State   string    `json:"state"`
	Log     string    `json:"log"`
}

// Status writes the branch's standing and, last, what to do next.
func (p Printer) Status(s Status) {
	d, branch := s.Decision, display.Line(cmp.Or(s.Branch, "a detached HEAD"))
	if d.Landed {
		p.Printf("On %s, with nothing new for %s.", branch, display.Line(d.Target))
	} else {
		p.Printf("On %s, with %s for %s.", branch, display.Count(s.Ahead, "new commit"), display.Line(d.Target))
	}
	if !d.Landed || d.Mergeable {
		p.Decision(d)
	} else {
		p.Printf("%s is on %s without evidence of its own that counts; git twoengines log shows whether any covers it", record.Short(d.Commit), display.Line(d.Target))
		for _, problem := range d.Problems {
			if problem.Code == verdict.Dirty {
				p.Printf("  %s %s", p.bad("-"), display.Line(problem.What))
			}
		}
	}
	if s.Unshared > 0 {
		p.Printf("Not yet shared with %s: %s.", display.Line(s.Remote), display.Count(s.Unshared, "record"))
	}
	if s.Remote != "" && s.NeedsInit {
		p.Printf("Evidence does not follow git push and git fetch in this clone; to have it follow: git twoengines init")
	}
	if s.HooksMissing {
		p.Printf("The hooks that share evidence are not in effect in this work tree; to put them in place, run here: git twoengines init")
	}
	for _, run := range s.Background {
		p.Printf("Background run on %s, started %s: %s", display.Line(record.Short(run.Commit)), run.Started.Format("2006-01-02 15:04"), run.State)
	}
	if s.Next != "" {
		p.indented("", "Next: "+strings.ReplaceAll(p.advice(s.Next), "\n", "\n      "))
	}
}

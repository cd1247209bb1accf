package report

import (
	"cmp"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Status writes the branch's standing and, last, what to do next.
func Status(p console.Printer, s audit.Status) {
	d, branch := s.Decision, display.Line(cmp.Or(s.Branch, "a detached HEAD"))
	if d.Landed {
		p.Printf("On %s, with nothing new for %s.", branch, display.Line(d.Target))
	} else {
		p.Printf("On %s, with %s for %s.", branch, display.Count(s.Ahead, "new commit"), display.Line(d.Target))
	}
	if !d.Landed || d.Mergeable || d.FailedSinceMerge {
		Decision(p, withoutStep(d, s.Next))
	} else {
		p.Printf("%s is on %s without evidence of its own that counts; git twoengines log shows whether any covers it", record.Short(d.Commit), display.Line(d.Target))
		for _, problem := range d.Problems {
			if problem.Code == verdict.Dirty {
				p.Printf("  %s %s", p.Bad("-"), display.Line(problem.What))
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
	for i, queued := range s.Queue {
		p.Printf("Queue for %s, %d. %s: %s", display.Line(queued.Target), i+1, display.Line(queued.Branch), queued.State)
	}
	if s.Next != "" {
		p.Indented("", "Next: "+strings.ReplaceAll(p.Advice(s.Next), "\n", "\n      "))
	}
}

// withoutStep takes out of a decision the advice that the last line gives.
func withoutStep(d verdict.Decision, step string) verdict.Decision {
	strip := func(p verdict.Problem) verdict.Problem {
		if p.Next.String() == step {
			p.Next = advice.Step{}
		}
		return p
	}
	d.Problems = slices.Clone(d.Problems)
	for i, problem := range d.Problems {
		d.Problems[i] = strip(problem)
	}
	if d.Behind != nil {
		d.Behind = new(strip(*d.Behind))
	}
	return d
}

package report

import (
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/verdict/record"
)

// RunEnd writes where a run leaves the commit, without the jobs and the review that were shown as they ended.
func RunEnd(p console.Printer, run pipeline.Result) {
	d := run.Decision
	justRan := func(r record.Record) bool {
		return slices.ContainsFunc(run.Jobs, func(job pipeline.Job) bool { return job.ID == r.ID })
	}
	d.Checks = slices.DeleteFunc(slices.Clone(d.Checks), justRan)
	d.Suites = slices.DeleteFunc(slices.Clone(d.Suites), justRan)
	var repeats []string
	for _, job := range run.Jobs {
		repeats = append(repeats, " ("+job.Run.Why+")", "")
	}
	if run.Review != nil || run.Hearing != nil {
		d.Findings, d.Withdrawn = nil, nil
	}
	if review := run.Review; review != nil {
		d.Reviews = slices.DeleteFunc(slices.Clone(d.Reviews), func(r record.Record) bool {
			return r.Commit == review.Commit && slices.Equal(r.Review.Engines, review.Details.Engines)
		})
		repeats = append(repeats, string(review.Verdict)+": ", "")
	}
	d.Problems = slices.Clone(d.Problems)
	for i, problem := range d.Problems {
		d.Problems[i].What = strings.NewReplacer(repeats...).Replace(problem.What)
	}
	Decision(p, d)
	if run.Merge != nil {
		Merge(p, *run.Merge)
	}
}

// TestsSkipped says why no test ran.
func TestsSkipped(p console.Printer, indent string) {
	p.Printf("%stest   skipped: the policy's skip lists every file that changed", indent)
}

package hook

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/cmd/internal/session"
	"example.com/git-twoengines/verdict"
)

// waive answers the person directly; the builder never sees the prompt.
func waive(ctx context.Context, c *call, p *place, args []string) error {
	p, w := disputed(ctx, c, p)
	g, err := c.openWork(ctx, p, w)
	if err != nil {
		return err
	}
	defer g.Close()
	open, err := reviewing.OpenFindings(ctx, g)
	if err != nil {
		return err
	}
	if len(open) == 0 {
		return errors.New("no finding blocks this commit")
	}
	var text strings.Builder
	printer := console.Printer{W: &text}
	request, entry := pick(open, args)
	if len(request.Of) == 0 || request.Reason == "" {
		report.Findings(printer, open)
		c.refuseWith(fmt.Sprintf("twoengines: these findings block.\n%sTo waive some: %s <id>[,<id>] <reason>, or all in place of the ids",
			&text, strings.Fields(c.Prompt)[0]))
		return nil
	}
	records, err := reviewing.Waive(ctx, g, request)
	if err != nil {
		return err
	}
	report.Waivers(printer, records)
	c.refuseWith("twoengines: recorded.\n" + text.String())
	if p.Agent == 0 {
		return nil
	}
	entry.Commit = w.Commit
	return p.add(ctx, entry)
}

// disputed finds the commit that a waiver is about: HEAD here, unless the
// builder's open findings are elsewhere.
func disputed(ctx context.Context, c *call, p *place) (*place, work) {
	for _, root := range append([]string{p.Root}, p.roots()...) {
		if t := p.Trees[root]; t != nil && t.Work.unsettled() {
			if there := c.visit(ctx, root); there != nil {
				if standing, _ := there.stands(ctx, t.Work); standing {
					return there, t.Work
				}
			}
		}
	}
	return p, work{Commit: p.Head.Commit}
}

// pick reads "<ids> <reason>". The ids may be the list's numbers, or all.
func pick(open []verdict.Standing, args []string) (reviewing.WaiveRequest, session.Event) {
	request, entry := reviewing.WaiveRequest{}, session.Event{Kind: session.Waiver}
	if len(args) == 0 {
		return request, entry
	}
	request.Reason = strings.Join(args[1:], " ")
	entry.Note = request.Reason
	for word := range strings.SplitSeq(args[0], ",") {
		picked := reviewing.Pick(open, word)
		if len(picked) == 0 {
			return reviewing.WaiveRequest{}, entry
		}
		for _, f := range picked {
			request.Of, entry.Findings = append(request.Of, f.Key), append(entry.Findings, named(f.Finding))
		}
	}
	return request, entry
}

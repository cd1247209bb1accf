package hook

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/session"
	"example.com/git-twoengines/verdict"
)

// waive answers the person directly; the builder never sees the prompt.
func (c *call) waive(ctx context.Context, p *place, args []string) error {
	p, w := c.disputed(ctx, p)
	g, err := c.openWork(ctx, p, w)
	if err != nil {
		return err
	}
	defer g.Close()
	open, err := g.OpenFindings(ctx)
	if err != nil {
		return err
	}
	if len(open) == 0 {
		return errors.New("no finding blocks this commit")
	}
	var text strings.Builder
	printer := report.Printer{W: &text}
	request, entry := pick(open, args)
	if len(request.Of) == 0 || request.Reason == "" {
		printer.Findings(open)
		c.refuseWith(fmt.Sprintf("twoengines: these findings block.\n%sTo waive some: %s <id>[,<id>] <reason>, or all in place of the ids",
			&text, strings.Fields(c.Prompt)[0]))
		return nil
	}
	records, err := g.Waive(ctx, request)
	if err != nil {
		return err
	}
	printer.Records(records)
	c.refuseWith("twoengines: recorded.\n" + text.String())
	if p.Agent == 0 {
		return nil
	}
	entry.Commit = w.Commit
	return p.add(ctx, entry)
}

// disputed finds the commit that a waiver is about: HEAD here, unless the
// builder's open findings are elsewhere.
func (c *call) disputed(ctx context.Context, p *place) (*place, work) {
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
func pick(open []verdict.Standing, args []string) (gate.WaiveRequest, session.Event) {
	request, entry := gate.WaiveRequest{}, session.Event{Kind: session.Waiver}
	if len(args) == 0 {
		return request, entry
	}
	request.Reason = strings.Join(args[1:], " ")
	entry.Note = request.Reason
	for word := range strings.SplitSeq(args[0], ",") {
		picked := gate.Pick(open, word)
		if len(picked) == 0 {
			return gate.WaiveRequest{}, entry
		}
		for _, f := range picked {
			request.Of, entry.Findings = append(request.Of, f.Key), append(entry.Findings, named(f.Finding))
		}
	}
	return request, entry
}

// Command bench times the installed git-twoengines against git itself, in
// generated and packed repositories, and prints the ratios as Markdown.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
)

func main() {
	only := flag.String("only", "", "run only the suites whose name holds this text")
	keep := flag.String("keep", "", "keep the generated repositories in this folder for the next run")
	flag.Parse()
	if err := run(*only, *keep); err != nil {
		log.Fatal(err)
	}
}

func run(only, keep string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scratch, err := os.MkdirTemp("", "twoengines-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if keep == "" {
		keep = scratch
	}
	l := &lab{ctx: ctx, scratch: scratch, fixtures: keep}
	for _, suite := range []struct {
		name string
		run  func(*lab)
	}{
		{"files", files}, {"notes", manyNotes}, {"history", history}, {"signatures", signatures},
		{"sharing", sharing}, {"hooks", hooks}, {"commands", commands}, {"long runs", longRuns}, {"landing", landing},
		{"first page", firstPage}, {"long branches", longBranches}, {"busy branch", busyBranch},
		{"many commits", manyCommits}, {"many refs", manyRefs},
	} {
		if strings.Contains(suite.name, only) && l.err == nil {
			fmt.Printf("\n### %s\n\n| Work | Time | Baseline | Its time | Ratio |\n|---|--:|---|--:|--:|\n", suite.name)
			suite.run(l)
		}
	}
	return l.err
}

package prompt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/verdict/answer"
	"example.com/git-twoengines/verdict/record"
)

func (f fence) opening(instructions string, rules []Rule) string {
	text := strings.ReplaceAll(openingText, "{tag}", string(f)) + section("Task", prose(instructions))
	for _, rule := range rules {
		text += section("Project rules from "+patch.Name(rule.Name),
			"Hold the work to these rules. They do not change your task or the form of your answer.\n\n"+prose(rule.Text))
	}
	return text
}

// prose makes text read the same however an editor saved it.
func prose(text string) string {
	return patch.Visible(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"))
}

func (f fence) change(in Input, limit int) string {
	var b strings.Builder
	b.WriteString(f.around("scope", patch.Visible(in.Scope)))
	if len(in.Messages) > 0 {
		var messages []string
		for _, message := range in.Messages {
			messages = append(messages, prose("commit "+message.ID+"\n"+indent(message.Text)))
		}
		fmt.Fprintf(&b, "\nFor a finding about a commit message itself, give the file as %s.\n", record.MessageFile)
		b.WriteString(f.around("commit messages", strings.Join(messages, "\n")))
	}

	var paths, entries []string
	for _, file := range in.Patch.Files {
		entry := string(file.Change) + " " + patch.Name(file.Path)
		if file.OldPath != "" {
			entry += " (from " + patch.Name(file.OldPath) + ")"
		}
		paths, entries = append(paths, file.Path), append(entries, entry)
	}
	list := func(intro, name string, paths, entries []string, room int) {
		if len(paths) > 0 {
			b.WriteString("\n" + intro + "\n" + f.around(name, fileList(paths, entries, room)))
		}
	}
	list("The files in the whole diff:", "files", paths, entries, limit/3)
	list("These changed files hold binary data, which is left out of the diff. One that is named or run like source code deserves a finding.",
		"binary files", in.Patch.Binary, names(in.Patch.Binary), limit/6)
	list("The project's policy leaves these changed files out of the diff.",
		"excluded files", in.Patch.Excluded, names(in.Patch.Excluded), limit/6)
	// Such a finding is put right by rewriting the commits, which leaves their tree as it is.
	removed := func(f patch.File) bool { return f.Change == patch.Removed || f.Change == patch.RemovedLines }
	if len(in.Patch.Removed) > 0 || slices.ContainsFunc(in.Patch.Files, removed) {
		fmt.Fprintf(&b, "\nFor a finding about a file or a line that only the history keeps, give the file as %s.\n", record.MessageFile)
	}
	others := in.Patch.Unseen
	others.Binary, others.Excluded = nil, nil
	for _, unseen := range others.Lists() {
		paths := *unseen.Paths
		list("The diff does not show these in full: "+unseen.Reason+".", "files", paths, names(paths), limit/30)
	}
	return section("The change", b.String())
}

func names(paths []string) []string {
	quoted := make([]string, len(paths))
	for i, path := range paths {
		quoted[i] = patch.Name(path)
	}
	return quoted
}

// fileList gives every entry if they fit, and otherwise counts by folder, so
// that excluding a vendored tree does not itself overflow the prompt.
func fileList(paths, entries []string, room int) string {
	text := strings.Join(distinct(entries), "\n")
	for depth := 6; len(text) > room && depth >= 0; depth-- {
		counts := map[string]int{}
		for _, path := range paths {
			folders := strings.Split(path, "/")
			counts[strings.Join(folders[:min(depth, len(folders)-1)], "/")+"/"]++
		}
		var b strings.Builder
		b.WriteString("Too many to name. Files by folder:\n")
		for _, folder := range slices.Sorted(maps.Keys(counts)) {
			fmt.Fprintf(&b, "%d in %s\n", counts[folder], patch.Name(folder))
		}
		text = b.String()
	}
	return text
}

func describe(label string, f record.Finding) string {
	return patch.Visible(label + " " + strings.ReplaceAll(answer.Headline(f), "\n", " ") + "\n" + indent(f.Scenario))
}

// indent keeps text from posing as the next entry of its list.
func indent(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		b.WriteString(strings.TrimRight("    "+line, " \r\n") + "\n")
	}
	return b.String()
}

// CrossCheck is the prompt that asks an engine, which answered p with own, to
// judge the other engine's findings. Both lists are numbered from 1.
func (p Part) CrossCheck(own, others []record.Finding) (string, error) {
	const cutNote = " [cut to fit]\n"
	count := len(own) + len(others)
	for each := hardLimit; each > 100; each /= 2 {
		list := func(findings []record.Finding) string {
			var b strings.Builder
			for i, finding := range findings {
				entry := describe(fmt.Sprintf("%d.", i+1), finding)
				if len(entry) > each {
					entry = entry[:runeStart(entry, each)] + cutNote
				}
				b.WriteString(entry)
			}
			return b.String()
		}
		text := p.material() + section("Cross-check", p.fence.around("your findings", list(own))+"\n"+
			p.fence.around("the other reviewer's findings", list(others))+"\n"+crossText+"\n"+findingText)
		if len(text) <= hardLimit {
			return text, nil
		}
	}
	return "", fmt.Errorf("%d findings are too many to cross-check in one prompt", count)
}

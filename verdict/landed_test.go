package verdict_test

import (
	"testing"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// changingRules is a world in which each commit has a test command of its own, and changes a file of its own.
type changingRules struct {
	*world
	commands []string
}

func (w changingRules) Policy(commit string) (file policy.File) {
	if n := w.index(commit); n >= 0 {
		file.Found, file.Test.Command = true, w.commands[n]
	}
	return file
}

func (w changingRules) Changed(from, to string) (files []string) {
	for n := w.index(from) + 1; n <= w.index(to); n++ {
		files = append(files, commitID(n))
	}
	return files
}

// Rule 11, for evidence that was made for another branch, and so does not say where main stood.
func TestAuditTakesNothingThatCheckRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := changingRules{world: newWorld(t)}
		command := rapid.SampledFrom([]string{"weak", "strict"})
		w.commands = rapid.SliceOfN(command, w.head()+1, w.head()+1).Draw(t, "policies")
		ran := command.Draw(t, "ran")
		w.add(w.head(), record.Record{
			Kind: record.KindTest, Result: record.Pass, Target: "old", Run: &record.Run{Command: ran, MinTests: 1},
		})
		w.add(w.head(), record.Record{
			Kind: record.KindReview, Result: record.Accept, Target: "old", Base: commitID(0),
			Review: &record.Review{Engines: []string{"codex"}, Builders: []string{"claude"}},
		})

		today := w.question(w.head())
		today.Tip, today.Local = today.Commit, today.Commit
		audit := verdict.NewAudit(w, today)
		// Going down, main may have stood at each commit in turn.
		covered, everAccepted := true, true
		for tip := w.head() - 1; tip >= 0; tip-- {
			j, err := audit.Judge(w.Commit(commitID(tip + 1)))
			if err != nil {
				t.Fatal(err)
			}
			then := w.question(w.head())
			then.Tip, then.Local = commitID(tip), commitID(tip)
			check, err := verdict.Decide(w, then)
			if err != nil {
				t.Fatal(err)
			}
			covered, everAccepted = covered && j.Cover != verdict.Uncovered, everAccepted && check.Mergeable
			if covered != everAccepted {
				t.Fatalf("down to %d, audit says %v and check said %v", tip, covered, everAccepted)
			}
		}
	})
}

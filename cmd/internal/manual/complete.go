package manual

import (
	"embed"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"example.com/git-twoengines/verdict/display"
)

//go:embed shell
var scripts embed.FS

// Script returns the code that connects a shell to `git twoengines complete`.
func Script(shell string) ([]byte, error) { return scripts.ReadFile("shell/completion." + shell) }

// Choices maps each word that may be typed to what it means, or to "".
type Choices map[string]string

// Source looks up the choices for the values whose predictor tag names it.
// It is given the part of the value typed so far.
type Source func(typed string) Choices

// Complete returns what the last of words may become, as sorted lines of the
// whole word, then a tab and its meaning if it has one.
func Complete(parser *kong.Kong, sources map[string]Source, words []string) ([]string, error) {
	meanings := Choices{}
	predictors := map[string]complete.Predictor{}
	for name, source := range sources {
		predictors[name] = complete.PredictFunc(func(args complete.Args) []string {
			choices := source(args.Last)
			maps.Copy(meanings, choices)
			return slices.Collect(maps.Keys(choices))
		})
	}
	tree, err := kongplete.Command(parser, kongplete.WithPredictors(predictors))
	if err != nil || len(words) == 0 {
		return nil, err
	}

	done, typed, lead := slices.Clone(words[:len(words)-1]), words[len(words)-1], ""
	if flag, value, joined := strings.Cut(typed, "="); joined && strings.HasPrefix(flag, "--") {
		done, typed, lead = append(done, flag), value, flag+"="
	}
	command := descend(parser.Model.Node, done)
	for _, child := range command.Children {
		meanings[child.Name] = child.Help
	}
	for _, flag := range slices.Concat(command.AllFlags(true)...) {
		meanings["--"+flag.Name], meanings["-"+string(flag.Short)] = flag.Help, flag.Help
	}
	args := complete.Args{All: append(slices.Clone(done), typed), Completed: done, Last: typed}
	if len(done) > 0 {
		args.LastCompleted = done[len(done)-1]
	}

	var lines []string
	for _, word := range tree.Predict(args) {
		if strings.HasPrefix(word, typed) && word == display.Line(word) {
			lines = append(lines, strings.TrimSuffix(lead+word+"\t"+display.Line(meanings[word]), "\t"))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines), nil
}

// descend returns the command that words start with. It respells aliases in
// place, since kongplete knows none.
func descend(node *kong.Node, words []string) *kong.Node {
	for _, child := range node.Children {
		if len(words) > 0 && (words[0] == child.Name || slices.Contains(child.Aliases, words[0])) {
			words[0] = child.Name
			return descend(child, words[1:])
		}
	}
	return node
}

package manual

import (
	"embed"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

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
func Complete(root *kong.Node, sources map[string]Source, words []string) []string {
	if len(words) == 0 {
		return nil
	}
	done, typed, lead := words[:len(words)-1], words[len(words)-1], ""
	flag, value, joined := strings.Cut(typed, "=")
	if joined && strings.HasPrefix(flag, "--") {
		done, typed, lead = append(slices.Clone(done), flag), value, flag+"="
	}
	var lines []string
	for word, meaning := range locate(root, done).choices(sources, typed) {
		if strings.HasPrefix(word, typed) && word == display.Line(word) {
			lines = append(lines, strings.TrimSuffix(lead+word+"\t"+display.Line(meaning), "\t"))
		}
	}
	slices.Sort(lines)
	return lines
}

// cursor is a place in kong's model of the command line.
type cursor struct {
	command   *kong.Node
	flag      *kong.Flag // the one that waits for its value, if any
	arguments int
}

func locate(root *kong.Node, words []string) cursor {
	at := cursor{command: root}
	for _, word := range words {
		child := slices.IndexFunc(at.command.Children, func(n *kong.Node) bool { return n.Name == word || slices.Contains(n.Aliases, word) })
		switch {
		case at.flag != nil:
			at.flag = nil
		case strings.HasPrefix(word, "-"):
			if flag := at.flags()[word]; flag != nil && !flag.IsBool() {
				at.flag = flag
			}
		case child >= 0:
			at.command = at.command.Children[child]
		default:
			at.arguments++
		}
	}
	return at
}

func (at cursor) flags() map[string]*kong.Flag {
	flags := map[string]*kong.Flag{}
	for _, flag := range slices.Concat(at.command.AllFlags(true)...) {
		flags["--"+flag.Name] = flag
		if flag.Short != 0 {
			flags["-"+string(flag.Short)] = flag
		}
	}
	return flags
}

func (at cursor) choices(sources map[string]Source, typed string) Choices {
	positional := at.command.Positional
	switch last := len(positional) - 1; {
	case at.flag != nil:
		return values(at.flag.Value, sources, typed)
	case strings.HasPrefix(typed, "-"):
		choices := Choices{}
		for name, flag := range at.flags() {
			choices[name] = flag.Help
		}
		return choices
	case at.arguments <= last || last >= 0 && positional[last].IsSlice():
		return values(positional[min(at.arguments, last)], sources, typed)
	}
	return Subcommands(at.command)
}

func values(value *kong.Value, sources map[string]Source, typed string) Choices {
	if source := sources[value.Tag.Get("predictor")]; source != nil {
		return source(typed)
	}
	choices := Choices{}
	for word := range strings.FieldsFuncSeq(value.Enum, func(r rune) bool { return r == ',' }) {
		choices[word] = ""
	}
	return choices
}

// Subcommands lists the subcommands that help shows.
func Subcommands(root *kong.Node) Choices {
	choices := Choices{}
	for _, command := range root.Children {
		if !command.Hidden {
			choices[command.Name] = command.Help
		}
	}
	return choices
}

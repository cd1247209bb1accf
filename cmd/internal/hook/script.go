package hook

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// script is what can be read off a shell command without running it.
type script struct {
	commands [][]string // each simple command's assignments and words
	written  []string   // the targets of redirections
}

const maxDepth, maxScript = 4, 256 << 10

// parseScript reads as far as the text is valid, since the shell runs that far.
func parseScript(text string) script {
	var s script
	s.read(text, 0)
	return s
}

func (s *script) read(text string, depth int) {
	if text == "" || depth > maxDepth {
		return
	}
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text[:min(len(text), maxScript)])) {
		if err != nil {
			continue // the last item; the parser may give it twice, even after a return
		}
		syntax.Walk(statement, func(node syntax.Node) bool {
			if statement, ok := node.(*syntax.Stmt); ok {
				s.add(statement, depth)
			}
			return true
		})
	}
}

func (s *script) add(statement *syntax.Stmt, depth int) {
	var words, input []string
	for _, redirect := range statement.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = append(input, literal(redirect.Hdoc))
		case syntax.WordHdoc:
			input = append(input, literal(redirect.Word))
		case syntax.RdrIn:
		default:
			s.written = append(s.written, literal(redirect.Word))
		}
	}
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return
	}
	for _, assign := range call.Assigns {
		words = append(words, assign.Name.Value+"="+literal(assign.Value))
	}
	for _, word := range call.Args {
		words = append(words, literal(word))
	}
	s.addCommand(words, input, depth)
}

// addCommand also reads what the command hands to another shell.
func (s *script) addCommand(words, input []string, depth int) {
	s.commands = append(s.commands, words)
	if args, ok := after(words, "pwsh", "powershell"); ok {
		s.readPowerShell(strings.Join(slices.Concat(args, input), " "), depth+1)
	}
	if args, ok := after(words, "eval"); ok {
		s.read(strings.Join(args, " "), depth+1)
	} else if args, ok := after(words, "sh", "bash", "zsh", "dash", "ksh"); ok {
		for _, inner := range slices.Concat(args, input) {
			s.read(inner, depth+1)
		}
	}
}

// literal is a word without its quotes. What only the shell can know becomes "$".
func literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	var text strings.Builder
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.Word, *syntax.DblQuoted:
			return true
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(node.Value, `\`, ""))
		case *syntax.SglQuoted:
			text.WriteString(node.Value)
		default:
			text.WriteByte('$')
		}
		return false
	})
	return text.String()
}

// after returns the arguments of one of the programs, also behind a wrapper
// such as env, sudo or timeout.
func after(words []string, programs ...string) (args []string, found bool) {
	for i, word := range words {
		switch name := strings.TrimSuffix(path.Base(word), ".exe"); {
		case slices.Contains(programs, name):
			return words[i+1:], true
		case slices.Contains([]string{"echo", "printf", "grep", "rg", "man", "git"}, name):
			return nil, false // the rest is its text
		}
	}
	return nil, false
}

// gitCall is one run of git, or of git-twoengines as its subcommand.
type gitCall struct {
	dirs    []string // of -C
	command string
	args    []string
}

func parseGit(words []string) (call gitCall) {
	if args, ok := after(words, "git-twoengines"); ok {
		return gitCall{command: "twoengines", args: args}
	}
	args, _ := after(words, "git")
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case !strings.HasPrefix(arg, "-"):
			call.command, call.args = arg, args[i+1:]
			return call
		case slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree", "--namespace"}, arg) && i+1 < len(args):
			i++
			if arg == "-C" {
				call.dirs = append(call.dirs, args[i])
			}
		}
	}
	return call
}

// is reports whether the call is the subcommand with these first arguments.
func (g gitCall) is(command string, args ...string) bool {
	return g.command == command && len(g.args) >= len(args) && slices.Equal(g.args[:len(args)], args)
}

// find returns the first such git call.
func (s script) find(command string, args ...string) (gitCall, bool) {
	for _, words := range s.commands {
		if call := parseGit(words); call.is(command, args...) {
			return call, true
		}
	}
	return gitCall{}, false
}

// dirs lists the folders that the script, started in dir, goes to.
func (s script) dirs(dir string) (dirs []string) {
	resolve := func(from, to string) string {
		if rest, ok := strings.CutPrefix(to, "~/"); ok {
			from, _ = os.UserHomeDir()
			to = rest
		}
		if filepath.IsAbs(to) {
			return to
		}
		return filepath.Join(from, to)
	}
	for _, words := range s.commands {
		if len(words) > 1 && (words[0] == "cd" || words[0] == "pushd") {
			dir = resolve(dir, words[len(words)-1])
			dirs = append(dirs, dir)
		}
		if steps := parseGit(words).dirs; len(steps) > 0 {
			at := dir
			for _, step := range steps {
				at = resolve(at, step)
			}
			dirs = append(dirs, at)
		}
	}
	return dirs
}

package hook

import (
	"path"
	"slices"
	"strings"
)

// parsePowerShell is parseScript for PowerShell. It knows only how that splits text into commands and words.
func parsePowerShell(text string) script {
	var s script
	s.readPowerShell(text, 0)
	return s
}

// powerShellReader holds the command that is being read.
type powerShellReader struct {
	script     *script
	depth      int
	words      []string
	word       strings.Builder
	inWord     bool
	redirected bool // the next word names a file to write
}

func (s *script) readPowerShell(text string, depth int) {
	if depth > maxDepth {
		return
	}
	r := powerShellReader{script: s, depth: depth}
	for rest := strings.ReplaceAll(text[:min(len(text), maxScript)], "\r\n", "\n"); rest != ""; {
		rest = r.step(rest)
	}
	r.endCommand()
}

// step reads one character, string or comment, and returns the text after it.
func (r *powerShellReader) step(text string) (rest string) {
	first, rest := text[:1], text[1:]
	switch {
	case strings.HasPrefix(text, "`\n"):
		r.endWord()
		return text[2:]
	case first == "`" && rest != "":
		r.write(rest[:1])
		return rest[1:]
	case strings.HasPrefix(text, "@'\n"), strings.HasPrefix(text, "@\"\n"):
		body, after, _ := strings.Cut(text[2:], "\n"+text[1:2]+"@")
		r.write(strings.TrimPrefix(body, "\n"))
		return after
	case first == "'", first == `"`:
		return r.quoted(rest, text[0])
	case strings.HasPrefix(text, "<#") && !r.inWord:
		_, rest, _ = strings.Cut(text, "#>")
	case first == "#" && !r.inWord:
		_, rest, _ = strings.Cut(text, "\n")
		r.endCommand()
	case first == ">":
		r.endWord()
		r.redirected = true
	case strings.Contains("\n;|&(){}", first):
		r.endCommand()
	case first == " ", first == "\t", first == "=" && len(r.words) == 0 && strings.HasPrefix(r.word.String(), "$"):
		r.endWord()
	default:
		r.write(first)
	}
	return rest
}

// quoted reads up to the closing quote. A doubled quote stands for itself.
func (r *powerShellReader) quoted(text string, quote byte) (rest string) {
	r.write("")
	for i := 0; i < len(text); i++ {
		escapes := text[i] == '`' && quote == '"' || text[i] == quote && strings.HasPrefix(text[i+1:], string(quote))
		if escapes && i+1 < len(text) {
			i++
		} else if text[i] == quote {
			return text[i+1:]
		}
		r.word.WriteByte(text[i])
	}
	return ""
}

func (r *powerShellReader) write(text string) {
	r.word.WriteString(text)
	r.inWord = true
}

func (r *powerShellReader) endWord() {
	if !r.inWord {
		return
	}
	word := strings.ReplaceAll(r.word.String(), `\`, "/")
	if r.redirected {
		r.script.written = append(r.script.written, word)
	} else {
		r.words = append(r.words, word)
	}
	r.word.Reset()
	r.inWord, r.redirected = false, false
}

func (r *powerShellReader) endCommand() {
	r.endWord()
	words := r.words
	r.words, r.redirected = nil, false
	// In $result = git status, the command follows the variable.
	for len(words) > 1 && (strings.HasPrefix(words[0], "$") || words[0] == "=") {
		words = words[1:]
	}
	if len(words) > 0 {
		words[0] = posixName(words[0])
		r.script.addCommand(words, nil, r.depth)
	}
}

// posixName gives a command the name by which the guard knows its like. PowerShell ignores case.
func posixName(command string) string {
	name := strings.ToLower(path.Base(command))
	for posix, names := range map[string][]string{
		"cd":   {"set-location", "sl", "chdir", "push-location"},
		"echo": {"write-output", "write-host", "select-string", "sls"},
		"pwsh": {"invoke-expression", "iex"},
		"rm":   {"remove-item", "ri", "del", "erase", "rd", "rmdir"},
		"mv":   {"move-item", "mi", "move", "rename-item", "ren"},
		"cp":   {"copy-item", "cpi", "copy"},
		"tee":  {"tee-object", "out-file", "set-content", "add-content", "clear-content", "new-item", "ni"},
	} {
		if slices.Contains(names, name) {
			return posix
		}
	}
	return name
}

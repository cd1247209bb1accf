package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// program is how a CLI is started.
type program struct {
	file string // the CLI's own executable or script
	node string // what runs the script, if the system cannot start it by itself
}

func (p program) command(args ...string) proc.Cmd {
	if p.node != "" {
		return proc.Cmd{Name: p.node, Args: slices.Concat([]string{p.file}, args)}
	}
	return proc.Cmd{Name: p.file, Args: args}
}

func findProgram(name string) (program, error) {
	path, err := proc.LookPath(name)
	if err != nil {
		return program{}, fmt.Errorf("%s is not on PATH", name)
	}
	return behindShim(path), nil
}

// behindShim returns what one of npm's .cmd files would start. Windows hands such
// a file to cmd.exe, which misreads quoted arguments and a path with a space.
func behindShim(path string) program {
	if !strings.EqualFold(filepath.Ext(path), ".cmd") {
		return program{file: path}
	}
	text, _ := os.ReadFile(path) // one that cannot be read fails when it is started
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	// The last line ends in: "%dp0%\node_modules\package\program" %*
	words := strings.Split(lines[len(lines)-1], `"`)
	if len(words) < 3 || strings.TrimSpace(words[len(words)-1]) != "%*" {
		return program{file: path}
	}
	target, relative := strings.CutPrefix(words[len(words)-2], `%dp0%\`)
	if !relative {
		return program{file: path}
	}
	dir := filepath.Dir(path)
	found := program{file: filepath.Join(dir, strings.ReplaceAll(target, `\`, string(filepath.Separator)))}
	if !strings.EqualFold(filepath.Ext(target), ".exe") {
		found.node = filepath.Join(dir, "node.exe")
		if _, err := os.Stat(found.node); err != nil {
			found.node = "node"
		}
	}
	return found
}

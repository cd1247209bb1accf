package testcount

import "bytes"

// The tools here run other programs, whose own output gives the counts.
const (
	turboName = "turbo"
	nxName    = "nx"
	makeName  = "make"
)

func turbo() format {
	return format{
		name: turboName,
		rules: []rule{
			{starts: "Tasks:  ", indented: true, ends: " 0 successful, 0 total", do: nothingRan},
			{starts: "Cached:  ", pattern: `^Cached: +[1-9]\d* cached, \d+ total$`, do: replayed},
			{starts: "Failed:  ", pattern: `^Failed: +\S+#\S`, do: broke},
		},
	}
}

func nx() format {
	return format{
		name: nxName,
		rules: []rule{
			{starts: "NX  ", indented: true, pattern: `^ +NX +No (?:tasks were run|projects with target)`, do: nothingRan},
			{starts: "NX  ", indented: true, has: " Running target", ends: " failed", do: broke},
			{starts: "Nx read the output from the cache", do: replayed},
			{starts: "Nx read the output from the cache", indented: true, do: replayed},
		},
	}
}

func tox() format {
	ranCommands := false
	environment := func(r *reader, result []byte) {
		ranCommands = ranCommands || bytes.Contains(result, []byte("+cmd[")) || hasPrefix(result, "commands ")
		if bytes.Contains(bytes.ToLower(result), []byte("fail")) {
			broke(r, nil)
		}
	}
	end := func(r *reader, _ []byte) {
		if !ranCommands {
			nothingRan(r, nil)
		}
		ranCommands = false
	}
	return format{
		name: "tox",
		rules: []rule{
			{ends: " seconds)", pattern: `^  \S+: ((?:OK|(?:IGNORED )?FAIL code -?\d+) ?\(.*)`, do: environment},
			// These are the words of tox 3.
			{ends: ": commands succeeded", pattern: `^  \S+: (.*)`, do: environment},
			{starts: "ERROR: ", ends: ": commands failed", pattern: `^ERROR: +\S+: (.*)`, do: environment},
			{ends: ": ignored failed command", do: broke},
			{starts: "congratulations :)|evaluation failed :(", indented: true, do: end},
		},
	}
}

// makeTool looks only at the target that was asked for, and only if it is named
// like one that tests: in a real run, many others are up to date.
func makeTool() format {
	const target = "(?:\\S*[-_/])?(?:tests?|check|spec)(?:[-_]\\S*)?"
	return format{
		name: makeName,
		rules: []rule{
			{
				starts:  "make: |gmake: ",
				pattern: "^g?make: (?:Nothing to be done for ['`]" + target + "'|['`]" + target + "' is up to date)",
				do:      nothingRan,
			},
			{starts: "make: *** |gmake: *** ", pattern: `\[(?:\S+ )?` + target + `\] Error \d+$`, do: broke},
		},
	}
}

// isFromMake tells make's own messages, in any language.
func isFromMake(line []byte) bool {
	line = bytes.TrimPrefix(line, []byte("g"))
	return hasPrefix(line, "make: ") || hasPrefix(line, "make[")
}

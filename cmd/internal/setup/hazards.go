package setup

import (
	"fmt"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/display"
)

// Hazard is a setting under which plain git loses or leaks evidence.
type Hazard struct{ What, Fix string }

// Hazards examines the remotes' refspecs.
func Hazards(config git.Config) []Hazard {
	var hazards []Hazard
	for _, name := range config.Remotes() {
		found := func(key, value, harm string) {
			key = "remote." + name + "." + key
			hazards = append(hazards, Hazard{
				What: fmt.Sprintf("%s is %s, so %s", key, value, harm),
				Fix:  fmt.Sprintf("git config --fixed-value --unset-all %s %s", display.ShellWord(key), display.ShellWord(value)),
			})
		}
		for _, spec := range config.FetchRefspecs(name) {
			if _, overwrites := spec.Source(notes.Ref); overwrites {
				found("fetch", string(spec), "git fetch can overwrite or delete evidence that is not shared yet")
			} else if isOurRefspec(string(spec)) && string(spec) != remote.Refspec(name) {
				found("fetch", string(spec), "its evidence is filed under the name that the remote had before")
			}
		}
		const leak = "git push sends all evidence, reviews of private branches included"
		for _, spec := range config.All("remote." + name + ".push") {
			if git.Refspec(spec).Takes(notes.Ref) {
				found("push", spec, leak)
			}
		}
		if mirror, _ := config.Bool("remote."+name+".mirror", false); mirror {
			found("mirror", config.Get("remote."+name+".mirror"), "git push overwrites the remote's evidence with this clone's")
		}
	}
	return hazards
}

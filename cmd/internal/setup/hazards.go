package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/display"
)

// Hazards lists the remotes' settings under which plain git loses or leaks evidence.
func Hazards(ctx context.Context, repo *git.Repo) (faults []Fault, err error) {
	config := repo.Config
	for _, name := range config.Remotes() {
		found := func(key, value, harm string) {
			key = "remote." + name + "." + key
			fix, fixErr := unsetCommand(ctx, repo, git.Setting{Key: key, Value: value})
			faults = append(faults, Fault{What: fmt.Sprintf("%s is %s, so %s", key, value, harm), Fix: fix})
			err = errors.Join(err, fixErr)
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
		mirror, _ := config.Bool("remote."+name+".mirror", false)
		if mirror {
			found("mirror", config.Get("remote."+name+".mirror"), "git push overwrites the remote's evidence with this clone's")
		}
	}
	return faults, err
}

func (p *Plan) noteHazards(ctx context.Context) error {
	hazards, err := Hazards(ctx, p.repo)
	for _, hazard := range hazards {
		p.notef("%s. To remove it: %s", hazard.What, hazard.Fix)
	}
	return err
}

// unsetCommand is the command that removes a setting from each file that has it.
func unsetCommand(ctx context.Context, repo *git.Repo, unwanted git.Setting) (string, error) {
	settings, err := repo.ScopedSettings(ctx)
	var commands []string
	for _, setting := range settings {
		if setting.Setting != unwanted {
			continue
		}
		if setting.File == "" {
			return "take " + unwanted.Key + " out of git's -c options and GIT_CONFIG variables", err
		}
		file := setting.File
		if !filepath.IsAbs(file) {
			file = filepath.Join(cmp.Or(repo.Root, repo.GitDir), file)
		}
		command := "git config"
		if filepath.Clean(file) != configPath(repo) {
			command += " --file " + display.ShellWord(file)
		}
		if unwanted.Value == "true" { // it may be written with no value
			command += " --unset-all " + display.ShellWord(unwanted.Key)
		} else {
			command += " --fixed-value --unset-all " + display.ShellWord(unwanted.Key) + " " + display.ShellWord(unwanted.Value)
		}
		commands = append(commands, command)
	}
	return strings.Join(slices.Compact(commands), " && "), err
}

package setup

import (
	"context"
	"fmt"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/display"
)

// Fault is something that keeps sharing or the guard from working, and how to repair it.
type Fault struct{ What, Fix string }

// InitCommand sets a clone up, or repairs it, with or without a terminal.
const InitCommand = "git twoengines init --yes"

// Faults lists what a clone that shares evidence, or has the guard on, lacks.
func Faults(ctx context.Context, repo *git.Repo) ([]Fault, error) {
	var faults []Fault
	share, _ := repo.Config.Bool(ShareKey, false)
	for _, setting := range sharingSettings(repo.Config) {
		if share && isOurRefspec(setting.Value) && !isSet(repo.Config, setting) {
			faults = append(faults, Fault{"git config " + setting.Key + " lacks " + setting.Value, InitCommand})
		}
	}
	for _, hook := range sharingHooks() {
		place, err := locate(ctx, repo, hook)
		if err != nil {
			return faults, err
		}
		if place.switchedOff() {
			fix, err := unsetCommand(ctx, repo, git.Setting{Key: hooksPathKey, Value: repo.Config.Get(hooksPathKey)})
			return append(faults, Fault{"core.hooksPath switches all hooks off", fix + " && " + InitCommand}), err
		}
		fault, err := hookFault(ctx, repo, place)
		if err != nil {
			return faults, err
		}
		if fault != nil {
			faults = append(faults, *fault)
		}
	}
	return faults, nil
}

// hookFault takes the fix from what init would do, so that it is one that works.
func hookFault(ctx context.Context, repo *git.Repo, place hookPlace) (*Fault, error) {
	p, err := Init(ctx, repo, Options{Hooks: []Hook{place.hook}})
	if err != nil || hasFallback(repo.Config) && (installer{p}).canFallBack(ctx, place.hook) {
		return nil, err
	}
	result, fix := p.outcomes[place.hook.Name], InitCommand
	if len(p.Tracked) > 0 {
		fix += " --edit-tracked"
	} else if result != lasting {
		fix = place.manualStep(repo)
	}
	m := place.manager
	switch {
	case !place.callsUs():
		const why = "a hook manager may have replaced it, or this work tree may lack the hooks folder"
		return &Fault{fmt.Sprintf("no %s hook calls git twoengines; %s", place.hook.Name, why), fix}, nil
	case m != nil && (result != lasting || !m.kept.calls(place.hook) || len(p.edited) > 0):
		return &Fault{fmt.Sprintf("%s will remove our %s hook when it is installed again", m.name, place.hook.Name), fix}, nil
	}
	return nil, nil
}

// manualStep is what the user must do where init cannot put the hook.
func (p hookPlace) manualStep(repo *git.Repo) string {
	file := p.live
	if p.manager != nil && p.manager.name == lefthook {
		return fmt.Sprintf("set lefthook's rc to %s, or add this line to the file that it names: %s", ourRC, sourceLine)
	} else if p.manager != nil {
		file = p.manager.kept
	}
	if file.info != nil && !file.runs() {
		return "chmod +x " + display.ShellWord(file.path) + " && " + InitCommand + " --edit-tracked"
	}
	return fmt.Sprintf("have %s run this shell line, with the hook's arguments and stdin: %s", shown(repo, file.path), p.hook.line())
}

// HooksMissing reports whether sharing is on, and git lacks a hook for it in this work tree.
func HooksMissing(ctx context.Context, repo *git.Repo) (bool, error) {
	if !wantsHooks(repo.Config) {
		return false, nil
	}
	p := Plan{repo: repo}
	for _, hook := range sharingHooks() {
		place, err := locate(ctx, repo, hook)
		if err != nil || place.switchedOff() {
			return true, err
		}
		if !place.callsUs() && (!hasFallback(repo.Config) || !(installer{&p}).canFallBack(ctx, hook)) {
			return true, nil
		}
	}
	return false, nil
}

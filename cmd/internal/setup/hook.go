package setup

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/disk"
)

// outcome is how a hook will stand once a plan is applied.
type outcome int

const (
	absent  outcome = iota // git will not run it
	fragile                // git will run it until a hook manager is installed again
	lasting
)

// installer plans the changes that put a hook in place.
type installer struct{ *Plan }

// addHook plans to have git run our part of a hook.
func (p installer) addHook(ctx context.Context, hook Hook) error {
	place, err := locate(ctx, p.repo, hook)
	if err != nil {
		return err
	}
	if place.switchedOff() {
		p.notef("No %s hook: core.hooksPath switches hooks off. Unset it and run init again, or use git twoengines sync.", hook.Name)
		return nil
	}
	if err := p.addAheadOfHusky(ctx, hook); err != nil {
		return err
	}
	trackedBefore := len(p.Tracked)
	result, err := p.addToFiles(ctx, place)
	if err != nil {
		return err
	}
	tracked := slices.Clone(p.Tracked[trackedBefore:])
	hasFallback := p.addFallback(ctx, hook, result != lasting)
	switch {
	case result == lasting:
	case hasFallback:
		result, p.Tracked = lasting, p.Tracked[:trackedBefore]
		for _, name := range tracked {
			p.notef("%s is tracked, so it is left alone. Git's configuration makes the call instead.", name)
		}
	case len(tracked) > 0 && result == fragile:
		p.notef("%s is tracked, so it is left alone, and %s will remove our hook when it is installed again. "+
			"To change that: git twoengines init --edit-tracked", tracked[0], place.manager.name)
	case len(tracked) > 0:
		p.notef("%s is tracked, so it is left alone and does not call git twoengines. "+
			"To change that: git twoengines init --edit-tracked", tracked[0])
	default:
		p.notef("The %s hook needs a step that init cannot take: %s", hook.Name, place.manualStep(p.repo))
	}
	p.outcomes[hook.Name] = result
	// These managers reach us through a file in the work tree, which a new work tree must be given.
	if m := place.manager; hook.Name == prePushName && m != nil && m.name != preCommit && !p.canFallBack(ctx, hook) {
		return p.addHook(ctx, Hook{Name: postCheckoutName, Script: postCheckout})
	}
	return nil
}

func (p installer) addToFiles(ctx context.Context, place hookPlace) (outcome, error) {
	result := lasting
	if m := place.manager; m != nil {
		kept, err := p.addToKept(ctx, place)
		linked := kept
		if kept && m.name == lefthook {
			linked, err = p.linkLefthook(ctx, place.live)
		}
		if err != nil {
			return absent, err
		}
		if !linked {
			result = fragile
		}
		if kept && m.runsKept {
			return result, p.removeSecondCall(place.live)
		}
	}
	if isForLFS(place.live) && p.canFallBack(ctx, place.hook) {
		return absent, nil
	}
	if added, err := p.addBlock(ctx, place.hook, place.live); !added {
		return absent, err
	}
	return result, nil
}

// addAheadOfHusky puts a hook that husky does not write in the folder that it will switch to.
func (p installer) addAheadOfHusky(ctx context.Context, hook Hook) error {
	if hook.isHuskys() || !awaitsHusky(p.repo) {
		return nil
	}
	file, err := readHook(filepath.Join(p.repo.Root, huskyDir, "_", hook.Name), asProgram)
	if err == nil {
		_, err = p.addBlock(ctx, hook, file)
	}
	return err
}

func (p installer) addToKept(ctx context.Context, place hookPlace) (bool, error) {
	kept := place.manager.kept
	// husky's folder may be another work tree's, where a new file would be a change.
	if kept.runner == byHusky && !inWorkTree(p.repo, kept.path) {
		return kept.calls(place.hook), nil
	}
	return p.addBlock(ctx, place.hook, kept)
}

// removeSecondCall takes our block out of a manager's own hook.
func (p installer) removeSecondCall(live hookFile) error {
	if edit, found := p.editOf(live); found {
		return p.removeHook(edit)
	}
	return nil
}

// addBlock plans to make one file call us, and reports whether it will.
func (p installer) addBlock(ctx context.Context, hook Hook, file hookFile) (bool, error) {
	if file.mentions(hook.call()) {
		return p.refreshBlock(ctx, hook, file)
	}
	name, block := shown(p.repo, file.path), hook.block(file.runner)
	edit := hookEdit{Path: file.path, Block: block, Created: block}
	if file.runner == asProgram {
		edit.Created = shebang + block
	}
	what := "write the hook " + name
	switch {
	case file.isShellScript():
		edit.Created, edit.Before = "", file.text
		what = "add a block to the hook " + name + ", which goes on working"
	case file.info != nil:
		tracked, err := p.isTracked(ctx, file.path)
		if tracked || err != nil || file.runner != asProgram || p.opts.unasked {
			return false, err
		}
		edit.Created, edit.Aside = edit.Created+callAside(file.path), true
		what = "move the hook " + name + " to " + shown(p.repo, asideDir(file.path)) + " and write one that also runs it"
	}
	if allowed, err := p.mayEdit(ctx, file.path); !allowed {
		return false, err
	}
	p.addEdit(edit, (*hookEdit).apply, what)
	if edit.Aside {
		return true, p.addExclude(ctx, asideDir(file.path))
	}
	if file.info == nil {
		return true, p.addExclude(ctx, file.path)
	}
	return true, nil
}

// refreshBlock looks after a file that has the call already.
func (p installer) refreshBlock(ctx context.Context, hook Hook, file hookFile) (runs bool, _ error) {
	name, block := shown(p.repo, file.path), hook.block(file.runner)
	if !file.runs() {
		if allowed, err := p.mayEdit(ctx, file.path); !allowed || p.opts.unasked {
			return false, err
		}
		p.add(func(context.Context, *manifest) error { return os.Chmod(file.path, 0o755) }, "make %s executable again", name)
	}
	edit, found := p.editOf(file)
	outdated := found && edit.Block != block
	if outdated && !p.opts.EditTracked {
		tracked, err := p.isTracked(ctx, file.path)
		if err != nil {
			return false, err
		}
		outdated = !tracked
	}
	if outdated {
		text := strings.Replace(file.text, edit.Block, block, 1)
		edit.Created, edit.Block = strings.Replace(edit.Created, edit.Block, block, 1), block
		p.addEdit(edit, func(*hookEdit) error { return replaceFile(file.path, text) }, "update our block in the hook "+name)
	} else if isShared(p.repo, file.path) && strings.Contains(file.text, blockStart) && !p.opts.unasked {
		p.addUse(file.path, false)
	}
	return true, nil
}

func (p installer) addEdit(edit hookEdit, apply func(*hookEdit) error, what string) {
	shared := isShared(p.repo, edit.Path)
	if shared {
		what += " (other repositories may use that folder; it does nothing in them)"
	}
	p.add(func(_ context.Context, m *manifest) error {
		err := apply(&edit)
		m.forget(edit.Path)
		m.Hooks = append(m.Hooks, edit)
		return err
	}, "%s", what)
	if shared {
		p.addUse(edit.Path, true)
	}
}

// mayEdit reports whether the user's consent covers a change to a file.
func (p installer) mayEdit(ctx context.Context, path string) (bool, error) {
	if p.opts.unasked && isShared(p.repo, path) && !disk.Exists(use{Hook: path, Clone: p.repo.CommonDir}.path()) {
		return false, nil
	}
	if p.opts.EditTracked {
		return true, nil
	}
	tracked, err := p.isTracked(ctx, path)
	if tracked {
		p.Tracked = append(p.Tracked, shown(p.repo, path))
	}
	return !tracked && err == nil, err
}

func (p installer) isTracked(ctx context.Context, path string) (bool, error) {
	if isWithin(p.repo.CommonDir, path) {
		return false, nil
	}
	// The file may belong to another work tree, or to a repository of dot-files.
	if git.IsTrackedAnywhere(ctx, path) {
		return true, nil
	}
	if !inWorkTree(p.repo, path) {
		return false, nil
	}
	return p.repo.IsTracked(ctx, shown(p.repo, path))
}

package repair

import (
	"context"
	"slices"
	"strings"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
)

// survey reads notes histories and remembers which objects are damaged.
type survey struct {
	ctx     context.Context
	objects *git.Salvager
	err     error // the first failure that says nothing about an object

	damaged map[string]bool
	whole   map[string]bool // of trees and blobs: whether all that they hold can be read
}

func newSurvey(ctx context.Context, repo *git.Repo) *survey {
	return &survey{ctx: ctx, objects: repo.Salvager(), damaged: map[string]bool{}, whole: map[string]bool{}}
}

func (s *survey) read(id string) (object git.Object) {
	if s.err == nil && !s.damaged[id] {
		if object, s.err = s.objects.Read(s.ctx, id); object.ID == "" {
			s.damaged[id] = true
		}
	}
	return object
}

// history is what can be read of the commits behind a ref.
type history struct {
	trees []string // newest first; "" stands for a commit that is lost
	whole bool
}

// walk follows the first of tips to its roots. The others only bridge a lost commit.
func (s *survey) walk(tips []string) history {
	h := history{whole: len(tips) > 0}
	seen := map[string]bool{}
	for _, tip := range tips {
		for queue := []string{tip}; len(queue) > 0; queue = queue[1:] {
			if seen[queue[0]] {
				continue
			}
			seen[queue[0]] = true
			commit := git.ParseCommit(s.read(queue[0]))
			h.trees, queue = append(h.trees, commit.Tree), append(queue, commit.Parents...)
			h.whole = commit.Tree != "" && s.isWhole(commit.Tree) && h.whole
		}
		if !slices.Contains(h.trees, "") {
			break
		}
	}
	return h
}

func (s *survey) isWhole(id string) bool {
	whole, known := s.whole[id]
	if known {
		return whole
	}
	object := s.read(id)
	entries, _ := s.objects.Entries(object)
	whole = object.ID != ""
	for _, entry := range entries {
		whole = (!holdsNotes(entry) || s.isWhole(entry.ID)) && whole
	}
	s.whole[id] = whole
	return whole
}

func holdsNotes(entry git.Entry) bool { return entry.IsDir() || entry.Mode.IsFile() }

// prefixes stand for the notes on every object whose id starts with one of them.
type prefixes []string

func (p prefixes) cover(object string) bool {
	return slices.ContainsFunc(p, func(prefix string) bool { return strings.HasPrefix(object, prefix) })
}

// under returns the part of p that lies under name.
func (p prefixes) under(name string) prefixes {
	if p.cover(name) {
		return prefixes{name}
	}
	return slices.DeleteFunc(slices.Clone(p), func(prefix string) bool { return !strings.HasPrefix(prefix, name) })
}

// salvage returns each note in its newest state that can be read, and where that is not its last one.
func (s *survey) salvage(h history) (files []git.File, lost prefixes) {
	wanted := prefixes{""}
	if len(h.trees) == 0 {
		return nil, wanted
	}
	for age, tree := range h.trees {
		if tree != "" {
			wanted = s.gather(tree, "", wanted, &files)
		}
		if age == 0 {
			lost = wanted
		}
		if len(wanted) == 0 {
			break
		}
	}
	return files, lost
}

// gather adds the wanted files of a tree and returns those that are damaged in it.
func (s *survey) gather(tree, dir string, wanted prefixes, files *[]git.File) (damaged prefixes) {
	entries, ok := s.objects.Entries(s.read(tree))
	if !ok {
		return wanted
	}
	for _, entry := range entries {
		path := dir + entry.Name
		switch part := wanted.under(notes.ObjectAt(path)); {
		case len(part) == 0 || !holdsNotes(entry):
		case entry.IsDir():
			damaged = append(damaged, s.gather(entry.ID, path+"/", part, files)...)
		case s.isWhole(entry.ID):
			*files = append(*files, git.File{Path: path, Blob: entry.ID})
		default:
			damaged = append(damaged, part...)
		}
	}
	return damaged
}

package record

import "slices"

// Unseen names the changed files that a reviewer could not read in full, by reason.
type Unseen struct {
	Binary     []string `json:"binary,omitempty"`
	Excluded   []string `json:"excluded,omitempty"`
	Submodules []string `json:"submodules,omitempty"`
	LFS        []string `json:"lfs,omitempty"`
	Removed    []string `json:"removed,omitempty"`
	Images     []string `json:"images,omitempty"`
	NotUTF8    []string `json:"not_utf8,omitempty"`
}

// UnseenList is the files that share one reason.
type UnseenList struct {
	Field  string // in a stored line
	Reason string // for people and models
	Paths  *[]string
}

// Lists has an entry for every reason, also for those that no file has.
func (u *Unseen) Lists() []UnseenList {
	return []UnseenList{
		{"binary", "binary, listed by name", &u.Binary},
		{"excluded", "excluded by the policy", &u.Excluded},
		{"submodule", "submodule not in this clone or too large, commit ids only", &u.Submodules},
		{"lfs", "Git LFS content not in this clone or too large, pointer only", &u.LFS},
		{"removed", "content that one commit writes and a later one removes, listed by name", &u.Removed},
		{"images", "embedded images left out", &u.Images},
		{"not-utf8", "not valid UTF-8, so its text may read wrongly", &u.NotUTF8},
	}
}

// Paths lists the files of every reason.
func (u *Unseen) Paths() []string {
	var paths []string
	for _, list := range u.Lists() {
		paths = append(paths, *list.Paths...)
	}
	return paths
}

// Add takes in the files of other. Call Sort after the last.
func (u *Unseen) Add(other Unseen) {
	theirs := other.Lists()
	for i, list := range u.Lists() {
		*list.Paths = append(*list.Paths, *theirs[i].Paths...)
	}
}

// Sort orders each list and drops repeats.
func (u *Unseen) Sort() {
	for _, list := range u.Lists() {
		*list.Paths = slices.Compact(slices.Sorted(slices.Values(*list.Paths)))
	}
}

// Cut keeps the first most files of each reason, and counts the rest.
func (u *Unseen) Cut(most int) (more int) {
	for _, list := range u.Lists() {
		if len(*list.Paths) > most {
			more += len(*list.Paths) - most
			*list.Paths = (*list.Paths)[:most:most]
		}
	}
	return more
}

package history

import (
	"slices"
	"strings"

	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// Messages returns what each of the commits says of itself.
func (h *History) Messages(commits ...string) []verdict.Message {
	unread := slices.DeleteFunc(slices.Clone(commits), func(id string) bool {
		_, read := h.messages[id]
		return read
	})
	if len(unread) > 0 && h.err == nil {
		objects, err := h.repo.Read(unread...)
		h.fail(err)
		for _, object := range objects {
			h.messages[object.ID] = parseMessage(string(object.Data))
		}
	}
	messages := make([]verdict.Message, len(commits))
	for i, id := range commits {
		messages[i] = h.messages[id]
	}
	return messages
}

func parseMessage(commit string) verdict.Message {
	head, text, _ := strings.Cut(commit, "\n\n")
	header := func(name string) (identity, date string) {
		_, rest, _ := strings.Cut(head, "\n"+name+" ")
		line, _, _ := strings.Cut(rest, "\n")
		identity, when, _ := strings.Cut(line, "> ")
		date, _, _ = strings.Cut(when, " ")
		return identity + ">", date
	}
	author, written := header("author")
	_, committed := header("committer")
	subject, _, _ := strings.Cut(text, "\n")
	return verdict.Message{
		Text: text, Engines: signatories(author, text),
		Stamp: work.Stamp(author+" "+written, subject), Rewritten: written != committed,
	}
}

// signatories lists the engines among a commit's author and co-authors. It goes
// by address: Claude is also a person's name.
func signatories(author, text string) []string {
	identities := []string{author}
	// Not only git's trailers: a squash leaves earlier ones mid-message, or indented.
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, ":")
		if strings.EqualFold(strings.TrimSpace(key), "Co-authored-by") {
			identities = append(identities, value)
		}
	}
	var engines []string
	for _, identity := range identities {
		name, known := engine.ByAddress(strings.TrimSuffix(record.Email(strings.TrimSpace(identity)), ">"))
		if known {
			engines = append(engines, name)
		}
	}
	return engines
}

// UsualMaker implements verdict.History.
func (h *History) UsualMaker(name string) string { return engine.UsualMaker(name) }

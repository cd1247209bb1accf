package answer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Status is what an engine says has become of an earlier finding.
type Status string

// The statuses of an earlier finding.
const (
	Open      Status = "open"
	Fixed     Status = "fixed"
	Withdrawn Status = "withdrawn"
)

// Earlier is what an engine says of one earlier finding.
type Earlier struct {
	ID     string
	Status Status
	Reason string
	Engine string // set by whoever asked
}

func parseStatus(word string) (Status, error) {
	status := Status(strings.TrimPrefix(strings.ToLower(normalize(word)), "still "))
	if !slices.Contains([]Status{Open, Fixed, Withdrawn}, status) {
		return "", fmt.Errorf("unknown status %.40q of an earlier finding: want open, fixed or withdrawn", word)
	}
	return status, nil
}

func decodeEarlier(object json.RawMessage) (Earlier, error) {
	var id, word, reason string
	if err := decodeFields(object, field{"id", &id}, field{"status", &word}, field{"reason", &reason}); err != nil {
		return Earlier{}, err
	}
	status, err := parseStatus(word)
	return Earlier{ID: strings.TrimSpace(id), Status: status, Reason: strings.TrimSpace(reason)}, err
}

// parseEarlier reads "Fixed: <id>", which may name several ids and go on with a reason.
func parseEarlier(line string) []Earlier {
	m := patterns().earlier.FindStringSubmatch(line)
	if m == nil {
		return nil
	}
	status, _ := parseStatus(m[1]) // the pattern takes no other word
	var said []Earlier
	for _, id := range strings.FieldsFunc(m[2], func(r rune) bool { return strings.ContainsRune(" ,`", r) }) {
		said = append(said, Earlier{ID: strings.ToLower(id), Status: status, Reason: strings.Trim(m[3], " -–—:*")})
	}
	return said
}

// keepsOpen reports whether the answer says that one of the findings with these ids is still open.
func (a Answer) keepsOpen(ids []string) bool {
	return slices.ContainsFunc(a.Earlier, func(e Earlier) bool { return e.Status == Open && slices.Contains(ids, e.ID) })
}

// ends reports whether the answer says that the finding is fixed or withdrawn.
func (a Answer) ends(id string) bool {
	return slices.ContainsFunc(a.Earlier, func(e Earlier) bool { return e.ID == id && e.Status != Open })
}

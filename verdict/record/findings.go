package record

// The result of a reply, and those of a ruling besides Withdrawn.
const (
	Replied Result = "REPLIED"
	Fixed   Result = "FIXED"
	Upheld  Result = "UPHELD"
)

// Reply is a builder's argument against a finding.
type Reply struct {
	Of     string `json:"of"` // the finding's key
	Reason string `json:"reason"`
}

// Ruling is what an engine said of a finding by its id: in answer to a reply,
// or to call it fixed by a change to other files.
type Ruling struct {
	Of     string `json:"of"` // the finding's key
	Engine string `json:"engine"`
	Reason string `json:"reason"`
	// The reply that it answers, so that one record shows both sides.
	ReplyBy string `json:"reply_by,omitempty"`
	Reply   string `json:"reply,omitempty"`

	Work  string `json:"-"` // the work.Change of the whole range that the engine judged
	Files string `json:"-"` // its work.Outline
}

func (r *Reply) fields(c codec) {
	c.text("of", &r.Of)
	c.words().text("reason", &r.Reason)
}

func (r *Ruling) fields(c codec) {
	c.text("of", &r.Of)
	c.text("engine", &r.Engine)
	c.words().text("reason", &r.Reason)
	c.text("reply-by", &r.ReplyBy)
	c.words().text("reply", &r.Reply)
	c.text("work", &r.Work)
	c.text("files", &r.Files)
}

// About returns what a waiver, reply or ruling is about; for other kinds, "".
func (r Record) About() string {
	switch {
	case r.Waiver != nil:
		return r.Waiver.Of
	case r.Reply != nil:
		return r.Reply.Of
	case r.Ruling != nil:
		return r.Ruling.Of
	}
	return ""
}

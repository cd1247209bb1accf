package record

// IDOf returns the id that a line of format 2 with this body must have.
func IDOf(body string) string {
	r := Record{version: version, body: body}
	_ = r.decode() // then no id is right
	return r.ID
}

package proc

// Tail is a writer that keeps only the last Max bytes, so that a child that
// prints without end costs no memory.
type Tail struct {
	Max  int
	kept []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p[max(0, len(p)-t.Max):]...)
	if len(t.kept) > 2*t.Max {
		t.kept = t.kept[:copy(t.kept, t.kept[len(t.kept)-t.Max:])]
	}
	return len(p), nil
}

func (t *Tail) String() string { return string(t.kept[max(0, len(t.kept)-t.Max):]) }

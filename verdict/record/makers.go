package record

import (
	"maps"
	"slices"
	"strings"
)

// UnknownMaker is the maker of a model that nothing identifies.
const UnknownMaker = "unknown"

// Makers says, by engine, who made its model.
type Makers map[string]string

// fields stores each entry as engine:maker.
func (m *Makers) fields(c codec, key string) {
	var pairs []string
	for _, engine := range slices.Sorted(maps.Keys(*m)) {
		pairs = append(pairs, engine+":"+(*m)[engine])
	}
	c.list(key, &pairs)
	if len(*m) > 0 || len(pairs) == 0 {
		return
	}
	*m = Makers{}
	for _, pair := range pairs {
		engine, maker, _ := strings.Cut(pair, ":")
		(*m)[engine] = maker
	}
}

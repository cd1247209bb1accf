package record

// UnknownMaker is the maker of a model that nothing identifies.
const UnknownMaker = "unknown"

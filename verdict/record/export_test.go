package record

var Digest = digest

package answer

// The schemas keep to what both OpenAI's strict mode and Claude Code take:
// every property required, no others allowed, and no $schema, $ref or anyOf.
const (
	// Schema describes the reply to a review prompt.
	Schema = `{"type":"object","additionalProperties":false,"required":["summary","findings","verdict"],"properties":{` +
		`"summary":{"type":"string"},` + findingsProperty + `,` +
		`"verdict":{"type":"string","enum":["ACCEPT","CHANGES REQUIRED"]}}}`

	// CrossCheckSchema describes the reply to a cross-check prompt.
	CrossCheckSchema = `{"type":"object","additionalProperties":false,"required":["summary","checks","findings"],"properties":{` +
		`"summary":{"type":"string"},` +
		`"checks":{"type":"array","items":{"type":"object","additionalProperties":false,` +
		`"required":["finding","reason","stance","same_as"],"properties":{` +
		`"finding":{"type":"integer"},"reason":{"type":"string"},` +
		`"stance":{"type":"string","enum":["confirm","dispute"]},"same_as":{"type":"integer"}}}},` +
		findingsProperty + `}}`

	findingsProperty = `"findings":{"type":"array","items":{"type":"object","additionalProperties":false,` +
		`"required":["id","severity","file","line","title","scenario"],"properties":{` +
		`"id":{"type":"string"},"severity":{"type":"string","enum":["blocker","should-fix","nit"]},` +
		`"file":{"type":"string"},"line":{"type":"integer"},"title":{"type":"string"},"scenario":{"type":"string"}}}}`
)

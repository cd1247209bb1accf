package answer

import "strings"

// The schemas keep to what both OpenAI's strict mode and Claude Code take:
// no unlisted property allowed, and no $schema, $ref or anyOf.
const (
	// Schema describes the reply to a review prompt.
	Schema = `{"type":"object","additionalProperties":false,` + requiredOfReview + `,"properties":{` +
		`"summary":{"type":"string"},` + earlierProperty + `,` + findingsProperty + `,` +
		`"verdict":{"type":"string","enum":["ACCEPT","CHANGES REQUIRED"]}}}`

	// CrossCheckSchema describes the reply to a cross-check prompt.
	CrossCheckSchema = `{"type":"object","additionalProperties":false,"required":["summary","checks","findings"],"properties":{` +
		`"summary":{"type":"string"},` +
		`"checks":{"type":"array","items":{"type":"object","additionalProperties":false,` +
		`"required":["finding","reason","stance","same_as"],"properties":{` +
		`"finding":{"type":"integer"},"reason":{"type":"string"},` +
		`"stance":{"type":"string","enum":["confirm","dispute"]},"same_as":{"type":"integer"}}}},` +
		findingsProperty + `}}`

	requiredOfReview = `"required":["summary","findings","verdict"]`

	earlierProperty = `"earlier":{"type":"array","items":{"type":"object","additionalProperties":false,` +
		`"required":["id","reason","status"],"properties":{"id":{"type":"string"},"reason":{"type":"string"},` +
		`"status":{"type":"string","enum":["open","fixed","withdrawn"]}}}}`

	findingsProperty = `"findings":{"type":"array","items":{"type":"object","additionalProperties":false,` +
		`"required":["id","severity","file","line","title","scenario"],"properties":{` +
		`"id":{"type":"string"},"severity":{"type":"string","enum":["blocker","should-fix","nit"]},` +
		`"file":{"type":"string"},"line":{"type":"integer"},"title":{"type":"string"},"scenario":{"type":"string"}}}}`
)

// Strict returns the schema with every property required, which OpenAI's strict mode demands.
func Strict(schema string) string {
	return strings.Replace(schema, requiredOfReview, `"required":["summary","earlier","findings","verdict"]`, 1)
}

package tool

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Param is one argument, declared by the tags of a struct field:
//
//	arg      the name, then any of these options:
//	         required    must be given; a plain string must not be empty
//	         positional  may be given with no flag on a command line, or with no key in a list's item
//	         names       a list of names or paths, so one string is split at commas
//	         rare        not listed in a terse profile
//	         unlisted    listed only in a profile that lists everything
//	alias    other names for it
//	enum     its values, matched in any letter case
//	default  its value when absent
//	min, max the bounds of a number
//	help     a few words for the schema
//	doc      more words for the manual
//
// A field is a string, int, float64, bool, map[string]any, a pointer to one
// (nil when absent, so that the handler applies the default), a slice of one or of a tagged struct, or a Decoder. Rest
// takes the arguments that no other field does.
type Param struct {
	Name     string
	Aliases  []string
	Type     string // in JSON Schema's words
	ItemType string
	Items    []Param // the fields of an array's objects
	Enum     []string
	Default  string
	Min, Max string
	Help     string
	Doc      string

	Required, Positional, Names, Rare, Unlisted bool

	field []int
}

// Decoder is a field that reads its own value. It is listed as a string.
type Decoder interface {
	DecodeArgument(value any) error
}

// Rest, as the type of an untagged field, collects unknown arguments, for a
// tool that passes them on.
type Rest map[string]any

const maxTokensName = "max_tokens"

func maxTokensParam(defaultBudget int) Param {
	param := Param{Name: maxTokensName, Type: "integer", Min: "1", Doc: "The most tokens in the reply.", Unlisted: defaultBudget == 0}
	if defaultBudget > 0 {
		param.Default = strconv.Itoa(defaultBudget)
	}
	return param
}

func paramsOf(arguments reflect.Type) []Param {
	var params []Param
	for _, field := range reflect.VisibleFields(arguments) {
		options := splitTag(field.Tag.Get("arg"))
		if len(options) == 0 {
			continue
		}
		has := func(option string) bool { return slices.Contains(options[1:], option) }
		param := Param{
			Name: options[0], Aliases: splitTag(field.Tag.Get("alias")), Type: schemaType(field.Type),
			Enum: splitTag(field.Tag.Get("enum")), Default: field.Tag.Get("default"),
			Min: field.Tag.Get("min"), Max: field.Tag.Get("max"),
			Help: field.Tag.Get("help"), Doc: field.Tag.Get("doc"),
			Required: has("required"), Positional: has("positional"), Names: has("names"),
			Rare: has("rare"), Unlisted: has("unlisted"), field: field.Index,
		}
		if param.Type == "array" {
			item := field.Type.Elem()
			if param.ItemType = schemaType(item); item.Kind() == reflect.Struct {
				param.Items = paramsOf(item)
			}
		}
		params = append(params, param)
	}
	return params
}

func splitTag(tag string) []string {
	return strings.FieldsFunc(tag, func(r rune) bool { return r == ',' })
}

func schemaType(t reflect.Type) string {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[Decoder]()) {
		return "string"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaType(t.Elem())
	case reflect.Int, reflect.Int64:
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.Bool:
		return "boolean"
	case reflect.Slice:
		return "array"
	case reflect.Map, reflect.Struct:
		return "object"
	default:
		return "string"
	}
}

// Detail is how many of a tool's arguments a schema lists. All are accepted.
type Detail uint8

// The levels of detail.
const (
	Usual Detail = iota
	Terse
	Everything
)

// Schema is the flat JSON Schema of the tool's arguments.
func (t *Tool) Schema(detail Detail) map[string]any { return objectSchema(t.Params(), detail) }

func objectSchema(params []Param, detail Detail) map[string]any {
	properties := map[string]any{}
	schema := map[string]any{"type": "object", "properties": properties}
	var required []string
	for _, param := range params {
		if param.Unlisted && detail != Everything || param.Rare && detail == Terse {
			continue
		}
		property := map[string]any{"type": param.Type}
		if param.Help != "" {
			property["description"] = param.Help
		}
		if param.Items != nil {
			property["items"] = objectSchema(param.Items, detail)
		} else if param.Type == "array" {
			property["items"] = map[string]any{"type": param.ItemType}
		}
		if param.Type == "string" && len(param.Enum) > 0 {
			property["enum"] = param.Enum
		}
		if properties[param.Name] = property; param.Required {
			required = append(required, param.Name)
		}
	}
	if required != nil {
		schema["required"] = required
	}
	return schema
}

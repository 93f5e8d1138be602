package tool

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"pith/internal/base/text"
	"pith/internal/engine"
)

// longestEcho bounds how much of a caller's mistake an error repeats.
const longestEcho = 80

// pathParams are the arguments whose values say which root a call is about.
var pathParams = []string{"file_path", "path", "relative_path", "cwd", "file", "target", "targets", "check_path", "move_to"}

// ReadArguments reads arguments that come outside a call, as a tool would.
func ReadArguments[A any](owner string, raw map[string]any) (args A, err error) {
	reader := argumentReader{owner: owner}
	err = reader.readObject(paramsOf(reflect.TypeFor[A]()), raw, reflect.ValueOf(&args).Elem())
	return args, err
}

// argumentReader fills an argument struct from what a sloppy caller sent.
type argumentReader struct {
	owner     string
	maxTokens *int
	paths     []string
}

func (r *argumentReader) readObject(params []Param, raw map[string]any, into reflect.Value) error {
	given := make(map[string]string, len(raw))
	// The budget is read first, since it also holds for an error about the others.
	keys := slices.Sorted(maps.Keys(raw))
	if i := slices.IndexFunc(keys, func(key string) bool { return sameName(key, maxTokensName) }); i > 0 {
		keys = slices.Concat(keys[i:i+1], keys[:i], keys[i+1:])
	}
	for _, key := range keys {
		value := raw[key]
		if value == nil {
			continue
		}
		param := findParam(params, key)
		if param == nil {
			if !keepInRest(into, key, value) {
				return r.unknown(params, key)
			}
			continue
		}
		if isBlank(value) && (param.Type != "string" || len(param.Enum) > 0 || given[param.Name] != "") {
			continue
		}
		if other, twice := given[param.Name]; twice && !isBlank(raw[other]) && !reflect.DeepEqual(raw[other], value) {
			return engine.Usagef("%s: %s and %s are the same argument; give one", r.owner, other, key)
		}
		given[param.Name] = key
		if err := r.readParam(param, value, into); err != nil {
			return err
		}
	}
	return r.fillAbsent(params, given, into)
}

func (r *argumentReader) fillAbsent(params []Param, given map[string]string, into reflect.Value) error {
	for i := range params {
		param := &params[i]
		if param.field == nil {
			continue
		}
		_, present := given[param.Name]
		if field := into.FieldByIndex(param.field); field.Kind() == reflect.String && field.Len() == 0 {
			present = false
		}
		switch {
		case present:
		case param.Default != "" && into.FieldByIndex(param.field).Kind() != reflect.Pointer:
			if err := r.readParam(param, param.Default, into); err != nil {
				return err
			}
		case param.Required && len(param.Enum) > 0:
			return engine.Usagef("%s needs %s: %s", r.owner, param.Name, strings.Join(param.Enum, ", "))
		case param.Required:
			return engine.Usagef("%s needs %s; it takes %s", r.owner, param.Name, strings.Join(paramNames(params), ", "))
		}
	}
	return nil
}

func (r *argumentReader) readParam(param *Param, value any, into reflect.Value) error {
	field := reflect.ValueOf(r.maxTokens).Elem()
	if param.field != nil {
		field = into.FieldByIndex(param.field)
	}
	if err := r.convert(param, value, field); err != nil {
		if _, worded := err.(*engine.UsageError); worded { //nolint:errorlint // only an unwrapped one already names its argument
			return err
		}
		return engine.Usagef("%s: %s %v", r.owner, param.Name, err)
	}
	if scope, _ := value.(string); slices.Contains(pathParams, param.Name) || param.Name == "scope" && filepath.IsAbs(scope) {
		switch paths := field.Interface().(type) {
		case string:
			r.paths = append(r.paths, paths)
		case []string:
			r.paths = append(r.paths, paths...)
		}
	}
	return nil
}

func isBlank(value any) bool { return value == "" }

// sameName ignores letter case and the marks between words.
func sameName(a, b string) bool {
	bare := func(name string) string {
		return strings.Map(func(r rune) rune {
			if r == '_' || r == '-' || r == ' ' {
				return -1
			}
			return r
		}, name)
	}
	return a == b || strings.EqualFold(bare(a), bare(b))
}

func findParam(params []Param, key string) *Param {
	for _, matches := range []func(Param) bool{
		func(p Param) bool { return p.Name == key },
		func(p Param) bool { return sameName(p.Name, key) },
		func(p Param) bool {
			return slices.ContainsFunc(p.Aliases, func(alias string) bool { return sameName(alias, key) })
		},
		func(p Param) bool { return p.Name == "file_path" && sameName("path", key) },
	} {
		if i := slices.IndexFunc(params, matches); i >= 0 {
			return &params[i]
		}
	}
	return nil
}

func keepInRest(into reflect.Value, key string, value any) bool {
	for i := range into.NumField() {
		if field := into.Field(i); field.Type() == reflect.TypeFor[Rest]() {
			if field.IsNil() {
				field.Set(reflect.ValueOf(Rest{}))
			}
			field.Interface().(Rest)[key] = value
			return true
		}
	}
	return false
}

func paramNames(params []Param) []string {
	names := make([]string, len(params))
	for i, param := range params {
		names[i] = param.Name
	}
	return names
}

func (r *argumentReader) unknown(params []Param, key string) error {
	names := paramNames(params)
	return engine.Usagef("%s has no argument %q%s; it takes %s", r.owner, text.Shorten(key, longestEcho), suggestion(key, names), strings.Join(names, ", "))
}

func suggestion(wrong string, names []string) string {
	if nearest := text.Nearest(wrong, names, 1); len(nearest) > 0 {
		return " (nearest: " + nearest[0] + ")"
	}
	return ""
}

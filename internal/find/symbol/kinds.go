package symbol

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pith/internal/base/syntax/decl"
)

// ParseKinds reads kinds by name, or by the Language Server Protocol's numbers.
func ParseKinds(written []string) ([]string, error) {
	known := []string{
		decl.Class, decl.Constant, decl.Constructor, decl.Element, decl.Enum, decl.Extension, decl.Field, decl.Function, decl.Heading,
		decl.Impl, decl.Index, decl.Interface, decl.Key, decl.Macro, decl.Method, decl.Module, decl.Namespace, decl.Object,
		decl.Property, decl.Prototype, decl.Selector, decl.Struct, decl.Table, decl.Trait, decl.Trigger, decl.Type, decl.Variable, decl.View,
		decl.Block, decl.Cell, decl.Stage, decl.Suite, decl.Test,
	}
	slices.Sort(known)
	var kinds []string
	for _, kind := range written {
		kind = strings.ToLower(strings.TrimSpace(kind))
		number, err := strconv.Atoi(kind)
		switch {
		case err == nil && number >= 1 && number <= lastProtocolKind:
			kinds = append(kinds, protocolKinds(number)...)
		case kind == decl.Type:
			kinds = append(kinds, decl.Type, decl.Class, decl.Struct, decl.Interface, decl.Enum, decl.Trait)
		case slices.Contains(known, kind):
			kinds = append(kinds, kind)
		default:
			return nil, fmt.Errorf("unknown kind %q; the kinds are %s, or the numbers 1-%d of the Language Server Protocol", kind, strings.Join(known, ", "), lastProtocolKind)
		}
	}
	return kinds, nil
}

const lastProtocolKind = 26

func protocolKinds(number int) []string {
	switch number {
	case 1, 2, 4: // file, module, package
		return []string{decl.Module}
	case 3:
		return []string{decl.Namespace}
	case 5:
		return []string{decl.Class}
	case 6, 25: // method, operator
		return []string{decl.Method}
	case 7:
		return []string{decl.Property}
	case 8, 24: // field, event
		return []string{decl.Field}
	case 9:
		return []string{decl.Constructor}
	case 10:
		return []string{decl.Enum}
	case 11:
		return []string{decl.Interface, decl.Trait}
	case 12:
		return []string{decl.Function, decl.Prototype}
	case 13:
		return []string{decl.Variable}
	case 14, 22: // constant, enum member
		return []string{decl.Constant}
	case 19:
		return []string{decl.Object, decl.Impl}
	case 23:
		return []string{decl.Struct}
	case 26: // type parameter, which some servers use for an alias
		return []string{decl.Type}
	}
	return []string{decl.Key} // the kinds of JSON's values
}

package cli

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"pith/internal/tool"
)

const surfacePath = "testdata/surface.txt"

// keptAs gives the promises that another line now keeps.
var keptAs = map[string]string{
	// An argument of its own, which alone does what path does.
	"tool search argument path alias glob": "tool search argument glob optional",
	// A full reply needs more room; a brief one under C3's name keeps its budget.
	"tool search argument max_tokens optional 1200": "tool search argument max_tokens optional 2500",
}

// The surface is every name that users and their scripts can rely on, one on a
// line. -update adds lines and never takes one away.
func TestTheSurfaceOnlyGrows(t *testing.T) {
	saved, _ := os.ReadFile(surfacePath)
	promised := strings.FieldsFunc(string(saved), func(r rune) bool { return r == '\n' || r == '\r' })
	current := slices.Concat(declaredSurface(), jsonSurface(t))
	for _, line := range promised {
		if !slices.Contains(current, line) && !slices.Contains(current, keptAs[line]) {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, current))))
	if *update {
		if err := os.WriteFile(surfacePath, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if added := slices.DeleteFunc(all, func(line string) bool { return slices.Contains(promised, line) }); len(added) > 0 {
		t.Errorf("to promise these too, run go test ./internal/front/cli -update:\n%s", strings.Join(added, "\n"))
	}
}

func declaredSurface() (lines []string) {
	registry, root := newRoot()
	for _, profile := range registry.Profiles {
		lines = append(lines, "profile "+profile.Name)
		for _, name := range profile.Tools {
			lines = append(lines, "profile "+profile.Name+" lists "+name)
		}
	}
	for _, declared := range registry.Tools {
		for _, alias := range declared.Aliases {
			lines = append(lines, "tool "+declared.Name+" alias "+alias)
		}
		lines = append(lines, paramSurface("tool "+declared.Name+" argument ", declared.Params())...)
	}
	for _, command := range allCommands(root) {
		lines = append(lines, "command "+command.CommandPath())
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			lines = append(lines, "command "+command.CommandPath()+" --"+flag.Name)
		})
	}
	return lines
}

func paramSurface(prefix string, params []tool.Param) (lines []string) {
	position := 0
	for _, param := range params {
		facts := []string{strings.TrimSpace(param.Type + " " + param.ItemType)}
		if !param.Required {
			facts = append(facts, strings.TrimSpace("optional "+param.Default))
		}
		if param.Positional {
			position++
			facts = append(facts, fmt.Sprint("position ", position))
		}
		for _, value := range param.Enum {
			facts = append(facts, "takes "+value)
		}
		for _, alias := range param.Aliases {
			facts = append(facts, "alias "+alias)
		}
		for _, fact := range facts {
			lines = append(lines, prefix+param.Name+" "+fact)
		}
		lines = append(lines, paramSurface(prefix+param.Name+"[].", param.Items)...)
	}
	return lines
}

// A program is pith's source, typed. The JSON fields are read from it, because
// no set of sample calls could show them all.
type program struct {
	bodies map[types.Object]body // of every function and package-level variable
	result *types.Interface      // engine.Result
}

type body struct {
	node ast.Node
	info *types.Info
}

func jsonSurface(t *testing.T) (lines []string) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, "pith/internal/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the source: ", err)
	}
	p := program{bodies: map[types.Object]body{}}
	for _, source := range loaded {
		p.add(source)
	}
	registry, _ := newRoot()
	for _, start := range p.bodies {
		name, kind := commandDeclaredIn(start)
		if _, unknown := registry.Lookup(name); name != "" && (kind != "tool" || unknown == nil) {
			for _, printed := range p.printedFrom(start, kind == "tool", map[types.Object]bool{}) {
				lines = append(lines, jsonFields(kind+" "+name+" json ", printed, nil)...)
			}
		}
	}
	return lines
}

func (p *program) add(source *packages.Package) {
	if source.PkgPath == "pith/internal/engine" {
		p.result = source.Types.Scope().Lookup("Result").Type().Underlying().(*types.Interface)
	}
	if source.PkgPath == "pith/internal/tool" {
		return // the frame passes every tool's result on, and has none of its own
	}
	for _, file := range source.Syntax {
		ast.Inspect(file, func(node ast.Node) bool {
			switch declaration := node.(type) {
			case *ast.FuncDecl:
				p.bodies[source.TypesInfo.Defs[declaration.Name]] = body{declaration, source.TypesInfo}
				return false
			case *ast.ValueSpec:
				p.bodies[source.TypesInfo.Defs[declaration.Names[0]]] = body{declaration, source.TypesInfo}
			}
			return true
		})
	}
}

// commandDeclaredIn finds the first tool.Spec or cobra.Command with a fixed name.
func commandDeclaredIn(b body) (name, kind string) {
	kinds := map[string]string{"pith/internal/tool.Spec.Name": "tool", "github.com/spf13/cobra.Command.Use": "subcommand"}
	for node := range ast.Preorder(b.node) {
		literal, isLiteral := node.(*ast.CompositeLit)
		if !isLiteral {
			continue
		}
		for _, element := range literal.Elts {
			pair, isPair := element.(*ast.KeyValueExpr)
			if !isPair || b.info.Types[pair.Value].Value == nil {
				continue
			}
			kind = kinds[b.info.TypeOf(literal).String()+"."+types.ExprString(pair.Key)]
			if name, _, _ = strings.Cut(strings.Trim(b.info.Types[pair.Value].Value.ExactString(), `"`), " "); kind != "" && name != "pith" {
				return name, kind
			}
		}
	}
	return "", ""
}

// printedFrom gives the types that a body, and all that it uses, hands to the
// user: for a tool those returned as a Result, and for a command those printed.
func (p *program) printedFrom(b body, isTool bool, seen map[types.Object]bool) (found []types.Type) {
	for node := range ast.Preorder(b.node) {
		switch node := node.(type) {
		case *ast.Ident:
			if used := b.info.Uses[node]; p.bodies[used].node != nil && !seen[used] && p.leadsOn(used, isTool) {
				seen[used] = true
				found = append(found, p.printedFrom(p.bodies[used], isTool, seen)...)
			}
		case *ast.ReturnStmt:
			if isTool && len(node.Results) > 0 {
				if returned := firstOf(b.info.TypeOf(node.Results[0])); types.Implements(returned, p.result) {
					found = append(found, returned)
				}
			}
		case *ast.CallExpr:
			if !isTool && types.ExprString(node.Fun) == "a.print" {
				found = append(found, b.info.TypeOf(node.Args[0]))
			}
		}
	}
	return found
}

// leadsOn follows a command through its own package, and a tool through the
// functions whose result could be of any type.
func (p *program) leadsOn(used types.Object, isTool bool) bool {
	signature, isFunction := used.Type().Underlying().(*types.Signature)
	if !isTool {
		return used.Pkg().Name() == "cli"
	}
	return !isFunction && used.Pkg().Name() == "catalog" || isFunction && types.IsInterface(firstOf(signature.Results()))
}

func firstOf(typ types.Type) types.Type {
	if tuple, isTuple := typ.(*types.Tuple); isTuple && tuple.Len() > 0 {
		return tuple.At(0).Type()
	}
	return typ
}

// jsonFields lists what encoding/json would print of a type.
func jsonFields(path string, typ types.Type, within []types.Type) (lines []string) {
	for _, method := range []string{"MarshalJSON", "MarshalText"} {
		if custom, _, _ := types.LookupFieldOrMethod(typ, true, nil, method); custom != nil {
			return []string{strings.TrimSpace(path)}
		}
	}
	if slices.Contains(within, typ) {
		return []string{path}
	}
	within = append(within, typ)
	switch shape := typ.Underlying().(type) {
	case *types.Pointer:
		return jsonFields(path, shape.Elem(), within)
	case *types.Slice:
		return jsonFields(path+"[]", shape.Elem(), within)
	case *types.Map:
		return jsonFields(path+".*", shape.Elem(), within)
	case *types.Struct:
		for i := range shape.NumFields() {
			field := shape.Field(i)
			switch name, _, _ := strings.Cut(reflect.StructTag(shape.Tag(i)).Get("json"), ","); {
			case field.Embedded() && name == "":
				lines = append(lines, jsonFields(path, field.Type(), within)...)
			case field.Exported() && name != "-":
				lines = append(lines, jsonFields(path+"."+cmp.Or(name, field.Name()), field.Type(), within)...)
			}
		}
		return lines
	case *types.Basic:
		return []string{path + " " + jsonKind(shape)}
	}
	if strings.HasSuffix(path, " ") {
		return nil // an interface, whose types are found where they are returned
	}
	return []string{path}
}

func jsonKind(basic *types.Basic) string {
	if basic.Info()&types.IsNumeric != 0 {
		return "number"
	}
	return basic.Name()
}

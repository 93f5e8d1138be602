package lang

import (
	"path"
	"strings"

	parser "github.com/smacker/go-tree-sitter/hcl"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var terraform = Language{
	Name:       "terraform",
	Extensions: ".tf .tfvars .tofu .hcl .nomad",
	Lexer:      lex.Rules{lex.HashComment, lex.SlashComment, lex.BlockComment, lex.Quoted(`"`, "${", "%{"), lex.Heredoc("<<", "${", "%{")},
	NeverAfter: ". = ( [",
	MayMean:    terraformMayMean,
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Rules: []rule{
			{Nodes: "block", Kind: decl.Block, Names: lastLabel, Refine: terraformBlock},
			{Nodes: "attribute", Kind: decl.Variable, Name: "identifier", Refine: terraformAttribute},
			{Nodes: "block", Imports: terraformModule},
		},
		Bodies: "block_start",
	},
}

func lastLabel(block *node) []*node {
	labels := block.All("identifier string_lit")
	return labels[max(len(labels)-1, 0):]
}

// terraformBlock names a block as an expression would: var.region, aws_s3_bucket.logs, data.aws_ami.base.
func terraformBlock(n *node, f *found) bool {
	labels := n.All("identifier string_lit")
	var owners []string
	for _, label := range labels[:len(labels)-1] {
		owners = append(owners, label.Unquoted())
	}
	switch labels[0].Text() {
	case "resource":
		owners = owners[min(1, len(owners)):]
	case "variable":
		f.Kind, owners = decl.Variable, []string{"var"}
	case "module":
		f.Kind = decl.Module
	case "locals":
		f.Scope = "local"
	}
	f.Name, f.Owner, f.Doc = unquote(f.Name), strings.Join(owners, "."), blockSetting(n, "description")
	// A block without a label, inside another, is one of its settings.
	return len(labels) > 1 && labels[0].Text() != "dynamic" || n.Parent.Up().Is("config_file")
}

// blockSetting is the string that a block gives an attribute.
func blockSetting(block *node, name string) string {
	for _, attribute := range block.All("body/attribute") {
		if attribute.Get("identifier").Text() == name {
			return decl.Comments{}.Prose([]byte(attribute.Get("expression/literal_value/string_lit").Unquoted()))
		}
	}
	return ""
}

// terraformAttribute takes locals, and the values at the top of a .tfvars file.
func terraformAttribute(n *node, _ *found) bool {
	holder := n.Parent.Up()
	return holder.Is("config_file") || holder.Get("identifier").Text() == "locals"
}

func terraformModule(n *node) []decl.Import {
	if n.Get("identifier").Text() != "module" {
		return nil
	}
	source := blockSetting(n, "source")
	return []decl.Import{{Path: source, Alias: n.Get("string_lit").Unquoted(), Relative: strings.HasPrefix(source, ".")}}
}

// terraformMayMean keeps to a module's folder, but for its inputs and outputs in a file that may call it.
func terraformMayMean(m Mention) bool {
	qualifier, owner, folder := m.qualifier(), m.owner(), path.Dir(m.Home)
	switch isOwn := path.Dir(m.Path) == folder; {
	case owner == "output":
		return !isOwn && m.Offset > 0 && m.Text[m.Offset-1] == '.' && (m.holds("module.") || m.holds(".outputs."))
	case owner == "var" && qualifier == "":
		return path.Ext(m.Path) == ".tfvars" || !isOwn && m.holds("source") && (m.holds("/"+path.Base(folder)) || m.holds(`../"`) || m.holds(`.."`))
	default:
		return isOwn && qualifier == owner
	}
}

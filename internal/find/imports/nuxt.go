package imports

import (
	"path"
	"slices"
	"strings"

	"pith/internal/base/syntax"
)

// Nuxt imports a component wherever a template has its tag. Such an import has the path "<Tag>".

// skimVue takes the first use of each tag that could name a component.
func skimVue(content string) header {
	found, seen, line := skimJavaScript(content), map[string]bool{}, 1
	for i, piece := range strings.Split(content, "<") {
		tag := piece[:strings.IndexAny(piece+">", " \t\r\n/>")]
		if i > 0 && tag != "" && !seen[tag] && (tag[0]-'A' < 26 || tag[0]-'a' < 26 && strings.Contains(tag, "-")) {
			seen[tag], found.imports = true, append(found.imports, syntax.Import{Path: "<" + tag + ">", Line: line})
		}
		line += strings.Count(piece, "\n")
	}
	return found
}

// nuxtImports lists the tags of a file that lead to components.
func (r *Resolver) nuxtImports(file string) []syntax.Import {
	return slices.DeleteFunc(skimVue(string(r.read(file))).imports, func(statement syntax.Import) bool {
		return !strings.HasPrefix(statement.Path, "<") || len(r.Module(file, statement)) == 0
	})
}

func (r *Resolver) nuxtComponent(from, tag string) []string {
	name := foldedTag(strings.Trim(tag, "<>"))
	for _, folder := range ancestors(from) {
		if r.first(folder+"/nuxt.config.ts", folder+"/nuxt.config.js", folder+"/nuxt.config.mjs") == nil {
			continue
		}
		components := r.nuxtComponents(folder)
		if files := components[name]; files != nil {
			return files
		}
		if files := components[strings.TrimPrefix(name, "lazy")]; files != nil {
			return files
		}
	}
	return nil
}

func foldedTag(tag string) string {
	return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(tag))
}

// nuxtComponents gives a project's components by their folded tags.
func (r *Resolver) nuxtComponents(project string) map[string][]string {
	if known := r.components[project]; known != nil {
		return known
	}
	byTag, byStem := map[string][]string{}, map[string][]string{}
	for _, file := range r.under(project) {
		if _, inner, found := strings.Cut("/"+strings.TrimPrefix(file, project+"/"), "/components/"); found && path.Ext(file) == ".vue" {
			stem, _, _ := strings.Cut(foldedTag(path.Base(inner)), ".") // as in Chart.client.vue
			tag := nuxtTag(strings.Split(strings.TrimPrefix(foldedTag(path.Dir(inner)), "."), "/"), stem)
			byTag[tag], byStem[stem] = append(byTag[tag], file), append(byStem[stem], file)
		}
	}
	// A project may turn the folders' prefixes off.
	for stem, files := range byStem {
		if byTag[stem] == nil {
			byTag[stem] = files
		}
	}
	r.components[project] = byTag
	return byTag
}

// nuxtTag puts a component's folders before its name, but for those that the name repeats.
func nuxtTag(folders []string, stem string) string {
	if stem == "index" {
		stem = ""
	}
	for i := range folders {
		if strings.HasPrefix(stem, strings.Join(folders[i:], "")) {
			return strings.Join(folders[:i], "") + stem
		}
	}
	return strings.Join(folders, "") + stem
}

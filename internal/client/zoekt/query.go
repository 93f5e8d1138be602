package zoekt

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/glob"
	"pith/internal/base/pattern"
	"pith/internal/base/words"
)

const (
	// mostTerms keeps a pasted paragraph from becoming a query that takes minutes.
	mostTerms = 12
	// Zoekt indexes trigrams, so a shorter term has it read every file.
	shortestTerm = 3
)

// filterPrefixes are Zoekt's own ways to narrow a search, which a query may use.
var filterPrefixes = []string{"repo:", "lang:", "branch:", "file:", "archived:", "fork:"}

// A Search asks for the files that a search of pith's should look at.
type Search struct {
	Action string // code, files or exact
	Query  string
	Path   string // a folder or glob that starts with the repository, or ""
	Limit  int
}

// WithoutFilters is the query as pith's own search should get it.
func (s Search) WithoutFilters() string {
	rest, _ := s.cutFilters()
	return rest
}

func (s Search) cutFilters() (rest string, filters []string) {
	// A regular expression is taken exactly as it is.
	if s.Action == "exact" {
		return s.Query, nil
	}
	var plain []string
	for field := range strings.FieldsSeq(s.Query) {
		isFilter := func(prefix string) bool {
			value, found := strings.CutPrefix(strings.TrimPrefix(field, "-"), prefix)
			return found && value != ""
		}
		if slices.ContainsFunc(filterPrefixes, isFilter) {
			filters = append(filters, field)
		} else {
			plain = append(plain, field)
		}
	}
	return strings.Join(plain, " "), filters
}

// Search returns the best files for each way of asking, the strictest first.
func (c *Client) Search(ctx context.Context, s Search) (*Matches, error) {
	text, filters := s.cutFilters()
	queries := s.queries(text)
	if len(queries) == 0 {
		return nil, errors.New("the query has no word to search Zoekt for; for a pattern, use search_action=exact")
	}
	filters = append(filters, scopeQuery(s.Path))
	all := new(Matches)
	for i, query := range queries {
		// Zoekt's usual score favours definitions, but cannot weigh a rare word
		// against a common one, as the loosest query needs.
		some, err := c.search(ctx, strings.Join(append(filters, query), " "), s.Limit, i > 0 && i == len(queries)-1)
		if err != nil {
			return nil, err
		}
		for _, file := range some.Files {
			if file.checkIndexed() != nil {
				if file.Content = nil; !slices.Contains(all.Unindexed, file.Path()) {
					all.Unindexed = append(all.Unindexed, file.Path())
				}
			}
			if !slices.ContainsFunc(all.Files, func(known File) bool { return known.Path() == file.Path() }) {
				all.Files = append(all.Files, file)
			}
		}
		some.Files, some.Unindexed = all.Files, all.Unindexed
		all = some
	}
	return all, nil
}

func (s Search) queries(text string) []string {
	switch {
	case s.Action == "exact":
		return []string{exactQuery(text)}
	case s.Action == "files" && glob.IsWild(text):
		return []string{scopeQuery(text)}
	case s.Action == "files":
		return allThenAny(terms(text), "file", "repo")
	}
	queries := allThenAny(terms(text), "content", "file")
	if parts := words.Split(text); len(parts) > 1 && len(strings.Fields(text)) == 1 {
		// One identifier, in any case style.
		for i := range parts {
			parts[i] = quote(parts[i])
		}
		queries = slices.Insert(queries, 0, "case:no "+atom("content", strings.Join(parts, "[_.:-]*")))
	}
	return queries
}

// exactQuery matches at least the files that pith's own search of them will.
func exactQuery(asked string) string {
	expression := pattern.Translate(asked)
	if _, err := regexp.Compile(expression); err != nil {
		return "case:yes " + atom("content", quote(asked))
	}
	// For Zoekt, a line with CRLF ends after its CR.
	expression = regexp.MustCompile(`(^|[^\\])\$(\)*(?:$|\|))`).ReplaceAllString(expression, `$1\r?$$$2`)
	// It also forgets (?i) once it has simplified a pattern to plain text.
	if regexp.MustCompile(`\(\?[a-zA-Z]*i`).MatchString(expression) {
		return "case:no " + atom("content", expression)
	}
	return "case:yes " + atom("content", expression)
}

// terms are what a matching file holds a part of: the stems of the query's words.
func terms(query string) []string {
	var long, short []string
	for field := range strings.FieldsFuncSeq(query, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		for _, word := range words.Split(field) {
			term := word
			if stem := words.Trim(word); len(stem) >= shortestTerm {
				term = stem
			}
			if len(term) < shortestTerm || words.IsStop(word) {
				short = append(short, term)
			} else if !slices.Contains(long, term) {
				long = append(long, term)
			}
		}
	}
	if len(long) == 0 {
		long = short
	}
	return long[:min(len(long), mostTerms)]
}

// allThenAny gives a query for every term and, of several, one for any of them.
// A term may be in either of two fields.
func allThenAny(terms []string, field, otherField string) []string {
	var groups []string
	for _, term := range terms {
		groups = append(groups, "( "+atom(field, term)+" or "+atom(otherField, term)+" )")
	}
	every, some := "case:no "+strings.Join(groups, " "), "case:no ( "+strings.Join(groups, " or ")+" )"
	return []string{every, some}[:min(len(terms), 2)]
}

// scopeQuery narrows to what a folder or glob could match: the folders before
// its first wildcard, and the ending after its last. pith applies the rest.
func scopeQuery(pattern string) string {
	pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
	folder, ending := pattern, ""
	if first := strings.IndexAny(pattern, "*?[{"); first >= 0 {
		folder = pattern[:max(strings.LastIndexByte(pattern[:first], '/'), 0)]
		ending = pattern[strings.LastIndexAny(pattern, "*?]}/")+1:]
		ending = atom("file", ".*"+quote(ending)+"(/|$)")
	}
	if folder == "" || folder == "." {
		return ending
	}
	query := atom("repo", "^"+quote(folder)+"(/|$)")
	if inside := placeQuery(folder, "(/|$)"); inside != "" {
		query = "( " + query + " or " + inside + " )"
	}
	return query + " " + ending
}

// placeQuery matches REPOSITORY/PATH. A repository's name may have slashes too,
// so each slash is tried as the boundary. With no slash the query is empty.
func placeQuery(place, end string) string {
	var choices []string
	for i, r := range place {
		if r == '/' {
			choices = append(choices, "( "+atom("repo", "^"+quote(place[:i])+"$")+" "+atom("file", "^"+quote(place[i+1:])+end)+" )")
		}
	}
	if len(choices) == 0 {
		return ""
	}
	return "( " + strings.Join(choices, " or ") + " )"
}

func quote(literal string) string { return regexp.QuoteMeta(literal) }

// atom matches a regular expression in one of Zoekt's fields.
func atom(field, pattern string) string {
	return field + `:"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(pattern) + `"`
}

package architecture

import (
	"pith/internal/base/syntax/lex"
)

// link is one call of a chain such as .get(list).post(add).
type link struct{ method, handler string }

// chainAt reads the calls that are named for HTTP methods, in a match on the line that starts at an offset.
func (r *routeReader) chainAt(offset int, m match) (links []link) {
	// The match may be in lines that were joined, so the first call is sought from its start.
	tokens, method := r.tokens(), m.group("method")
	i := tokens.Holding(offset + m.at[0])
	for i < tokens.Len() && (tokens.Text(i) != method || tokens.Kind(i+1) != '(') {
		i++
	}
	for ; tokens.Kind(i+1) == '('; i = tokens.Next(i+1) + 1 {
		if tokens.Is(i, "get post put patch delete head options all any") {
			links = append(links, link{methodOf(tokens.Text(i), ""), lastName(tokens, tokens.At(i+1).Partner)})
		}
		if tokens.Kind(tokens.Next(i+1)) != '.' {
			break
		}
	}
	return links
}

// lastName is a call's last argument, if that is a plain name such as carts.list.
func lastName(tokens *lex.Tokens, closer int) string {
	first := closer
	for tokens.Kind(first-1) == lex.Word || tokens.Is(first-1, ". ::") {
		first--
	}
	if first == closer || !tokens.Is(first-1, "( ,") {
		return ""
	}
	return tokens.Span(first, closer-1)
}

package search

import (
	"math"
	"path"
	"slices"
	"strings"

	"pith/internal/base/glob"
	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/base/words"
)

// filesListed is how many paths are shown at least, since each is only a line.
const filesListed = 15

// Files finds files by a glob, or by words of their paths. It also finds the
// files whose text is skipped.
func Files(view *source.View, request Request) (*Result, error) {
	if err := request.check(maxPatternLength); err != nil {
		return nil, err
	}
	result := newResult(view, request, ActionFiles)
	found := byPathWords(view, request)
	if wanted, err := glob.Compile(request.Query); err == nil && glob.IsWild(request.Query) {
		if matching := byGlob(view.Index, wanted); len(matching) > 0 || strings.ContainsAny(request.Query, "*?") {
			found = matching
		}
	} else if err != nil && strings.Contains(request.Query, "*") {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(file scored) bool {
		name := view.Index.Path(file.id)
		if request.Scope.Match(name) && view.Overlays.Hidden(name) {
			result.Hidden++
			return true
		}
		return !request.Scope.Match(name)
	})
	slices.SortFunc(found, byScore)
	result.Files = len(found)
	for i, file := range found[:min(len(found), max(request.TopK, filesListed))] {
		if hit := fileHit(view, file.id); i < request.TopK {
			result.Results = append(result.Results, hit)
		} else {
			result.RunnersUp = append(result.RunnersUp, hit)
		}
	}
	return result, nil
}

func fileHit(view *source.View, id int) Hit {
	hit := Hit{Path: view.Index.Path(id), Start: 1, End: 1}
	if !view.Index.IsText(id) {
		hit.Skipped = view.Index.SkipReason(id).String()
		return hit
	}
	// A file that cannot be read any more is still listed, with no length.
	_ = withText(view, id, func(content []byte) error {
		hit.End = max(text.NewLines(content).Count(), 1)
		return nil
	})
	return hit
}

func byGlob(snapshot *index.Snapshot, wanted glob.Pattern) (found []scored) {
	for id := range snapshot.Len() {
		if wanted.Match(snapshot.Path(id)) {
			found = append(found, scored{id: id})
		}
	}
	return found
}

// byPathWords keeps the paths that hold the most of the query's words.
func byPathWords(view *source.View, request Request) (found []scored) {
	whole := strings.ToLower(strings.ReplaceAll(strings.TrimSpace(request.Query), `\`, "/"))
	asked := words.Split(request.Query)
	if len(asked) == 0 {
		asked = []string{whole}
	}
	stems := make([]string, len(asked))
	for i, word := range asked {
		stems[i] = words.Stem(word)
	}
	wanted, most := rolesAskedFor(stems), 1
	for id := range view.Index.Len() {
		file := strings.ToLower(view.Index.Path(id))
		held := 0
		for _, stem := range stems {
			if strings.Contains(file, stem) {
				held++
			}
		}
		if held < most {
			continue
		}
		if held > most {
			most, found = held, found[:0]
		}
		found = append(found, scored{id, pathScore(view.Index.Path(id), whole, asked) * math.Sqrt(DefaultRanking.weightOf(view, id, wanted))})
	}
	return found
}

// pathScore prefers a file that is named by the words, and by little else.
func pathScore(file, whole string, asked []string) float64 {
	folder, name := path.Split(file)
	nameWords, folderWords := words.Split(name), words.Split(folder)
	score := 1.0
	for _, word := range asked {
		sameStem := func(other string) bool { return words.Stem(other) == words.Stem(word) }
		switch {
		case slices.Contains(nameWords, word):
			score += 2 + 2/float64(len(nameWords))
		case slices.ContainsFunc(nameWords, sameStem):
			score += 1.5 + 2/float64(len(nameWords))
		case slices.ContainsFunc(folderWords, sameStem):
			score += 1.5
		case strings.Contains(strings.ToLower(name), word):
			score++
		}
	}
	lower := "/" + strings.ToLower(file)
	if strings.HasSuffix(lower, "/"+whole) || strings.HasSuffix(strings.TrimSuffix(lower, path.Ext(lower)), "/"+whole) {
		score *= 3
	}
	return score - float64(len(folderWords))/50
}

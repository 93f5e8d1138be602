package pathmatch

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"pith/internal/base/embed"
	"pith/internal/base/words"
)

const (
	minNameSimilarity = 0.45
	shareOfName       = 0.7
	// Opposites, such as create_user and delete_user, are near in meaning too.
	// So meaning alone never makes a match clear.
	mostByMeaning = 0.8
)

// AddMeanings adds to an unresolved result the paths whose words mean much the
// same as those asked for: auth/login.py for authentication/sign_in.py.
func (x *Index) AddMeanings(ctx context.Context, result Result, kind Kind, phrases *embed.Phrases) (Result, error) {
	if result.Resolved != nil || len(result.Asked) > MaxPathBytes {
		return result, nil
	}
	var entries []*entry
	var names, folders []string
	for i := range x.entries {
		if e := &x.entries[i]; e.isOf(kind) && e.alias.mistakes == 0 {
			name, folder := phrasesOf(e.spelling)
			entries, names, folders = append(entries, e), append(names, name), append(folders, folder)
		}
	}
	askedName, askedFolder := phrasesOf(parseQuery(result.Asked).written)
	nearName, err := phrases.Similarities(ctx, askedName, names)
	if err != nil {
		return result, err
	}
	nearFolder := nearName
	if askedFolder != "" {
		if nearFolder, err = phrases.Similarities(ctx, askedFolder, folders); err != nil {
			return result, err
		}
	}
	candidates := slices.Clone(result.Candidates)
	for i, e := range entries {
		if nearName[i] >= minNameSimilarity {
			similarity := shareOfName*nearName[i] + (1-shareOfName)*max(0, nearFolder[i])
			candidates = append(candidates, Candidate{e.target, math.Round(100*mostByMeaning*similarity) / 100, "similar meaning", e.isFolder})
		}
	}
	result.Candidates = bestOf(candidates)
	return result, nil
}

func phrasesOf(file string) (name, folder string) {
	folder, name = path.Split(file)
	return strings.Join(words.Split(strings.TrimSuffix(name, path.Ext(name))), " "), strings.Join(words.Split(folder), " ")
}

// bestOf keeps the surest few candidates, each path once.
func bestOf(candidates []Candidate) []Candidate {
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Confidence, a.Confidence) })
	best := []Candidate{}
	for _, candidate := range candidates {
		if len(best) < maxCandidates && !slices.ContainsFunc(best, func(kept Candidate) bool { return kept.Path == candidate.Path }) {
			best = append(best, candidate)
		}
	}
	return best
}

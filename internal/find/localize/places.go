package localize

import (
	"path"
	"slices"
	"strings"

	"pith/internal/base/index"
	"pith/internal/base/words"
	"pith/internal/find/issue"
)

// place is a frame or a path of the issue, in a file that it may mean.
type place struct {
	issue.Frame
	sure    float32 // that it means this file
	isFrame bool
	weight  float32 // highest for the innermost of the project's own frames
}

// weighPlaces finds the files of the issue's frames, paths and modules.
func (s *Search) weighPlaces(parsed *issue.Issue) {
	const mostFrames = 1000
	s.places = map[int][]place{}
	// Where nobody has put the fault into words, the trace is all there is to go by.
	emphasis := 1 + 6*is(!slices.ContainsFunc(parsed.Spans, func(span issue.Span) bool { return span.Part == issue.Prose }))
	frames := 0
	for _, trace := range parsed.Traces {
		var depth float32
		for i, frame := range trace {
			// Recursion repeats a frame.
			if i > 0 && frame.Path == trace[i-1].Path && frame.Line == trace[i-1].Line && frame.Function() == trace[i-1].Function() {
				continue
			}
			if frames++; frames > mostFrames {
				break
			}
			ids, sure := s.filesOf(frame)
			for _, id := range ids {
				s.places[id] = append(s.places[id], place{frame, sure, true, emphasis / (1 + depth)})
				raise(&s.files[id].signals[fileInTrace], sure)
				raise(&s.files[id].signals[fileInnermost], sure*emphasis/(1+depth))
			}
			if len(ids) > 0 && s.files[ids[0]].isSource {
				depth += sure
			}
		}
	}
	for _, named := range parsed.Paths[:min(len(parsed.Paths), mostPaths)] {
		ids, sure := s.filesOf(named)
		for _, id := range ids {
			s.places[id] = append(s.places[id], place{Frame: named, sure: sure})
			raise(&s.files[id].signals[filePath], sure)
		}
	}
	for _, chain := range s.chains {
		ids, shared := s.longestSuffix(strings.Join(chain, "/"))
		for i := 0; shared > 1 && i < len(ids); i++ {
			// An index file only passes on what its folder defines.
			isFolder := !strings.HasPrefix(path.Base(s.view.Index.Path(ids[i])), stemOf(s.view.Index.Path(ids[i])))
			raise(&s.files[ids[i]].signals[fileModule], (1-0.7*is(isFolder))/float32(len(ids)))
		}
	}
}

// longestSuffix gives the files whose paths end most like a module's, and how
// many names they share. Extensions are left out, since a trace of TypeScript names JavaScript.
func (s *Search) longestSuffix(module string) (ids []int, most int) {
	wanted := strings.Split(module, "/")
	for _, id := range s.byStem[stemKey(wanted[len(wanted)-1])] {
		own, shared := strings.Split(moduleOf(s.view.Index.Path(id)), "/"), 1
		for shared < min(len(own), len(wanted)) && stemKey(own[len(own)-1-shared]) == stemKey(wanted[len(wanted)-1-shared]) {
			shared++
		}
		if s.files[id].signals[fileNoCode] > 0 && path.Ext(module) == "" && shared < len(wanted) {
			continue
		}
		if shared > most {
			ids, most = nil, shared
		}
		if shared == most {
			ids = append(ids, id)
		}
	}
	return ids, most
}

// filesOf gives the files that a frame may mean, and how surely it means each.
func (s *Search) filesOf(frame issue.Frame) (ids []int, sure float32) {
	const mostFiles = 8
	shared := 0
	if frame.Path != "" {
		ids, shared = s.longestSuffix(moduleOf(frame.Path))
	}
	narrow := func(keep func(id int) bool) bool {
		kept := slices.DeleteFunc(slices.Clone(ids), func(id int) bool { return !keep(id) })
		if len(kept) > 0 {
			ids = kept
		}
		return len(kept) > 0
	}
	sameKind := narrow(func(id int) bool { return path.Ext(s.view.Index.Path(id)) == path.Ext(frame.Path) })
	holders := s.holders(frame.Function(), false)
	holds := narrow(func(id int) bool { return slices.Contains(holders, id) })
	isWhole := narrow(func(id int) bool { return strings.HasSuffix("/"+frame.Path, "/"+s.view.Index.Path(id)) })
	switch {
	case len(ids) > 0 && (shared > 1 && sameKind || (isWhole || shared > 1) && holds):
		sure = 1
	case holds, sameKind && frame.Function() == "" && (isWhole || !strings.Contains(frame.Path, "/")):
		sure = 0.8
	case len(frame.Names) > 1:
		// The file was renamed or bundled, or the trace names none.
		owners := s.holders(frame.Names[len(frame.Names)-2], false)
		ids, sure = s.holders(frame.Function(), true), 0.6
		if !narrow(func(id int) bool {
			return slices.Contains(owners, id) || stemOf(s.view.Index.Path(id)) == frame.Names[len(frame.Names)-2]
		}) {
			return nil, 0
		}
	case len(words.Split(frame.Function())) > 1:
		ids, sure = s.holders(frame.Function(), true), 0.4
	case sameKind:
		sure = 0.2
	}
	if len(ids) == 0 || len(ids) > mostFiles || sure == 0 {
		return nil, 0
	}
	return ids, sure / float32(len(ids))
}

// holders is the files that hold an identifier, or seem to declare it, sorted.
func (s *Search) holders(identifier string, declaring bool) (ids []int) {
	if identifier == "" {
		return nil
	}
	for _, posting := range s.lookUp(index.Identifiers, identifier) {
		if !declaring || posting.Declared > 0 {
			ids = append(ids, int(posting.ID))
		}
	}
	slices.Sort(ids)
	return ids
}

package changes

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/git"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
)

// Render prints the lines of code first, then those of other files as room
// allows. Tests and generated files go by name.
func (r *Result) Render(page *budget.Page) {
	if r.Withheld > 0 {
		page.Footer(text.Plural(r.Withheld, "excluded or secret file") + " changed too")
	}
	if len(r.Files) == 0 {
		page.Must("no changes " + r.Against)
		return
	}
	page.Must(text.Plural(len(r.Files), "file") + " changed " + r.Against)
	l := r.newLayout(page.Left())
	if whole, omits := l.whole(); !omits && page.Add(whole) {
		return
	}
	page.Footer("lines are left out: ask for one file_path, or raise max_tokens")
	l.spend(page.Left())
	var named []*File
	for _, file := range l.files {
		if !l.print(page, file) {
			named = append(named, file)
		}
	}
	// Symbols are named for as long as every file can still be.
	spare := page.Left()
	for _, file := range named[:min(len(named), spare)] {
		spare -= budget.Count(file.heading() + "\n")
	}
	summaries := make([]string, len(named))
	for i, file := range named {
		summaries[i] = file.heading()
		if spare > 0 {
			names := l.names(file, nil, l.mostNames)
			if spare -= budget.Count(names); spare >= 0 {
				summaries[i] += names
			}
		}
	}
	page.List(len(named), func(i int) string { return summaries[i] }, func(shown int) string {
		return "… " + text.Plural(len(named)-shown, "more file") + rankCounts(named[shown:])
	})
}

func rankCounts(files []*File) string {
	var counts [generated + 1]int
	for _, file := range files {
		counts[file.rank()]++
	}
	var parts []string
	for rank, label := range [...]string{code: "code", other: "other", test: "tests", generated: "generated"} {
		if counts[rank] > 0 {
			parts = append(parts, fmt.Sprint(label, " ", counts[rank]))
		}
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

func (f *File) heading() string {
	heading := f.Path + f.flag + " " + string(f.Change)
	if f.From != "" {
		heading += " from " + f.From
	}
	if f.Note != "" {
		heading += " (" + f.Note + ")"
	} else if f.Generated {
		heading += " (generated)"
	}
	return heading
}

func (s *Symbol) heading() string {
	place := text.Range(s.Start, s.End)
	switch {
	case s.Name == "":
		return "  " + place + " outside any symbol"
	case s.Change == git.Deleted:
		return fmt.Sprintf("  deleted %s %s (was %s)", s.Kind, s.Name, place)
	case s.Change == git.Renamed:
		return fmt.Sprintf("  %s renamed %s %s to %s", place, s.Kind, s.OldName, s.Name)
	case s.Value != "":
		return fmt.Sprintf("  %s modified %s %s, now %s, was %s", place, s.Kind, s.Name, s.Value, s.OldValue)
	case s.OldSignature != "" && decl.IsCallable(s.Kind):
		return fmt.Sprintf("  %s modified %s %s, with a new signature", place, s.Kind, s.Name)
	}
	return fmt.Sprintf("  %s %s %s %s", place, s.Change, s.Kind, s.Name)
}

// whole is the limit at which an excerpt has every line, comments too.
const whole = -1

// excerpt is a symbol's heading with up to limit lines that are not minor. Those
// that came get twice the room of those that went.
func (s *Symbol) excerpt(limit int) string {
	if s.Diff == "" || limit == whole {
		return strings.TrimSuffix(s.heading()+"\n"+s.Diff, "\n")
	}
	lines := strings.Split(strings.TrimSuffix(s.Diff, "\n"), "\n")
	counts := map[byte]int{}
	for i, line := range lines {
		if !s.minor[i] {
			counts[line[0]]++
		}
	}
	went := min(counts['-'], max(limit/3, limit-counts['+']))
	room := map[byte]int{'-': went, '+': limit - went}
	kept, left := []string{s.heading()}, 0
	for i, line := range lines {
		switch {
		case !s.minor[i] && room[line[0]] > 0:
			room[line[0]]--
			kept = append(kept, clip(lines, i))
			continue
		case line != gap:
			left++
		}
		if (line == gap || !s.minor[i]) && len(kept) > 1 && kept[len(kept)-1] != gap {
			kept = append(kept, gap)
		}
	}
	if kept[len(kept)-1] == gap {
		kept = slices.Delete(kept, len(kept)-1, len(kept))
	}
	switch cutsCode := counts['-']+counts['+'] > limit; {
	case left > 0 && cutsCode:
		kept = append(kept, "… "+text.Plural(left, "more line"))
	case left > 0:
		kept = append(kept, "… "+text.Plural(left, "line")+" of comments or spacing")
	}
	return strings.Join(kept, "\n")
}

// clip cuts a long line, around the place where it differs from the line that it replaces or that replaces it.
func clip(lines []string, i int) string {
	const longest, lead = 300, 60
	line, other := lines[i], i+1
	if line[0] == '+' {
		other = i - 1
	}
	if len(line) <= longest {
		return line
	}
	same := 1
	if other >= 0 && other < len(lines) && lines[other] != gap && lines[other][0] != line[0] {
		for same < min(len(line), len(lines[other])) && line[same] == lines[other][same] {
			same++
		}
	}
	if same > 2*lead {
		line = line[:1] + gap + strings.ToValidUTF8(line[same-lead:], "")
	}
	return text.Shorten(line, longest)
}

package issue

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"pith/internal/base/syntax"
	"pith/internal/base/words"
)

// Frame is a place in code, as another machine named it. Any field can be missing.
type Frame struct {
	Path string // with slashes
	Line int
	// Names is the function after what qualifies it: shop, Cart, total.
	Names []string
}

// Function is the last of the names.
func (f Frame) Function() string {
	if len(f.Names) == 0 {
		return ""
	}
	return f.Names[len(f.Names)-1]
}

// location is a path in a line of text.
type location struct {
	Frame
	start, end int
}

func isPathByte(b byte) bool {
	return (b|0x20)-'a' < 26 || isDigit(b) || b >= 0x80 || strings.IndexByte(`_-./\@+~`, b) >= 0
}

// findLocation gives the first path of a file in a known language, with its line.
func findLocation(line string) (location, bool) {
	for start := 0; start < len(line); start++ {
		end := start
		for end < len(line) && isPathByte(line[end]) {
			end++
		}
		file := strings.TrimRight(line[start:end], ".")
		if dot := strings.LastIndexByte(file, '.'); dot > 0 && syntax.Detect(file[dot:], nil) != "" {
			number, length := lineNumber(line[end:])
			// response.json() is a call, and "e.g" or "a.c" is seldom a file.
			if number > 0 || !strings.HasPrefix(line[end:], "(") && dot > 1 {
				return location{Frame{Path: strings.ReplaceAll(file, `\`, "/"), Line: number}, start, end + length}, true
			}
		}
		start = end
	}
	return location{}, false
}

// lineNumber reads what follows a path.
func lineNumber(after string) (number, length int) {
	for _, lead := range []string{":line ", ":", `", line `, "', line ", ", line ", " on line ", " line ", "#L", "(", `" line `} {
		if rest, found := strings.CutPrefix(after, lead); found {
			count := len(rest) - len(strings.TrimLeft(rest, digits))
			if number, err := strconv.Atoi(rest[:count]); err == nil {
				return number, len(lead) + count
			}
		}
	}
	return 0, 0
}

func startsTrace(line string) bool {
	return strings.Contains(line, "Traceback (most recent call") || strings.HasPrefix(line, "goroutine ") && strings.HasSuffix(line, "]:") || line == "stack backtrace:"
}

func (p *parser) endTrace() {
	if p.isOutermostFirst {
		slices.Reverse(p.trace)
	}
	if len(p.trace) > 0 {
		p.Traces = append(p.Traces, p.trace)
	}
	p.trace = nil
}

// readFrame takes a line of a stack trace, or a compiler's or a test's place.
func (p *parser) readFrame(line string) bool {
	const longest = 1000
	if len(line) > longest {
		return false
	}
	at, found := findLocation(line)
	before, after := line[:at.start], line[at.end:]
	frame, call := at.Frame, strings.TrimPrefix(strings.TrimLeft(line, "> \t"), "at ")
	hasAt := len(call) < len(strings.TrimLeft(line, "> \t"))
	switch {
	case !found && hasAt && strings.HasSuffix(line, ")") && !isSentence(line): // Java or C# without symbols
		frame.Names = splitFunction(call)
	case !found && isNumbered(line) && strings.Contains(line, "::"): // Rust, whose path may follow
		frame.Names = splitFunction(line[strings.LastIndexByte(strings.SplitN(line, "::", 2)[0], ' ')+1:])
	case !found, strings.Contains(before, "http") && !hasAt && !strings.Contains(before, "@http") && !strings.HasPrefix(line, "File "):
		return false
	case strings.HasPrefix(line, "#") && strings.HasPrefix(after, "): "): // PHP names the function that the line calls
		if last := len(p.trace) - 1; last >= 0 && p.trace[last].Names == nil {
			p.trace[last].Names = splitFunction(after[3:])
		} else {
			p.trace = append(p.trace, Frame{Names: splitFunction(after[3:])})
		}
	case functionAfter(after) != "" && (at.Line > 0 || !isSentence(line) && strings.Contains(frame.Path, "/")): // Python, Ruby
		frame.Names = splitFunction(functionAfter(after))
	case at.Line == 0:
		return false
	case hasAt && len(p.trace) > 0 && isNumbered(p.previous): // Rust
		p.trace[len(p.trace)-1].Path, p.trace[len(p.trace)-1].Line = frame.Path, frame.Line
		return true
	case hasAt: // JavaScript, Java, C#
		if name := call[:max(len(call)-len(line[at.start:]), 0)]; strings.Contains(name, "(") {
			frame.Names = splitFunction(strings.TrimPrefix(strings.TrimPrefix(name, "async "), "new "))
		}
	case strings.HasSuffix(frame.Path, ".go") && at.start == 0 && strings.HasSuffix(p.previous, ")"):
		frame.Names = splitFunction(p.previous)
		if last := len(p.Spans) - 1; last >= 0 && p.Spans[last].Part != Title {
			p.Spans = p.Spans[:last]
		}
	case isSentence(before) && !isError(line):
		return false
	default:
		if name, _, isFirefox := strings.Cut(line[:at.end], "@"); isFirefox && !strings.ContainsAny(name, " /") {
			frame.Names = splitFunction(name)
		} else if !isError(line) && isSentence(after) && !strings.HasPrefix(after, ":") {
			return false
		} else if !isError(line) {
			p.readError(strings.TrimLeft(after, digits+":) "))
		}
	}
	if strings.HasSuffix(frame.Path, ".java") && len(frame.Names) > 2 {
		frame.Path = packageFolder(frame.Names) + path.Base(frame.Path)
	}
	p.isOutermostFirst = strings.HasSuffix(frame.Path, ".py")
	p.trace = append(p.trace, frame)
	return true
}

// isNumbered knows the "  12: " of a Rust backtrace.
func isNumbered(line string) bool {
	rest := strings.TrimLeft(line, digits)
	return len(rest) < len(line) && strings.HasPrefix(rest, ": ")
}

// functionAfter reads ", in total", " in total(self)", ": in total" and ":in `total'".
func functionAfter(after string) string {
	if at := strings.LastIndex(after, "), in "); at >= 0 { // a notebook's link
		after = after[at+1:]
	}
	name, found := strings.CutPrefix(strings.TrimLeft(after, ",: "), "in ")
	if !found {
		return ""
	}
	if at := strings.LastIndex(name, " in "); at >= 0 && strings.ContainsAny(name[:1], "`'") { // Ruby's "block in total"
		name = name[at+len(" in "):]
	}
	return strings.Trim(name, "`'")
}

var decorations = sync.OnceValue(func() *regexp.Regexp {
	// In turn: Go's receiver; Rust's trait; C#'s async method and lambda; Java's lambda; type arguments; closures and hashes.
	return regexp.MustCompile(`\(\*?(\w+)(?:\[[^\]]*\])?\)\.|^<([\w:]+)[^ ]* as [^ ]+>|[.+]<(\w+)>[a-z]__[\w|]+(?:\.MoveNext)?|lambda\$(\w+)\$\d+|<[^<>]*>\w*|\[[^\]]*\]|` +
		"`" + `\d+|\{+closure[^}]*\}+|\.func[\d.]+|::h[0-9a-f]{16}|\$\d+`)
})

// splitFunction reads a function as a runtime prints it, with its arguments or without.
func splitFunction(printed string) []string {
	printed = strings.Replace(printed, ".<init>", ".new", 1)
	if strings.ContainsAny(printed, "<[`{$") || strings.Contains(printed, ".(") || strings.Contains(printed, ".func") || strings.Contains(printed, "::h") {
		printed = decorations().ReplaceAllString(printed, ".$1$2$3$4.")
	}
	printed, _, _ = strings.Cut(printed, "(")
	printed, _, _ = strings.Cut(strings.TrimSpace(printed), " ")
	names := strings.FieldsFunc(printed[strings.LastIndexByte(printed, '/')+1:], func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	return slices.DeleteFunc(names, func(name string) bool { return words.Among(name, "Object prototype exports") })
}

// packageFolder is where Java keeps the class of a method: com/shop/ for com.shop.Cart.total.
func packageFolder(names []string) (folder string) {
	for _, name := range names[:len(names)-2] {
		if !unicode.IsLower([]rune(name)[0]) {
			break
		}
		folder += name + "/"
	}
	return folder
}

// withoutPaths notes the files that a line names, and shortens its links and
// absolute paths, whose folders say nothing of the subject.
func (p *parser) withoutPaths(line string) string {
	for rest := line; ; {
		at, found := findLocation(rest)
		if !found {
			break
		}
		p.Paths, rest = append(p.Paths, at.Frame), rest[at.end:]
	}
	if !strings.Contains(line, "/") {
		return line
	}
	fields := strings.Fields(line)
	for i, field := range fields {
		if before, link, isLink := strings.Cut(field, "://"); isLink {
			fields[i] = strings.TrimSuffix(strings.TrimSuffix(before, "s"), "http") + " " + subjectOfLink(link)
		} else if trimmed := strings.TrimLeft(field, `"'(~`); strings.HasPrefix(trimmed, "/") && strings.Count(trimmed, "/") > 2 {
			fields[i] = path.Base(trimmed)
		}
	}
	return strings.Join(fields, " ")
}

// subjectOfLink is the page and the anchor, which in a link to a manual name an API.
func subjectOfLink(link string) string {
	link, after, _ := strings.Cut(link, ")")
	link, anchor, _ := strings.Cut(link, "#")
	link, _, _ = strings.Cut(link, "?")
	_, page, _ := strings.Cut(strings.TrimRight(link, "/"), "/")
	if strings.ContainsAny(anchor, digits) {
		anchor = ""
	}
	return strings.TrimSuffix(page[strings.LastIndexByte(page, '/')+1:], ".html") + " " + anchor + " " + after
}

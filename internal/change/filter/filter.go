package filter

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"

	"pith/internal/base/budget"
	"pith/internal/base/pattern"
	"pith/internal/change/cmdline"
)

// sampleSize is how much of the start is held, to recognise tools by and to page.
const sampleSize = 1 << 20

// Mode is how much may be done to the text.
type Mode int

// The modes.
const (
	// Filtered keeps what matters. A diff or a JSON document is still paged.
	Filtered Mode = iota
	// Whole keeps every line, without its colour, if all of them fit. If not, it
	// filters a text that holds a failure, and pages any other.
	Whole
	// Mixed is Whole for a viewer run with another program: it changes no byte of what fits.
	Mixed
	// Paged changes nothing.
	Paged
)

// Options say what to show.
type Options struct {
	Mode Mode
	// Command, if set, printed the text, and decides in place of Mode.
	Command *cmdline.Script
	// Pattern is a regular expression; only the lines that match are shown. One
	// with no capital letter ignores case.
	Pattern string
	// FromLine starts a later page, on which similar lines are not folded.
	FromLine int
	// FromByte continues a line that was longer than a page.
	FromByte int
}

// Output is a text that has been read, ready to be shown within any budget.
type Output struct {
	options Options
	lines   int
	// start is the text from the first line asked for; complete, if to the end.
	start    []byte
	complete bool
	digest   func() *digest // nil when paged
	// failed, if set, reports a failed command whose cause no rule has found.
	failed func() bool
}

// Read consumes a stream.
func Read(ctx context.Context, stream io.Reader, options Options) (*Output, error) {
	var search *pattern.Matcher
	var err error
	if options.Pattern != "" {
		compiled, err := pattern.Compile(options.Pattern)
		if err == nil && !hasCapital(options.Pattern) {
			compiled, err = pattern.Compile("(?i)" + options.Pattern)
		}
		if err != nil {
			return nil, fmt.Errorf("pattern: %s; put a backslash before a special character to match it",
				strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		}
		search = compiled.NewMatcher()
	}
	if options.Command != nil {
		options.Mode = ModeFor(options.Command, ShortLines+1)
	}
	output := &Output{options: options}
	reader := decoded(cancellable{ctx, stream})
	if options.Mode == Paged && search == nil {
		if output.lines, err = skip(reader, options.FromLine-1, options.FromByte); err != nil {
			return nil, err
		}
	}
	if output.start, err = io.ReadAll(io.LimitReader(reader, sampleSize)); err != nil {
		return nil, err
	}
	output.complete = len(output.start) < sampleSize
	if options.Mode != Paged && options.FromLine == 0 && search == nil && isDocument(output.start) {
		output.options.Mode = Paged
	}
	whole := io.MultiReader(bytes.NewReader(output.start), reader)
	paged := output.options.Mode == Paged && search == nil
	if !paged && !output.complete {
		read, err := digestOf(whole, output.start, search, options.FromLine)
		output.lines, output.digest = read.lines, func() *digest { return read }
		return output, err
	}
	if !paged {
		// Most output is short and shown whole, which needs no rule to be loaded.
		output.digest = sync.OnceValue(func() *digest {
			digest, _ := digestOf(bytes.NewReader(output.start), output.start, search, options.FromLine) // memory does not fail
			return digest
		})
	}
	var counter lineCounter
	_, err = io.Copy(&counter, whole)
	if output.lines += counter.lines(); options.Command != nil && !paged {
		output.options.Mode = ModeFor(options.Command, output.lines)
	}
	return output, err
}

// hasCapital passes over escapes, such as \S.
func hasCapital(expression string) bool {
	escaped := false
	for _, character := range expression {
		if !escaped && unicode.IsUpper(character) {
			return true
		}
		escaped = !escaped && character == '\\'
	}
	return false
}

// MarkFailed says that the command which printed these streams failed. Unless a
// known tool has said why, each then shows its unusual lines while it has room.
func MarkFailed(streams ...*Output) {
	for _, stream := range streams {
		stream.failed = func() bool {
			return !slices.ContainsFunc(streams, func(o *Output) bool { return o.digest != nil && o.digest().described })
		}
	}
}

// Show returns as much as fits in tokens, counting the note that goes with it.
// It is never longer than the text itself.
func (o *Output) Show(tokens int, source Source) Excerpt {
	if tokens = max(tokens, 0); o.digest == nil {
		return o.page(tokens, source)
	}
	original, small := o.original(tokens)
	wantsAll := o.options.Pattern == "" && (o.options.Mode == Whole || o.options.Mode == Mixed)
	if wantsAll && small {
		return original
	}
	if wantsAll && o.digest().counts[failure] == 0 {
		return o.page(tokens, source)
	}
	excerpt := o.filtered(tokens, source)
	if small && budget.Fits(original.Text, excerpt.Tokens(source)) {
		return original
	}
	return excerpt
}

// original is every line, without colour, if that fits.
func (o *Output) original(tokens int) (Excerpt, bool) {
	const generousBytesPerToken = 16
	if !o.complete || o.options.Pattern != "" || o.options.FromLine > 0 || len(o.start)/generousBytesPerToken > tokens {
		return Excerpt{}, false
	}
	text := string(o.start)
	if o.options.Mode != Mixed && strings.ContainsAny(text, "\x1b\r") {
		text = string(cleanAll(o.start))
	}
	text = budget.Printable(text)
	return Excerpt{Text: text, Lines: o.lines}, budget.Fits(text, tokens)
}

// FirstFailure is the opening line of the first failure, if there is one.
func (o *Output) FirstFailure() string {
	if o.digest != nil {
		for _, item := range o.digest().items {
			if item.kind == failure {
				return item.title
			}
		}
	}
	return ""
}

// decoded drops a byte order mark, and turns UTF-16 into UTF-8.
func decoded(stream io.Reader) *bufio.Reader {
	reader := bufio.NewReader(stream)
	mark, _ := reader.Peek(3) // an error comes again on reading
	switch {
	case bytes.HasPrefix(mark, []byte("\xff\xfe")), bytes.HasPrefix(mark, []byte("\xfe\xff")):
		return bufio.NewReader(utf.UTF16(utf.LittleEndian, utf.UseBOM).NewDecoder().Reader(reader))
	case string(mark) == "\uFEFF":
		_, _ = reader.Discard(len(mark))
	}
	return reader
}

type cancellable struct {
	ctx    context.Context
	stream io.Reader
}

func (c cancellable) Read(buffer []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.stream.Read(buffer)
}

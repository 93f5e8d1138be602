package filter

import (
	"bytes"
	"errors"
	"io"

	"pith/internal/base/parallel"
)

const (
	// batchSize is also the longest line read in one piece. A longer one is read as several, under one number.
	batchSize = 64 << 10
	batches   = 3
)

// scanned is a line as a terminal would leave it, and what it looks like by itself.
type scanned struct {
	number   int
	text     []byte
	severity kind
	progress bool
}

type batch struct {
	buffer []byte
	lines  []scanned
}

// eachLine calls visit with every line in order, and returns their number. A
// second goroutine reads and looks at the lines ahead, which is half of the work.
func eachLine(stream io.Reader, visit func(*scanned)) (int, error) {
	full, empty := make(chan *batch, batches), make(chan *batch, batches)
	defer close(empty)
	for range batches {
		empty <- &batch{}
	}
	reader := batchReader{stream: stream}
	var err error
	go func() {
		defer close(full)
		err = parallel.Safely(func() error {
			for next := range empty {
				err := reader.fill(next)
				if full <- next; err != nil {
					return err
				}
			}
			return nil
		})
	}()
	for next := range full {
		for i := range next.lines {
			visit(&next.lines[i])
		}
		empty <- next
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return reader.number, err
}

type batchReader struct {
	stream io.Reader
	// unfinished is the start of a line that the last batch had no room for.
	unfinished []byte
	number     int
	continued  bool
}

func (r *batchReader) fill(b *batch) error {
	if b.buffer == nil {
		b.buffer = make([]byte, batchSize)
	}
	carried := copy(b.buffer, r.unfinished)
	read, err := io.ReadFull(r.stream, b.buffer[carried:])
	data := b.buffer[:carried+read]
	r.unfinished = r.unfinished[:0]
	if end := bytes.LastIndexByte(data, '\n') + 1; end > 0 && err == nil {
		r.unfinished, data = append(r.unfinished, data[end:]...), data[:end]
	}
	b.lines = b.lines[:0]
	// One search of the batch spares one of each line.
	has := func(c byte) bool { return bytes.IndexByte(data, c) >= 0 }
	mayBeDrawn, mayHaveBars := has('\x1b') || has('\r'), has('%') || has("━"[0])
	for text := range bytes.Lines(data) {
		if !r.continued {
			r.number++
		}
		r.continued = text[len(text)-1] != '\n'
		if mayBeDrawn {
			text = clean(text)
		} else {
			text = trimEnd(text)
		}
		severity, _ := severityOf(text)
		if severity == plain && placeOf(text) != nil && !isPassMarked(text) {
			severity = message
		}
		b.lines = append(b.lines, scanned{r.number, text, severity, mayHaveBars && isProgress(text)})
	}
	return err
}

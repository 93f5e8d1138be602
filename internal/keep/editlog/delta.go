package editlog

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
	"sync"

	"github.com/zeebo/xxh3"

	"pith/internal/base/workspace"
)

// blockSize is the shortest run that is looked for in the base.
const blockSize = 32

// A compressor allocates a megabyte, and a rename packs hundreds of files.
var compressors = sync.Pool{New: func() any {
	writer, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	return writer
}}

// pack writes data as steps from base, in the form that migration 004 gives. It
// matches blocks of bytes, as rsync does, so a file of one line costs no more.
func pack(base, data []byte) []byte {
	blocks := make(map[uint64]int, len(base)/blockSize)
	for at := len(base) - len(base)%blockSize - blockSize; at >= 0; at -= blockSize {
		blocks[xxh3.Hash(base[at:at+blockSize])] = at
	}
	var steps []byte
	done := 0
	step := func(start, length, offset int) {
		steps = append(binary.AppendUvarint(steps, uint64(start-done)), data[done:start]...)
		steps = binary.AppendUvarint(binary.AppendUvarint(steps, uint64(length)), uint64(offset))
		done = start + length
	}
	for at := 0; at+blockSize <= len(data) && len(blocks) > 0; {
		from, found := blocks[xxh3.Hash(data[at:at+blockSize])]
		if !found || !bytes.Equal(base[from:from+blockSize], data[at:at+blockSize]) {
			// New text is passed ever faster. An odd stride still meets a block's start.
			at += 1 + 2*((at-done)>>12)
			continue
		}
		for at > done && from > 0 && data[at-1] == base[from-1] {
			at, from = at-1, from-1
		}
		length := blockSize
		for at+length < len(data) && from+length < len(base) && data[at+length] == base[from+length] {
			length++
		}
		step(at, length, from)
		at = done
	}
	step(len(data), 0, 0)

	var packed bytes.Buffer
	writer := compressors.Get().(*flate.Writer)
	defer compressors.Put(writer)
	writer.Reset(&packed)
	_, _ = writer.Write(steps) // a buffer takes everything
	_ = writer.Close()
	return packed.Bytes()
}

// unpack builds nothing larger than a file that pith reads.
func unpack(base, packed []byte) ([]byte, error) {
	steps, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), 2*workspace.MaxReadSize))
	if err != nil {
		return nil, errBadCopy
	}
	broken := false
	number := func(most int) int {
		value, size := binary.Uvarint(steps)
		if broken = broken || size <= 0 || value > uint64(most); broken {
			return 0
		}
		steps = steps[size:]
		return int(value)
	}
	data := make([]byte, 0, len(base))
	for len(steps) > 0 && !broken && len(data) <= workspace.MaxReadSize {
		fresh := min(number(len(steps)), len(steps))
		data, steps = append(data, steps[:fresh]...), steps[fresh:]
		length := number(len(base))
		offset := number(len(base) - length)
		data = append(data, base[offset:offset+length]...)
	}
	if broken || len(steps) > 0 {
		return nil, errBadCopy
	}
	return data, nil
}

// Package scan finds words and strings in text, many bytes at a time. It never
// allocates for a search, and gives the same answers with or without vector
// instructions.
//
// On amd64 the two inner loops are in AVX2 assembly. In BenchmarkForms on an AMD
// EPYC, by processor time, classifying text is 25 times as fast as the portable
// form, and looking for a string 11 times. The whole gains much less: with AVX2
// off for the process (GODEBUG=cpu.avx2=off), indexing Go's source tree takes
// about 15% more user time.
package scan

import (
	"encoding/binary"
	"slices"
)

// BlockSize is the number of bytes that one Block describes.
const BlockSize = 64

// Block has a bit for each of 64 bytes, the first byte in the lowest bit.
type Block struct {
	Word  uint64 // ASCII letters, digits, the underscore, and all bytes past ASCII
	Lower uint64
	Upper uint64
}

// Classify describes text, in the memory of blocks. The last block always has
// room past the text's end, so every word ends inside the blocks.
func Classify(blocks []Block, text []byte) []Block {
	whole := len(text) / BlockSize
	blocks = slices.Grow(blocks[:0], whole+1)[:whole+1]
	classify(blocks[:whole], text)
	var tail [BlockSize]byte
	copy(tail[:], text[whole*BlockSize:])
	classify(blocks[whole:], tail[:])
	return blocks
}

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// inRange sets the top bit of each byte from low to high. No byte may have it set.
func inRange(bytes uint64, low, high byte) uint64 {
	return (bytes + uint64(0x80-low)*eachByte) &^ (bytes + uint64(0x7F-high)*eachByte)
}

// gather packs the top bits of eight bytes into one byte.
func gather(bytes uint64) uint64 { return (bytes & topBits) >> 7 * 0x0102040810204080 >> 56 }

func classifyPortable(blocks []Block, text []byte) {
	for i := range blocks {
		var block Block
		for shift := 0; shift < BlockSize; shift += 8 {
			bytes := binary.LittleEndian.Uint64(text[i*BlockSize+shift:])
			ascii := bytes &^ topBits
			lower, upper := inRange(ascii, 'a', 'z')&^bytes, inRange(ascii, 'A', 'Z')&^bytes
			block.Word |= gather(lower|upper|inRange(ascii, '0', '9')|inRange(ascii, '_', '_')|bytes) << shift
			block.Lower |= gather(lower) << shift
			block.Upper |= gather(upper) << shift
		}
		blocks[i] = block
	}
}

// IsWordByte reports whether b can be part of an identifier, as Classify sees it.
func IsWordByte(b byte) bool {
	return (b|0x20)-'a' < 26 || b-'0' < 10 || b == '_' || b >= 0x80
}

// IsASCII reports whether text has no byte past ASCII.
func IsASCII[T string | []byte](text T) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < 0x80
}

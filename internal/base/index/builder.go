package index

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pith/internal/base/scan"
	"pith/internal/base/words"
)

// pathMark starts the terms of a file's path, to keep them apart from its text's.
const pathMark = "/"

// builder makes one segment. It splits and stems an identifier once, however
// often it occurs.
type builder struct {
	identifiers, terms *dictionary
	termIDs            []uint32 // the terms of each identifier in turn
	termEnds           []uint32
	textSize           int64
	oddCase            bool

	memory  arena
	keys    []key
	ids     []uint32
	stemmer words.Stemmer
	blocks  []scan.Block
	edges   []uint32
}

// A segment is closed at these sizes, which bound memory and keep ids in idBits.
const (
	segmentTextSize = 64 << 20
	segmentNames    = 1 << 20
)

func newBuilder(textSize int64) *builder {
	expected := int(min(textSize, segmentTextSize) / 160)
	b := &builder{}
	b.identifiers, b.terms = newDictionary(&b.memory, expected), newDictionary(&b.memory, expected/3)
	b.termIDs, b.termEnds = reserve[uint32](&b.memory, 16*expected), reserve[uint32](&b.memory, 4*expected+1)[:1]
	return b
}

func (b *builder) isFull() bool {
	return b.textSize >= segmentTextSize || max(len(b.identifiers.entries), len(b.terms.entries)) >= segmentNames
}

// add indexes a file, and fills in what its record says of its text.
func (b *builder) add(r *record, text []byte) {
	r.doc, b.oddCase = uint32(len(b.identifiers.docEnds)), false
	b.textSize += int64(len(text))
	b.scanIdentifiers(text)
	r.length = 0
	for _, id := range b.identifiers.touched {
		e := &b.identifiers.entries[id]
		for _, term := range b.termIDs[b.termEnds[id-1]:b.termEnds[id]] {
			b.terms.add(term, e.count, e.declared)
			r.length += e.count
		}
	}
	b.addPath(r.path)
	b.identifiers.endDoc()
	b.terms.endDoc()
	if b.oddCase {
		r.flags |= oddCase
	}
}

// addPath marks the terms of the file's own name as declared.
func (b *builder) addPath(path string) {
	name := strings.LastIndexByte(path, '/') + 1
	marked := []byte(pathMark)
	for declared, part := range []string{path[:name], path[name:]} {
		b.stemmer.Each([]byte(part), func(term []byte) {
			marked = append(marked[:len(pathMark)], term...)
			b.terms.add(b.terms.intern(marked), 1, uint8(declared))
		})
	}
}

// scanIdentifiers takes the text in strides whose edges stay in the cache.
func (b *builder) scanIdentifiers(text []byte) {
	const stride = 32
	// Keys are loaded 16 bytes at a time, also at the very end.
	text = slices.Grow(text, keySize)
	b.blocks = scan.Classify(b.blocks, text)
	edges := slices.Grow(b.edges[:0], stride*scan.BlockSize+scan.BlockSize)[:stride*scan.BlockSize+scan.BlockSize]
	b.edges = edges
	var inWord uint64
	var previous token
	count := 0
	for i, block := range b.blocks {
		changes := block.Word ^ (block.Word<<1 | inWord)
		inWord = block.Word >> 63
		base, end := uint32(i*scan.BlockSize), count+bits.OnesCount64(changes)
		// Eight at a time, past the last edge too, spares a branch for each.
		for ; count < end; count += 8 {
			eight := (*[8]uint32)(edges[count:])
			eight[0], changes = base+uint32(bits.TrailingZeros64(changes)), changes&(changes-1)
			eight[1], changes = base+uint32(bits.TrailingZeros64(changes)), changes&(changes-1)
			eight[2], changes = base+uint32(bits.TrailingZeros64(changes)), changes&(changes-1)
			eight[3], changes = base+uint32(bits.TrailingZeros64(changes)), changes&(changes-1)
			eight[4], changes = base+uint32(bits.TrailingZeros64(changes)), changes&(changes-1)
			eight[5], changes = base+uint32(bits.TrailingZeros64(changes)), changes&(changes-1)
			eight[6], changes = base+uint32(bits.TrailingZeros64(changes)), changes&(changes-1)
			eight[7], changes = base+uint32(bits.TrailingZeros64(changes)), changes&(changes-1)
		}
		if count = end; i%stride == stride-1 || i == len(b.blocks)-1 {
			previous = b.addTokens(text, edges[:count&^1], previous)
			edges[0], count = edges[count&^1], count&1
		}
	}
}

// token is what the next identifier needs to know of the one before it.
type token struct {
	end     int
	keyword keyword
}

// keysOf gives the key of each word, and drops the numbers from edges.
func (b *builder) keysOf(text []byte, edges []uint32) []key {
	keys, padded := b.keys[:0], text[:len(text)+keySize]
	for i := 1; i < len(edges); i += 2 {
		start, end := edges[i-1], edges[i]
		loaded := (*[keySize]byte)(padded[start:])
		if loaded[0]-'0' < 10 && isNumber(text[start:end]) {
			continue
		}
		edges[2*len(keys)], edges[2*len(keys)+1] = start, end
		if end-start <= keySize {
			mask := keyMasks[end-start]
			keys = append(keys, key{binary.LittleEndian.Uint64(loaded[:]) & mask.low, binary.LittleEndian.Uint64(loaded[8:]) & mask.high})
		} else {
			keys = append(keys, keyOf(text[start:end]))
		}
	}
	b.keys = keys
	return keys
}

func (b *builder) addTokens(text []byte, edges []uint32, previous token) token {
	d, keys := b.identifiers, b.keysOf(text, edges)
	b.ids = d.guess(b.ids, keys)
	for i, id := range b.ids {
		start, end := int(edges[2*i]), int(edges[2*i+1])
		if id == 0 {
			id = d.find(keys[i])
		}
		if id == 0 {
			if !scan.IsASCII(text[start:end]) && b.addInParts(text[start:end]) {
				continue
			}
			id = b.newIdentifier(keys[i], text[start:end])
		}
		e := &d.entries[id]
		if e.count++; e.count == 1 {
			d.touched = append(d.touched, id)
		}
		if previous.keyword != notKeyword && start == previous.end+1 {
			if followsKeyword(text, previous.keyword, start, end) {
				e.declared = 1
			}
		} else if end < len(text) && text[end] == '(' && e.declared == 0 && e.keyword == notKeyword && startsCallable(text, start, end) {
			e.declared = 1
		}
		previous = token{end, e.keyword}
	}
	return previous
}

func (b *builder) newIdentifier(k key, name []byte) uint32 {
	id := b.identifiers.insert(k, name)
	b.identifiers.entries[id].keyword = keywordOf(name)
	b.stemmer.Each(name, func(term []byte) { b.termIDs = append(b.termIDs, b.terms.intern(term)) })
	b.termEnds = append(b.termEnds, uint32(len(b.termIDs)))
	return id
}

// addInParts takes a run of bytes that has punctuation from past ASCII in it,
// or a letter that a case-blind search takes for an ASCII one. It reports false
// for any other run.
func (b *builder) addInParts(run []byte) bool {
	if !bytes.ContainsFunc(run, isSeparator) {
		return false
	}
	b.oddCase = b.oddCase || bytes.ContainsAny(run, oddCaseLetters)
	for part := range bytes.FieldsFuncSeq(run, isSeparator) {
		id := b.identifiers.find(keyOf(part))
		if id == 0 {
			id = b.newIdentifier(keyOf(part), part)
		}
		b.identifiers.add(id, 1, 0)
	}
	return true
}

// oddCaseLetters are the long s and the Kelvin sign, which fold to s and k.
const oddCaseLetters = "\u017F\u212A"

// HasOddCase is Snapshot.HasOddCase for a text.
func HasOddCase(content []byte) bool {
	return bytes.Contains(content, []byte(oddCaseLetters[:2])) || bytes.Contains(content, []byte(oddCaseLetters[2:]))
}

func isSeparator(r rune) bool {
	if r < utf8.RuneSelf {
		return !scan.IsWordByte(byte(r))
	}
	return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) || strings.ContainsRune(oddCaseLetters, r)
}

// isNumber reports whether a word has only the characters of numbers. Those
// that start with a digit are not indexed: tables of them would fill the index.
func isNumber(word []byte) bool {
	for _, b := range word {
		if b-'0' > 9 && (b|0x20)-'a' > 5 && b|0x20 != 'x' && b != '_' {
			return false
		}
	}
	return true
}

package syntax

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
	"unsafe"

	"pith/internal/base/safefile"
)

// extractorVersion is part of every cache file's name. Raise it with any change
// to what a text's outline is, or to how one is encoded.
const extractorVersion = 9

const (
	maxMemoryBytes = 30 << 20
	maxDiskBytes   = 128 << 20
	diskFolders    = 64
	// A parser's failure may have been the machine's, so it is tried again after this long.
	problemLifetime = 24 * time.Hour
)

type cacheKey struct {
	language string
	hash     uint64
}

// memoryCache keeps two generations. When the newer is full the older is
// dropped, and with it all that was not used since.
type memoryCache[T any] struct {
	mutex        sync.Mutex
	newer, older map[cacheKey]T
	size, limit  int
	footprint    func(T) int
}

func (m *memoryCache[T]) get(key cacheKey) (T, bool) {
	m.mutex.Lock()
	item, isNew := m.newer[key]
	old, isOld := m.older[key]
	m.mutex.Unlock()
	if !isNew && isOld {
		m.put(key, old)
		return old, true
	}
	return item, isNew
}

func (m *memoryCache[T]) put(key cacheKey, item T) {
	size := m.footprint(item)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.newer == nil || m.size+size > m.limit/2 {
		m.older, m.newer, m.size = m.newer, map[cacheKey]T{}, 0
	}
	m.newer[key], m.size = item, m.size+size
}

func footprint(outline *Outline) int {
	const perOutline, perImport = 256, 160
	size := perOutline + len(outline.Doc) + perImport*len(outline.Imports) + int(unsafe.Sizeof(Symbol{}))*cap(outline.Symbols)
	for i := range outline.Symbols {
		symbol := &outline.Symbols[i]
		size += len(symbol.Name) + len(symbol.Qualified) + len(symbol.Signature) + len(symbol.Doc)
	}
	return size
}

// diskCache keeps a file for each text. Every failure is a miss.
type diskCache struct {
	dir     string
	limit   int64
	version int
}

func (d diskCache) path(key cacheKey) string {
	return filepath.Join(d.dir, fmt.Sprintf("%02d", key.hash%diskFolders), fmt.Sprintf("%016x.%s.%d", key.hash, key.language, d.version))
}

func (d diskCache) read(key cacheKey) []byte {
	if d.dir == "" {
		return nil
	}
	data, _ := os.ReadFile(d.path(key))
	return data
}

func (d diskCache) get(key cacheKey) (*Outline, bool) {
	outline, err := decode(d.read(key))
	if err == nil && outline.Problem != "" {
		if info, err := os.Stat(d.path(key)); err != nil || time.Since(info.ModTime()) > problemLifetime {
			return nil, false
		}
	}
	return outline, err == nil
}

func (d diskCache) put(key cacheKey, outline *Outline) { d.write(key, encode(outline)) }

func (d diskCache) write(key cacheKey, data []byte) {
	const trimOneIn, blockSize = 16, 4 << 10
	if d.dir == "" {
		return
	}
	if safefile.WriteCache(d.path(key), data) == nil && (key.hash/diskFolders%trimOneIn == 0 || int64(len(data)) > d.limit/diskFolders/32) {
		share := d.limit / diskFolders
		safefile.Prune(filepath.Dir(d.path(key)), int(share/blockSize), share)
	}
}

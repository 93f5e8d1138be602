package baseline

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"sync"

	"github.com/zeebo/xxh3"

	"pith/internal/base/parallel"
	"pith/internal/base/safefile"
)

// The texts of a record's files are in a zip archive, each under its hash.
func textName(hash uint64) string { return fmt.Sprintf("%016x", hash) }

type packedText struct {
	hash   uint64
	header zip.FileHeader
	data   bytes.Buffer
}

// writeTexts archives files and returns their hashes. One that has vanished
// since it was listed is left out.
func writeTexts(ctx context.Context, archive string, paths []string, read func(string) ([]byte, error)) (map[string]uint64, error) {
	packed := make([]*packedText, len(paths))
	compressors := make([]*flate.Writer, parallel.Workers())
	err := parallel.EachOn(ctx, len(compressors), len(paths), func(worker, i int) error {
		text, err := read(paths[i])
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		if compressors[worker] == nil {
			compressors[worker], _ = flate.NewWriter(nil, flate.BestSpeed) // only a bad level fails
		}
		packed[i], err = pack(compressors[worker], text)
		return err
	})
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	hashes, written := map[string]uint64{}, map[uint64]bool{}
	for i, text := range packed {
		if text == nil {
			continue
		}
		hashes[paths[i]] = text.hash
		if written[text.hash] {
			continue
		}
		written[text.hash] = true
		entry, err := writer.CreateRaw(&text.header)
		if err == nil {
			_, err = text.data.WriteTo(entry)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	return hashes, safefile.Write(archive, out.Bytes(), fileMode)
}

func pack(compressor *flate.Writer, text []byte) (*packedText, error) {
	packed := &packedText{hash: xxh3.Hash(text)}
	compressor.Reset(&packed.data)
	_, err := compressor.Write(text)
	err = errors.Join(err, compressor.Close())
	packed.header = zip.FileHeader{
		Name: textName(packed.hash), Method: zip.Deflate, CRC32: crc32.ChecksumIEEE(text),
		CompressedSize64: uint64(packed.data.Len()), UncompressedSize64: uint64(len(text)),
	}
	return packed, err
}

// textReader opens each archive of a snapshot once. It is safe for concurrent use.
type textReader struct {
	at       storeDir
	mutex    sync.Mutex
	archives map[int]*zip.ReadCloser
}

func (r *textReader) read(file storedFile) ([]byte, error) {
	archive, err := r.open(file.revision)
	if err != nil {
		return nil, err
	}
	entry, err := archive.Open(textName(file.hash))
	if err != nil {
		return nil, err
	}
	defer entry.Close()
	return io.ReadAll(entry)
}

func (r *textReader) open(revision int) (*zip.ReadCloser, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if archive := r.archives[revision]; archive != nil {
		return archive, nil
	}
	archive, err := zip.OpenReader(r.at.texts(revision))
	if err == nil {
		r.archives[revision] = archive
	}
	return archive, err
}

func (r *textReader) close() {
	for _, archive := range r.archives {
		archive.Close()
	}
}

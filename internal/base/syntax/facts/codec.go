package facts

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Encoded facts, in a cache file or from a worker, are used where they lie:
//
//	8 bytes   xxh3 of the rest, little-endian
//	4 bytes   the package's name
//	4 bytes   1 if the facts are partial
//	tables    scopes, bindings, expressions, opens, rewrites, lists, bindings by name, ends of names, names
//
// A table is its length in bytes, in four, and then its rows as this machine lays
// them out. Every row but a byte of the names is a multiple of four bytes.
const headerSize = 16

// ErrDamaged says that some bytes are not encoded facts.
var ErrDamaged = errors.New("damaged facts")

// cast views the memory of one slice as another. Neither type may hold a pointer.
func cast[To, From any](rows []From) []To {
	var to To
	var from From
	if len(rows) == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(&rows[0])), uintptr(len(rows))*unsafe.Sizeof(from)/unsafe.Sizeof(to))
}

func (f *File) encode() []byte {
	tables := [][]byte{
		cast[byte](f.Scopes), cast[byte](f.Bindings), cast[byte](f.Exprs), cast[byte](f.Opens), cast[byte](f.Rewrites),
		cast[byte](f.lists), cast[byte](f.byName), cast[byte](f.nameEnds), []byte(f.names),
	}
	size := headerSize
	for _, table := range tables {
		size += 4 + len(table)
	}
	data := make([]byte, headerSize, size)
	binary.LittleEndian.PutUint32(data[8:], uint32(f.Package))
	if f.Partial {
		data[12] = 1
	}
	for _, table := range tables {
		data = append(binary.LittleEndian.AppendUint32(data, uint32(len(table))), table...)
	}
	binary.LittleEndian.PutUint64(data, xxh3.Hash(data[8:]))
	return data
}

// Decode reads what Builder.Finish gave. The facts keep data, which must never change.
func Decode(data []byte) (*File, error) {
	if len(data) < headerSize || binary.LittleEndian.Uint64(data) != xxh3.Hash(data[8:]) {
		return nil, ErrDamaged
	}
	var tables [9][]byte
	rest := data[headerSize:]
	for i := range tables {
		if len(rest) < 4 || int(binary.LittleEndian.Uint32(rest)) > len(rest)-4 {
			return nil, ErrDamaged
		}
		end := 4 + int(binary.LittleEndian.Uint32(rest))
		tables[i], rest = rest[4:end], rest[end:]
	}
	return &File{
		Package: NameID(binary.LittleEndian.Uint32(data[8:])), Partial: data[12] == 1, size: len(data),
		Scopes: cast[Scope](tables[0]), Bindings: cast[Binding](tables[1]), Exprs: cast[Expr](tables[2]),
		Opens: cast[Open](tables[3]), Rewrites: cast[Rewrite](tables[4]), lists: cast[int32](tables[5]),
		byName: cast[BindingID](tables[6]), nameEnds: cast[int32](tables[7]), names: unsafe.String(unsafe.SliceData(tables[8]), len(tables[8])),
	}, nil
}

// Size is the memory that decoded facts hold, in bytes.
func (f *File) Size() int { return f.size }

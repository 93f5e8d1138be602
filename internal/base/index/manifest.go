package index

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"pith/internal/base/workspace"
)

// The manifest names the live segments and every file. A doc that no file points
// to is dead, so segments need no tombstones. Numbers are little-endian.
//
//	manifestMagic, uint32 segments, uint32 files
//	segments  uint64 checksum of each
//	files     int64 size, mtime, ctime; uint64 inode, hash; uint32 doc, length;
//	          uint16 segment (65535 for none); uint8 skip, flags;
//	          uint32 size of the path, then the path
//	uint64 xxh3 of all that
//
// The version in the magic goes up with any change to a layout, to the terms or
// to the guess at declarations. Another version is rebuilt.
const (
	manifestMagic = "pith index 3\n"
	manifestName  = "manifest"
	recordSize    = 56
	noSegment     = math.MaxUint16
)

func encodeManifest(s *Snapshot) []byte {
	order := binary.LittleEndian
	data := append(make([]byte, 0, 64+len(s.records)*(recordSize+48)), manifestMagic...)
	data = order.AppendUint32(order.AppendUint32(data, uint32(len(s.segments))), uint32(len(s.records)))
	for _, live := range s.segments {
		data = order.AppendUint64(data, live.checksum)
	}
	for i := range s.records {
		r := &s.records[i]
		for _, number := range [...]uint64{uint64(r.stamp.Size), uint64(r.stamp.ModTime), uint64(r.stamp.ChangeTime), r.stamp.Inode, r.hash} {
			data = order.AppendUint64(data, number)
		}
		data = order.AppendUint32(order.AppendUint32(data, r.doc), r.length)
		data = order.AppendUint16(data, uint16(slices.IndexFunc(s.segments, func(live liveSegment) bool { return live.segment == r.segment })))
		data = order.AppendUint32(append(data, byte(r.skip), byte(r.flags)), uint32(len(r.path)))
		data = append(data, r.path...)
	}
	return order.AppendUint64(data, xxh3.Hash(data))
}

// decodeManifest gives the records whose segments open. It gives none for a
// damaged manifest. Paths share data's memory, which must not change afterwards.
func decodeManifest(data []byte, open func(checksums []uint64) []*segment) []record {
	order := binary.LittleEndian
	const headerSize = len(manifestMagic) + 8
	body := len(data) - 8
	if body < headerSize || string(data[:len(manifestMagic)]) != manifestMagic || xxh3.Hash(data[:body]) != order.Uint64(data[body:]) {
		return nil
	}
	segmentCount, count := int(order.Uint32(data[headerSize-8:])), int(order.Uint32(data[headerSize-4:]))
	if data = data[headerSize:body]; 8*segmentCount+recordSize*count > len(data) {
		return nil
	}
	checksums := make([]uint64, segmentCount)
	for i := range checksums {
		checksums[i], data = order.Uint64(data), data[8:]
	}
	segments, records := open(checksums), make([]record, 0, count)
	for previous := ""; len(data) > recordSize; {
		pathSize := int(order.Uint32(data[52:]))
		if pathSize > len(data)-recordSize {
			return nil
		}
		r := record{
			path:  unsafe.String(&data[recordSize], pathSize),
			stamp: workspace.Stamp{Size: int64(order.Uint64(data)), ModTime: int64(order.Uint64(data[8:])), ChangeTime: int64(order.Uint64(data[16:])), Inode: order.Uint64(data[24:])},
			hash:  order.Uint64(data[32:]), doc: order.Uint32(data[40:]), length: order.Uint32(data[44:]),
			skip: workspace.Reason(data[50]), flags: flags(data[51]),
		}
		if r.path <= previous {
			return nil
		}
		at := int(order.Uint16(data[48:]))
		if at < len(segments) {
			r.segment = segments[at]
		}
		if at == noSegment && r.skip != workspace.NotSkipped || r.segment != nil && int(r.doc) < r.segment.docs {
			records = append(records, r)
		}
		previous, data = r.path, data[recordSize+pathSize:]
	}
	return records
}

package embed

import (
	"encoding/binary"
	"math"
)

// Packed is a vector quantised to a quarter of its size. It needs no alignment,
// so it can lie in a mapped file.
//
//	4 bytes      scale, a little-endian float32
//	1 byte each  value / scale, an int8
type Packed []byte

const scaleBytes = 4

// PackedSize is the length of a Packed vector with that many dimensions.
func PackedSize(dimensions int) int { return scaleBytes + dimensions }

// AppendPacked appends the Packed form of v to buffer.
func (v Vector) AppendPacked(buffer []byte) []byte {
	var largest float32
	for _, value := range v {
		largest = max(largest, value, -value)
	}
	buffer = binary.LittleEndian.AppendUint32(buffer, math.Float32bits(largest/math.MaxInt8))
	if largest == 0 {
		return append(buffer, make([]byte, len(v))...)
	}
	steps := math.MaxInt8 / largest
	for _, value := range v {
		buffer = append(buffer, byte(int8(math.RoundToEven(float64(value*steps)))))
	}
	return buffer
}

// Cosine is the similarity of two vectors of one model, to within about 0.01.
func (p Packed) Cosine(other Packed) float32 {
	return p.scale() * other.scale() * float32(dot(p[scaleBytes:], other[scaleBytes:len(p)]))
}

func (p Packed) scale() float32 { return math.Float32frombits(binary.LittleEndian.Uint32(p)) }

package rig

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const sampleEvery = 50 * time.Millisecond

// MemoryMeter keeps the largest sum of the resident peaks of processes that were
// alive together. Pages that two share count twice. It needs Linux.
type MemoryMeter struct {
	mutex   sync.Mutex
	leaders []int
	peak    int64
}

// NewMemoryMeter samples until ctx ends.
func NewMemoryMeter(ctx context.Context) *MemoryMeter {
	m := &MemoryMeter{}
	go func() {
		for ctx.Err() == nil {
			m.Sample()
			time.Sleep(sampleEvery)
		}
	}()
	return m
}

// Watch adds a process, with its descendants.
func (m *MemoryMeter) Watch(pid int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.leaders = append(m.leaders, pid)
}

// Sample looks at the processes now, and gives the peak so far.
func (m *MemoryMeter) Sample() int64 {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var sum int64
	m.leaders = slices.DeleteFunc(m.leaders, func(pid int) bool {
		size := treeMemory(strconv.Itoa(pid))
		sum += size
		return size == 0
	})
	m.peak = max(m.peak, sum)
	return m.peak
}

// treeMemory ignores errors, since a process may end at any moment.
func treeMemory(pid string) int64 {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int64
	_, _ = fmt.Sscan(peak, &kilobytes)
	sum := kilobytes << 10
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			sum += treeMemory(child)
		}
	}
	return sum
}

package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"os"
)

// bbolt trusts its pages. A cycle among them overflows the stack, and a huge length exhausts the
// memory, and a program recovers from neither. So this reads the file by itself first, and trusts nothing.

// These are from bbolt's file format. Its numbers have the machine's byte order.
const (
	boltMark    = 0xED0CDAED
	boltVersion = 2
	headerSize  = 16 // of a page, and also of each element in its table, and of a bucket
	branchPage  = 0x01
	leafPage    = 0x02
	freePage    = 0x10
	noFreeList  = math.MaxUint64
	longestKey  = 32768
)

var native = binary.NativeEndian

// A head is what one of the file's first two pages says of a commit.
type head struct {
	pageSize                     int64
	root, freeList, pages, count uint64
}

func readHead(r io.ReaderAt, at int64) (h head, ok bool) {
	var m [64]byte
	_, err := r.ReadAt(m[:], at+headerSize)
	sum := fnv.New64a()
	sum.Write(m[:56])
	h = head{int64(native.Uint32(m[8:])), native.Uint64(m[16:]), native.Uint64(m[32:]), native.Uint64(m[40:]), native.Uint64(m[48:])}
	return h, err == nil && native.Uint32(m[:]) == boltMark && native.Uint32(m[4:]) == boltVersion && native.Uint64(m[56:]) == sum.Sum64() && h.pageSize >= 1024
}

// newestHead returns the head that bbolt goes by.
func newestHead(r io.ReaderAt) (head, bool) {
	first, ok := readHead(r, 0)
	if ok {
		if second, ok := readHead(r, first.pageSize); ok && second.count > first.count {
			return second, true
		}
		return first, true
	}
	for size := int64(1 << 10); size <= 16<<20; size *= 2 {
		if second, ok := readHead(r, size); ok {
			return second, true
		}
	}
	return head{}, false
}

// An inspection checks the structure of one commit.
type inspection struct {
	head
	file    io.ReaderAt
	claimed []uint64 // a bit for each page that is in use, or free
	spare   [][]byte // buffers of a page's size
}

var errNoHead = damaged("its first pages are overwritten")

func inspect(f *os.File) (*inspection, error) {
	h, ok := newestHead(f)
	if !ok {
		return nil, errNoHead
	}
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if h.pages > uint64(info.Size()/h.pageSize) {
		return nil, damaged(fmt.Sprintf("it has %d of its %d bytes", info.Size(), h.pages*uint64(h.pageSize)))
	}
	return &inspection{head: h, file: f, claimed: make([]uint64, h.pages/64+1)}, nil
}

// checkStructure checks every page that is in use. Nothing may be committed meanwhile.
func checkStructure(f *os.File) error {
	in, err := inspect(f)
	if err == nil && in.freeList != noFreeList {
		err = in.checkFreeList()
	}
	if err == nil {
		err = in.checkTree(in.root, keyRange{}, true)
	}
	for id := uint64(2); err == nil && id < in.pages && in.freeList != noFreeList; id++ {
		if in.claim(id) {
			err = damaged(fmt.Sprintf("nothing leads to its page %d", id))
		}
	}
	return err
}

// checkOpenable checks as much as bbolt reads to open a file.
func checkOpenable(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return nil //nolint:nilerr // opening it says why
	}
	defer f.Close()
	switch in, err := inspect(f); {
	case errors.Is(err, errNoHead): // bbolt can tell that from a newer format
		return nil
	case err != nil:
		return err
	case in.freeList == noFreeList:
		return checkStructure(f)
	default:
		return in.checkFreeList()
	}
}

func (in *inspection) claim(id uint64) bool {
	if id < 2 || id >= in.pages || in.claimed[id/64]&(1<<(id%64)) != 0 {
		return false
	}
	in.claimed[id/64] |= 1 << (id % 64)
	return true
}

// A node is a page with those that it overflows into, or a small bucket inside one.
type node struct {
	file     io.ReaderAt
	at, size int64
	start    []byte // its first bytes
}

func (n node) kind() uint16 { return native.Uint16(n.start[8:]) }
func (n node) count() int64 { return int64(native.Uint16(n.start[10:])) }

// read returns nil for bytes that are not within the node.
func (n node) read(from, size int64) []byte {
	switch {
	case from+size > n.size:
		return nil
	case from+size <= int64(len(n.start)):
		return n.start[from : from+size]
	}
	data := make([]byte, size)
	if _, err := n.file.ReadAt(data, n.at+from); err != nil {
		return nil
	}
	return data
}

// load claims a page and its overflow. The caller may give its start back to spare.
func (in *inspection) load(id uint64) (n node, ok bool) {
	if !in.claim(id) {
		return n, false
	}
	n = node{file: in.file, at: int64(id) * in.pageSize}
	if last := len(in.spare) - 1; last >= 0 {
		n.start, in.spare = in.spare[last], in.spare[:last]
	} else {
		n.start = make([]byte, in.pageSize)
	}
	if _, err := in.file.ReadAt(n.start, n.at); err != nil || native.Uint64(n.start) != id {
		return n, false
	}
	overflow := uint64(native.Uint32(n.start[12:]))
	for i := range overflow {
		if !in.claim(id + 1 + i) {
			return n, false
		}
	}
	n.size = int64(1+overflow) * in.pageSize
	return n, true
}

func (in *inspection) checkFreeList() error {
	fault := damaged("its list of free pages cannot be read")
	n, ok := in.load(in.freeList)
	if !ok || n.kind() != freePage {
		return fault
	}
	from, count := int64(headerSize), uint64(n.count())
	if count == math.MaxUint16 { // then the count comes first
		from, count = from+8, native.Uint64(n.start[from:])
	}
	if count > in.pages {
		return fault
	}
	ids := n.read(from, int64(count)*8)
	if ids == nil {
		return fault
	}
	for ; len(ids) > 0; ids = ids[8:] {
		if !in.claim(native.Uint64(ids)) {
			return fault
		}
	}
	return nil
}

// A keyRange is what a branch says of a page: its first key, and the next page's. Either may be nil.
type keyRange struct{ first, next []byte }

// checkTree ends, since no page can be claimed twice. isTop is set for the tree whose values are the buckets.
func (in *inspection) checkTree(id uint64, keys keyRange, isTop bool) error {
	n, ok := in.load(id)
	if !ok {
		return brokenPage(id)
	}
	err := in.checkNode(id, n, keys, isTop)
	in.spare = append(in.spare, n.start)
	return err
}

func brokenPage(id uint64) error { return damaged(fmt.Sprintf("its page %d cannot be read", id)) }

func (in *inspection) checkNode(id uint64, n node, keys keyRange, isTop bool) error {
	table, isBranch := n.read(headerSize, n.count()*headerSize), n.kind() == branchPage
	if table == nil || !isBranch && n.kind() != leafPage || len(table) == 0 && (isBranch || keys.first != nil) {
		return brokenPage(id)
	}
	var last element
	end := headerSize + int64(len(table)) // each key follows the value before it
	for i := range n.count() {
		e := readElement(table[i*headerSize:], isBranch)
		if e.keySize == 0 || e.keySize > longestKey || (i+1)*headerSize+e.offset != end {
			return brokenPage(id)
		}
		e.key, end = n.read(end, e.keySize), end+e.keySize+e.valueSize
		isInOrder := bytes.Compare(last.key, e.key) < 0 && (i > 0 || keys.first == nil || bytes.Equal(e.key, keys.first)) &&
			(keys.next == nil || bytes.Compare(e.key, keys.next) < 0)
		var err error
		switch {
		case !isInOrder, end > n.size, e.flags > 1, isTop && !isBranch && e.flags == 0:
			err = brokenPage(id)
		case isBranch && i > 0:
			err = in.checkTree(last.child, keyRange{last.key, e.key}, isTop)
		case e.flags == 1:
			err = in.checkBucket(id, n, end-e.valueSize, e.valueSize)
		}
		if err != nil {
			return err
		}
		last = e
	}
	if isBranch {
		return in.checkTree(last.child, keyRange{last.key, keys.next}, isTop)
	}
	return nil
}

// An element is a key with its value or, in a branch, with its page.
type element struct {
	offset, keySize, valueSize int64  // the offset is from the element itself
	flags                      uint32 // 1 if the value is a bucket
	child                      uint64
	key                        []byte
}

func readElement(data []byte, isBranch bool) element {
	number := func(i int) int64 { return int64(native.Uint32(data[4*i:])) }
	if isBranch {
		return element{offset: number(0), keySize: number(1), child: native.Uint64(data[8:])}
	}
	return element{flags: native.Uint32(data), offset: number(1), keySize: number(2), valueSize: number(3)}
}

// checkBucket is for a value of a node: the id of a bucket's first page or, after a zero, that page itself.
func (in *inspection) checkBucket(id uint64, parent node, from, size int64) error {
	if size < headerSize || size > in.pageSize {
		return brokenPage(id)
	}
	value := parent.read(from, size)
	if value != nil && native.Uint64(value) != 0 {
		return in.checkTree(native.Uint64(value), keyRange{}, false)
	}
	if len(value) < 2*headerSize {
		return brokenPage(id)
	}
	inner := node{size: size - headerSize, start: value[headerSize:]}
	if inner.kind() != leafPage {
		return brokenPage(id)
	}
	return in.checkNode(id, inner, keyRange{}, false)
}

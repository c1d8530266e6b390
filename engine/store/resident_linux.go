package store

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Pages that have been read count as the program's memory, so a command on a store with many attachments would seem to
// hold all of it. They are released past mostResident. That is not worth their reading again if it frees little, if the
// store is huge, or where it has few attachments: large campaigns would be slower by a tenth.
const (
	mostResident    = 205 << 20
	leastMapped     = 48 << 20 // the program's own file is among them
	largestReleased = 512 << 20
	releaseInterval = 5 * time.Millisecond
)

// releasePages hands the mapped pages back to the system, which keeps them in its cache. The transaction keeps the mapping in its place.
func (tx *Tx) releasePages() {
	size, now := tx.bolt.Size(), time.Now().UnixNano()
	if size < leastMapped/2 || size > largestReleased || time.Duration(now-tx.file.released.Load()).Abs() < releaseInterval {
		return
	}
	tx.file.released.Store(now)
	var virtual, resident, mapped int
	usage, _ := os.ReadFile("/proc/self/statm") // without it, they stay
	_, _ = fmt.Sscan(string(usage), &virtual, &resident, &mapped)
	resident, mapped = resident*os.Getpagesize(), mapped*os.Getpagesize()
	if resident > mostResident && mapped > leastMapped && resident-mapped < mostResident {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, tx.file.Info().Data, uintptr(size), unix.MADV_DONTNEED)
	}
}

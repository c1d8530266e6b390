//go:build !unix

package disk

import "io/fs"

// Owner returns the id of the system account that owns a file, or "".
func Owner(fs.FileInfo) string { return "" }

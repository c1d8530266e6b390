// Package faults tests the real commands on a machine that fails them: disks,
// clocks, kernel limits, damaged stores, odd files and input past every limit.
package faults

// Package lists has the operations on slices that the standard library lacks.
// None changes its argument, and an empty result is nil.
package lists

import "slices"

// Map returns what convert makes of each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Filter returns the items that pass a test.
func Filter[T any](items []T, test func(T) bool) (passed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		}
	}
	return passed
}

// Count returns how many of the items pass a test.
func Count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// Distinct returns the first of each set of equal items.
func Distinct[T comparable](items []T) []T {
	seen, distinct := make(map[T]struct{}, len(items)), slices.Grow([]T(nil), len(items))
	for _, item := range items {
		seen[item] = struct{}{}
		if len(seen) > len(distinct) {
			distinct = append(distinct, item)
		}
	}
	return slices.Clip(distinct)
}

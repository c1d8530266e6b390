//go:build !linux && !darwin

package disk

import "errors"

// SetLabel needs extended attributes, which this system lacks.
func SetLabel(string, []byte) error { return errors.ErrUnsupported }

func readAttribute(string) []byte { return nil }

//go:build !linux && !darwin

package disk

import (
	"errors"
	"os"
)

func exchange(*os.File, string, string) error  { return errors.ErrUnsupported }
func renameNew(*os.File, string, string) error { return errors.ErrUnsupported }

// SetLabel needs extended attributes, which this system lacks.
func SetLabel(string, []byte) error { return errors.ErrUnsupported }

func readAttribute(string) []byte { return nil }

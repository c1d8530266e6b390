package store

import "fmt"

// A Schema is the format of the buckets that one package owns. Its version is
// 1 plus the number of its migrations.
type Schema struct {
	Name string
	// Migrations[n] turns version n+1 into n+2. Released ones never change.
	Migrations []func(*Tx) error
}

const versions Table[int] = "format"

func refuseNewer(tx *Tx, schemas []Schema) error {
	for _, s := range schemas {
		if stored, _ := versions.Get(tx, Name(s.Name)); stored > len(s.Migrations)+1 {
			return fmt.Errorf("its %s format is version %d, and this release reads up to %d; install a newer release", s.Name, stored, len(s.Migrations)+1)
		}
	}
	return nil
}

func migrate(tx *Tx, schemas []Schema) error {
	for _, s := range schemas {
		current := len(s.Migrations) + 1
		stored, known := versions.Get(tx, Name(s.Name))
		if known && stored == current {
			continue
		}
		for v := stored; known && v < current; v++ {
			if err := s.Migrations[v-1](tx); err != nil {
				return fmt.Errorf("upgrade its %s format to version %d: %w", s.Name, v+1, err)
			}
		}
		versions.Put(tx, Name(s.Name), current)
	}
	return nil
}

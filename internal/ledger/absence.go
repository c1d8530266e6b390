package ledger

import (
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

const absences store.Table[desk.Absence] = "ledger.absences"

// PutAbsence records a person's absence or, if it has no deputy, ends it.
func PutAbsence(tx *store.Tx, a desk.Absence) {
	if a.Deputy == "" {
		absences.Delete(tx, store.Name(a.Person))
	} else {
		absences.Put(tx, store.Name(a.Person), a)
	}
}

// Absences returns the absences in force, by person.
func Absences(tx *store.Tx) []desk.Absence {
	current := []desk.Absence{}
	for a := range absences.Scan(tx, nil) {
		if a.Until == nil || a.Until.After(tx.Now()) {
			current = append(current, a)
		}
	}
	return current
}

// Represented returns a person, and all whose deputy they are at any remove.
func Represented(tx *store.Tx, person string) []string {
	return follow(Absences(tx), []string{person}, func(a desk.Absence) (from, to string) { return a.Deputy, a.Person })
}

// WithDeputies returns people, and all who stand in for them at any remove.
func WithDeputies(tx *store.Tx, people []string) []string {
	return follow(Absences(tx), slices.Clone(people), func(a desk.Absence) (from, to string) { return a.Person, a.Deputy })
}

func follow(all []desk.Absence, people []string, link func(desk.Absence) (from, to string)) []string {
	for i := 0; i < len(people); i++ {
		for _, a := range all {
			if from, to := link(a); from == people[i] && !slices.Contains(people, to) {
				people = append(people, to)
			}
		}
	}
	return people
}

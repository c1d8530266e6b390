package sampledata

// A Person is somebody whom a visitor to the demo can be.
type Person struct {
	Handle string
	Role   string // in words, such as "the French approver"
}

// People returns one approver of each region, starting with fr1, and then the
// author, the marketing lead and the admin.
func People() []Person {
	var people []Person
	for _, r := range author().Regions {
		people = append(people, Person{r.Name + "1", "the " + r.Language + " approver"})
	}
	return append(people, Person{"maya", "the author"}, Person{"lead", "the marketing lead"}, Person{"ops", "the admin"})
}

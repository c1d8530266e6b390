package site

import (
	"net/mail"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// These groups exist on every site, if only with no members.
const (
	Admins           = "admins"
	Auditors         = "auditors"
	DefaultApprovers = "marketing-approvers-default"
)

// Person is what the settings say of someone. Settings.People has everyone who
// is named anywhere, by handle, with or without details.
type Person struct {
	Name    string        `yaml:"name"`
	Email   string        `yaml:"email"`
	SSHKeys yamlfile.List `yaml:"ssh_keys"`
}

func (p *parser) people() {
	p.s.People, p.s.keyOwners = map[string]Person{}, map[string]string{}
	p.s.Groups = map[string][]string{Admins: nil, Auditors: nil, DefaultApprovers: nil}
	for name, members := range p.Groups {
		p.s.Groups[name] = members
	}
	for _, handle := range p.doc.Keys("people") {
		p.person(handle)
	}
	for _, group := range p.doc.Keys("groups") {
		p.addPeople(append([]string{group}, p.Groups[group]...), at("groups", group))
	}
	for _, r := range p.s.Regions {
		p.addPeople(r.Approvers, at("regions", r.Name, "approvers"))
		p.addPeople(r.Translators, at("regions", r.Name, "translators"))
	}
}

func (p *parser) person(handle string) {
	person := p.People[handle]
	if p.s.IsGroup(handle) {
		p.refuse(at("people", handle), "%q is both a person and a group; rename one", handle)
	}
	if person.Email != "" {
		address, err := mail.ParseAddress(person.Email)
		if err != nil {
			p.refuse(at("people", handle, "email"), "%q is not a mail address; write one such as anne@example.com", person.Email)
			return
		}
		person.Email = address.Address
	}
	p.sshKeys(handle)
	p.s.People[handle] = person
	p.addPeople([]string{handle}, at("people", handle))
}

// addPeople makes a person of each name that is not a group's.
func (p *parser) addPeople(names, where []string) {
	for _, name := range names {
		switch {
		case strings.ContainsAny(name, ",;"):
			p.refuse(where, "%q reads as one name; write several as a list, as in [anne, ben]", name)
		case strings.TrimSpace(name) == "" || strings.ContainsFunc(name, unicode.IsControl):
			p.refuse(where, "%q cannot be a name; use printable characters", name)
		case !p.s.IsGroup(name) && !p.s.Knows(name):
			p.s.People[name] = Person{}
		}
	}
}

// Knows reports whether person is named anywhere in the settings.
func (s *Settings) Knows(person string) bool {
	_, ok := s.People[person]
	return ok
}

// IsGroup reports whether name is a group's.
func (s *Settings) IsGroup(name string) bool {
	_, ok := s.Groups[name]
	return ok
}

// IsAdmin reports whether person is in Admins, directly or through a group.
func (s *Settings) IsAdmin(person string) bool {
	return slices.Contains(s.Members([]string{Admins}), person)
}

// IsAuditor reports whether person is in Auditors, who may read everything.
func (s *Settings) IsAuditor(person string) bool {
	return slices.Contains(s.Members([]string{Auditors}), person)
}

// Members returns the people that names stand for, each once, in the order
// they are named. A name that is not a group's is a person's.
func (s *Settings) Members(names []string) []string {
	var people []string
	seen := map[string]bool{}
	var visit func([]string)
	visit = func(names []string) {
		for _, name := range names {
			if seen[name] {
				continue
			}
			seen[name] = true
			if members, ok := s.Groups[name]; ok {
				visit(members)
			} else {
				people = append(people, name)
			}
		}
	}
	visit(names)
	return people
}

// Names returns person, then every group that they are in at any depth.
func (s *Settings) Names(person string) []string {
	names := []string{person}
	for i := 0; i < len(names); i++ {
		for group, members := range s.Groups {
			if slices.Contains(members, names[i]) && !slices.Contains(names, group) {
				names = append(names, group)
			}
		}
	}
	slices.Sort(names[1:])
	return names
}

// FindPerson returns the handle of a page's or a commit's author, given as a
// handle, a name, an address or "Name <address>", in any letter case. It does
// not guess between two people who fit equally well.
func (s *Settings) FindPerson(author string) (string, bool) {
	author = strings.TrimPrefix(strings.TrimSpace(author), "@")
	if s.Knows(author) {
		return author, true
	}
	name, address := author, author
	if before, after, ok := strings.Cut(author, "<"); ok {
		name, address = strings.Trim(before, ` "`), strings.TrimSuffix(after, ">")
	}
	for _, fits := range []func(handle string, p Person) bool{
		func(handle string, p Person) bool { return equalWords(p.Email, address) || equalWords(handle, address) },
		func(_ string, p Person) bool { return equalWords(p.Name, name) },
		func(handle string, _ Person) bool { return equalWords(handle, name) },
	} {
		var found []string
		for handle, p := range s.People {
			if fits(handle, p) {
				found = append(found, handle)
			}
		}
		if len(found) == 1 {
			return found[0], true
		}
	}
	return "", false
}

func equalWords(a, b string) bool {
	x, _ := utf8.DecodeRuneInString(strings.TrimSpace(a))
	y, _ := utf8.DecodeRuneInString(strings.TrimSpace(b))
	startAlike := strings.EqualFold(string(x), string(y)) // most do not, and then need not be split
	return a != "" && startAlike && slices.EqualFunc(strings.Fields(a), strings.Fields(b), strings.EqualFold)
}

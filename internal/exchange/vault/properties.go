package vault

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/net/html/charset"
)

// Properties describe a package. Name, group and version together identify it,
// and are safe in a file's path; a group may have folders.
type Properties struct {
	Name, Group, Version   string
	Description, CreatedBy string
	Created                time.Time
}

type propertiesXML struct {
	XMLName xml.Name   `xml:"properties"`
	Comment string     `xml:"comment"`
	Entries []entryXML `xml:"entry"`
}

type entryXML struct {
	Key   string `xml:"key,attr"`
	Value string `xml:",chardata"`
}

const dateLayout = "2006-01-02T15:04:05.000Z07:00"

func parseProperties(src []byte) (Properties, error) {
	var file propertiesXML
	if err := decode(src, &file); err != nil {
		return Properties{}, err
	}
	values := map[string]string{}
	for _, e := range file.Entries {
		values[e.Key] = strings.TrimSpace(e.Value)
	}
	p := Properties{
		Name: values["name"], Group: strings.Trim(values["group"], "/"), Version: values["version"],
		Description: values["description"], CreatedBy: values["createdBy"],
	}
	p.Created, _ = time.Parse(time.RFC3339, values["created"]) // it is only shown
	return p, p.Check()
}

// Check says why the name, group or version cannot be used.
func (p Properties) Check() error {
	switch {
	case p.Name == "":
		return errors.New("the package has no name; give it one")
	case checkNames([]string{p.Name}) != nil:
		return fmt.Errorf("the name %q cannot name a file; use letters, digits and dashes", p.Name)
	case p.Group != "" && checkNames(strings.Split(p.Group, "/")) != nil:
		return fmt.Errorf("the group %q cannot name a folder; use letters, digits and dashes", p.Group)
	case p.Version != "" && checkNames([]string{p.Version}) != nil:
		return fmt.Errorf("the version %q cannot be part of a file's name; write one such as 1.0", p.Version)
	}
	return nil
}

func (p Properties) xml() ([]byte, error) {
	file := propertiesXML{Comment: "FileVault Package Properties", Entries: []entryXML{
		{"name", p.Name}, {"group", p.Group}, {"version", p.Version}, {"description", p.Description},
		{"createdBy", p.CreatedBy}, {"packageFormatVersion", "2"},
	}}
	if !p.Created.IsZero() {
		file.Entries = append(file.Entries, entryXML{"created", p.Created.Format(dateLayout)})
	}
	body, err := xml.MarshalIndent(file, "", "  ")
	// Java refuses the file without this line.
	const doctype = `<!DOCTYPE properties SYSTEM "http://java.sun.com/dtd/properties.dtd">` + "\n"
	return fmt.Appendf(nil, "%s%s%s\n", xml.Header, doctype, body), err
}

func decode[T propertiesXML | filtersXML](src []byte, into *T) error {
	d := xml.NewDecoder(bytes.NewReader(src))
	d.CharsetReader = charset.NewReaderLabel
	if err := d.Decode(into); err != nil {
		return fmt.Errorf("it cannot be read (%w); correct it, or build the package again", err)
	}
	return nil
}

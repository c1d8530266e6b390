package couriertest

import (
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"strings"
)

// Mail is a message as its reader sees it, decoded by the standard library.
type Mail struct {
	To          []string // from the envelope
	Header      mail.Header
	Subject     string
	Text        string            // with \n line ends
	Attachments map[string]string // by file name
}

func readMail(r io.Reader) (Mail, error) {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return Mail{}, err
	}
	m := Mail{Header: message.Header, Attachments: map[string]string{}}
	if m.Subject, err = new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject")); err != nil {
		return m, err
	}
	err = m.readPart(textproto.MIMEHeader(m.Header), message.Body)
	return m, err
}

func (m *Mail) readPart(header textproto.MIMEHeader, body io.Reader) error {
	_, params, err := mime.ParseMediaType(header.Get("Content-Type"))
	if err != nil {
		return err
	}
	if boundary := params["boundary"]; boundary != "" {
		return m.readParts(multipart.NewReader(body, boundary))
	}
	switch header.Get("Content-Transfer-Encoding") {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	content, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	_, params, _ = mime.ParseMediaType(header.Get("Content-Disposition"))
	if params["filename"] == "" {
		m.Text += strings.ReplaceAll(string(content), "\r\n", "\n")
		return nil
	}
	name, err := new(mime.WordDecoder).DecodeHeader(params["filename"])
	m.Attachments[name] = string(content)
	return err
}

func (m *Mail) readParts(parts *multipart.Reader) error {
	for {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = m.readPart(part.Header, part)
		}
		if err != nil {
			return err
		}
	}
}

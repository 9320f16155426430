package serve

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"
)

const maxFields = 20

var errTooLarge = fmt.Errorf("the request is larger than the limit of %d MB; gzip makes a model much smaller", maxUpload>>20)

// request is a request's fields, from its address or its form, and the models sent with it.
type request struct {
	*http.Request
	fields  url.Values
	uploads map[string]upload
}

// parse reads the body in memory, as the standard form reader would put uploads on disk.
func parse(r *http.Request) (request, error) {
	q := request{Request: r, uploads: map[string]upload{}}
	var err error
	q.fields, err = url.ParseQuery(r.URL.RawQuery)
	if err != nil || r.Method != http.MethodPost {
		return q, err
	}
	if r.ContentLength > maxUpload {
		return q, errTooLarge
	}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == "multipart/form-data" {
		err = q.readParts()
	} else {
		err = q.readBody()
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = errTooLarge
	}
	if err == nil && q.has("carried") {
		q.uploads["model"], err = unpack(q.fields.Get("carried"))
	}
	return q, err
}

// readBody takes a plain form or, since curl labels any data as a form, a bare model.
func (q request) readBody() error {
	data, err := io.ReadAll(q.Body)
	if err != nil || len(data) == 0 {
		return err
	}
	if name, _, _ := bytes.Cut(data[:min(len(data), 20)], []byte("=")); len(bytes.Trim(name, "abcdefghijklmnopqrstuvwxyz")) > 0 {
		q.uploads["model"], err = parseUpload("upload", data)
		return err
	}
	form, err := url.ParseQuery(string(data))
	for name := range form {
		q.fields.Set(name, form.Get(name))
	}
	return err
}

func (q request) readParts() error {
	parts, err := q.MultipartReader()
	if err != nil {
		return err
	}
	for range maxFields {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		data, err := io.ReadAll(part)
		switch name := part.FormName(); {
		case err != nil:
		case part.FileName() == "":
			q.fields.Set(name, string(data))
		case name == "model" || name == "first" || name == "second":
			q.uploads[name], err = parseUpload(part.FileName(), data)
		}
		if err = cmp.Or(err, q.Context().Err()); err != nil {
			return err
		}
	}
	return fmt.Errorf("a form may have at most %d fields", maxFields-1)
}

func (q request) has(name string) bool {
	return q.fields.Get(name) != "" || q.uploads[name].Model != nil
}

// number returns a field that must lie in a range, or usual if it is absent.
func (q request) number(name string, usual, low, high float64) (float64, error) {
	if !q.has(name) {
		return usual, nil
	}
	value, err := strconv.ParseFloat(q.fields.Get(name), 64)
	if err != nil || !(value >= low && value <= high) {
		return 0, fmt.Errorf("%s must be a number from %g to %g", name, low, high)
	}
	return value, nil
}

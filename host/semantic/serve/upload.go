package serve

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"path"
	"strings"

	"github.com/simkern/simkern/models/semantic/corpus"
)

// upload is a model that came with a request. The server keeps none, so a page that
// is about one carries it in a hidden field, and sends it back with the next request.
type upload struct {
	*corpus.Model
	data []byte
}

func parseUpload(name string, data []byte) (upload, error) {
	model, err := corpus.Parse(name, data)
	return upload{model, data}, err
}

// pack gives the hidden field: the file's name, a slash, and its content.
func (u upload) pack() string {
	data := u.data
	if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(data) // a buffer takes all
		_ = packer.Close()
		data = packed.Bytes()
	}
	return path.Base(u.File) + "/" + base64.RawURLEncoding.EncodeToString(data)
}

func unpack(field string) (upload, error) {
	name, content, _ := strings.Cut(field, "/")
	data, err := base64.RawURLEncoding.DecodeString(content)
	if err != nil {
		return upload{}, errors.New("the model did not arrive whole; upload it again")
	}
	return parseUpload(name, data)
}

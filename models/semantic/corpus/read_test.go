package corpus

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/simkern/simkern/solvers/reftest"

	"github.com/simkern/simkern/models/semantic/internal/source"
)

func sbmlWith(species string) []byte {
	return fmt.Appendf(nil, `<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4"><model>
		<listOfSpecies><species id="%s" compartment="c"/></listOfSpecies></model></sbml>`, species)
}

// Writing to a buffer cannot fail, so these leave errors unchecked.

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func zipped(name string, data []byte) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	member, _ := w.Create(name)
	_, _ = member.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func tarred(name string, data []byte) []byte {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))})
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func TestReadFindsModelsAndNamesTheRest(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, data := range map[string][]byte{
		"a.v2.xml": sbmlWith("a"), "b.SBML.gz": gzipped(sbmlWith("b")),
		"c.tgz":         gzipped(tarred("in/c.omex", zipped("c.xml", sbmlWith("c")))),
		"copy/a.v2.xml": sbmlWith("a"), "other/a.v2.xml": sbmlWith("z"),
		"notes.txt": []byte("no model"), ".git/d.xml": sbmlWith("d"), "._a.xml": {0, 5},
		"cut.zip": zipped("e.xml", sbmlWith("e"))[:60], "deep.gz": gzipped(gzipped(gzipped(gzipped(gzipped(sbmlWith("f")))))),
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, data, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	left := source.Size(".")
	reading, err := Read(t.Context(), 2, func(bytes int) { left -= bytes }, ".")
	if err != nil {
		t.Fatal(err)
	}
	if whole := source.Size("."); left < 0 || left > whole/4 { // hidden files are not read
		t.Errorf("the progress ended with %d of %d bytes left", left, whole)
	}
	var ids, skipped []string
	for _, m := range reading.Models {
		ids = append(ids, m.ID+"="+m.Elements[0].ID)
	}
	for _, reason := range reading.Skipped {
		name, _, _ := strings.Cut(reason.Error(), ":")
		skipped = append(skipped, filepath.ToSlash(name))
	}
	if got, want := fmt.Sprint(ids, skipped), "[a.v2=a b=b c=c other/a.v2=z] [copy/a.v2.xml cut.zip deep.gz notes.txt]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, path := range []string{"cut.zip", "absent.xml"} {
		if _, err := Read(t.Context(), 1, nil, path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want an error that names it", path, err)
		}
	}
}

func TestOldURNsGiveTodaysKeys(t *testing.T) {
	m, err := ReadOne(t.Context(), reftest.Path(t, "semantic/samples/BIOMD0000000025-urn.xml"))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := m.Elements[0].Annotations[0], (Annotation{"go:0005623", "is"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if again := decode(m.ID, []byte(encode(m))); !reflect.DeepEqual(again, m) {
		t.Errorf("stored as %v, want %v", again, m)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(gzipped(tarred("a.zip", zipped("a.xml", sbmlWith("a")))))
	f.Add(tarred("a.xml", sbmlWith("a")))
	f.Add(zipped("a.xml", sbmlWith("a")))
	path := filepath.Join(f.TempDir(), "input")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if m, err := ReadOne(t.Context(), path); err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("%v does not name the file", err)
		} else if err == nil && encode(decode(m.ID, []byte(encode(m)))) != encode(m) {
			t.Error("the stored model differs")
		}
	})
}

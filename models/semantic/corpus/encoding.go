package corpus

import (
	"encoding/binary"
	"slices"
)

// A stored model is counts and strings, each count and length as a varint. The
// participants of its reactions and then its own annotations come last, and may be absent.

func encode(m *Model) string {
	var data []byte
	number := func(n int) { data = binary.AppendUvarint(data, uint64(n)) }
	text := func(all ...string) {
		for _, s := range all {
			number(len(s))
			data = append(data, s...)
		}
	}
	annotations := func(all []Annotation) {
		number(len(all))
		for _, a := range all {
			text(a.Entry, a.Qualifier)
		}
	}
	text(m.Title, m.File)
	number(len(m.Elements))
	for _, e := range m.Elements {
		number(int(e.Kind))
		text(e.ID, e.Name)
		annotations(e.Annotations)
	}
	if m.About != nil || slices.ContainsFunc(m.Elements, func(e Element) bool { return len(e.Participants) > 0 }) {
		for _, e := range m.Elements {
			number(len(e.Participants))
			for _, p := range e.Participants {
				number(p.Species)
				number(int(p.Role))
			}
		}
		annotations(m.About)
	}
	return string(data)
}

type decoder struct {
	data []byte
	copy string // of data, for all strings of the model to share
	at   int
}

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.data[d.at:])
	d.at += size
	return int(min(n, uint64(len(d.data)))) // so that no count asks for absurd memory
}

func (d *decoder) text() string {
	length := d.number()
	d.at += length
	return d.copy[d.at-length : d.at]
}

func (d *decoder) annotations() (all []Annotation) {
	if count := d.number(); count > 0 {
		all = make([]Annotation, count)
	}
	for i := range all {
		all[i] = Annotation{d.text(), d.text()}
	}
	return all
}

func decode(id string, data []byte) *Model {
	d := decoder{data: data, copy: string(data)}
	m := &Model{ID: id, Title: d.text(), File: d.text(), Elements: make([]Element, d.number())}
	for i := range m.Elements {
		m.Elements[i] = Element{Kind: Kind(d.number()), ID: d.text(), Name: d.text(), Annotations: d.annotations()}
	}
	for i := 0; i < len(m.Elements) && d.at < len(data); i++ {
		for range d.number() {
			m.Elements[i].Participants = append(m.Elements[i].Participants, Participant{d.number(), Role(d.number())})
		}
	}
	m.About = d.annotations()
	return m
}

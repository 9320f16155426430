package lower

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/simkern/simkern/solvers/graph"
)

// A value that is no plain number, such as [i, j], "up" or null, is held in memory or carried round a loop as a
// record: a few numbers, of which the first says what it is. A record is a copy, so neither it nor its source may change.

const (
	changesRecord = "a change to an array or object after a loop has stored it"
	mostParts     = 8
	deepestRecord = 3
	mostVariants  = 32
)

// form lists what a record may be. It is never changed in place.
type form []variant

// variant is one of those. Its example is a constant that it equals, or else any value of its type.
type variant struct {
	example value
	keys    []string // of an object
	parts   []form
}

var anyNumber, anyBoolean, anyList, anyObject value = number{}, no, &array{}, &object{}

// site is where arrays are made: in the script, and within what it calls of the library.
type site struct {
	own, library ast.Node
	ofRows       bool // of a ragged table that is made there
}

// cells counts a record's numbers. Its variants share them.
func (f form) cells() (most int) {
	for _, v := range f {
		own := 0
		if v.example == anyNumber || v.example == anyBoolean {
			own = 1
		}
		for _, part := range v.parts {
			own += part.cells()
		}
		most = max(most, own)
	}
	if len(f) > 1 {
		return 1 + most
	}
	return most
}

func (f form) variants() (count int) {
	for _, v := range f {
		count++
		for _, part := range v.parts {
			count += part.variants()
		}
	}
	return count
}

func (f form) find(wanted variant) int {
	return slices.IndexFunc(f, func(v variant) bool {
		return v.example == wanted.example && len(v.parts) == len(wanted.parts) && slices.Equal(v.keys, wanted.keys)
	})
}

// dissect gives a value's variant, whose parts are still blank, and the values of those.
func (m *machine) dissect(v value) (own variant, parts []value) {
	switch v := v.(type) {
	case number:
		own.example = anyNumber
	case boolean:
		own.example = anyBoolean
	case *array:
		if v.home == nil && v.typed == "" && v.inherits == nil && m.lengthLine(v).offset <= mostParts {
			own.example = anyList
			for i := range m.lengthLine(v).offset {
				parts = append(parts, m.item(v, m.whole(i)))
			}
		}
	case *object:
		if v.methods == nil && len(v.fields) <= len(m.keyOrder(v)) && !m.isCache(v) {
			own.example, own.keys = anyObject, m.keyOrder(v)
			for _, key := range own.keys {
				parts = append(parts, m.field(v, key))
			}
		}
	default:
		if isPrimitive(v) || v == absent {
			own.example = v
		}
	}
	if own.example == nil || len(parts) > mostParts {
		m.refuse(mixedItems)
	}
	own.parts = make([]form, len(parts))
	return own, parts
}

// widened returns a form that also holds v. It refuses what cannot be a record.
func (m *machine) widened(f form, v value, depth int) form {
	m.spend()
	v = blended(m.narrow(v))
	if e, varies := v.(*either); varies {
		return m.widened(m.widened(f, e.yes, depth), e.no, depth)
	} else if v == unset {
		return f
	}
	own, parts := m.dissect(v)
	f = slices.Clone(f)
	if f.find(own) < 0 {
		f = append(f, own)
	}
	known := &f[f.find(own)]
	if depth > deepestRecord || f.variants() > mostVariants {
		m.refuse(mixedItems)
	}
	known.parts = slices.Clone(known.parts)
	for i, part := range parts {
		known.parts[i] = m.widened(known.parts[i], part, depth+1)
	}
	return f
}

// encode gives the cells of a value that the form holds.
func (m *machine) encode(f form, v value) (cells []graph.Node) {
	v = blended(m.narrow(v))
	if e, varies := v.(*either); varies {
		cells = m.encode(f, e.yes)
		for k, otherwise := range m.encode(f, e.no) {
			cells[k] = m.g.Select(e.condition, cells[k], otherwise)
		}
		return cells
	} else if v == unset {
		return make([]graph.Node, f.cells())
	}
	own, parts := m.dissect(v)
	tag := f.find(own)
	if len(f) > 1 {
		cells = append(cells, m.whole(tag).node)
	}
	switch v := v.(type) {
	case number, boolean:
		cells = append(cells, m.toNumber(v).node)
	case *array:
		m.freeze(&v.frozen, v.born, v.changed)
	case *object:
		m.freeze(&v.frozen, v.born, v.changed)
	}
	for i, part := range parts {
		cells = append(cells, m.encode(f[tag].parts[i], part)...)
	}
	return append(cells, make([]graph.Node, f.cells()-len(cells))...)
}

// freeze forbids later changes. One that a rolled loop has already made would recur in its next turn.
func (m *machine) freeze(frozen *string, born, changed int) {
	if slices.ContainsFunc(m.loops, func(l *loop) bool { return born < l.opened && l.opened < changed }) {
		m.refuse(changesRecord)
	}
	if *frozen == "" {
		*frozen, m.frozen = changesRecord, append(m.frozen, frozen)
	}
}

// forgetRecords lets what an abandoned attempt has frozen be changed again.
func (m *machine) forgetRecords(keep int) {
	for _, frozen := range m.frozen[keep:] {
		*frozen = ""
	}
	m.frozen = m.frozen[:keep]
}

// decode gives a new value that equals the one encoded.
func (m *machine) decode(f form, cells []graph.Node) value {
	tag := graph.Zero
	if len(f) > 1 {
		tag, cells = cells[0], cells[1:]
	}
	decoded := value(unset)
	for k, v := range slices.Backward(f) {
		decoded = m.merge(m.g.Eq(tag, m.whole(k).node), m.decodeVariant(v, cells), decoded)
	}
	return decoded
}

func (m *machine) decodeVariant(v variant, cells []graph.Node) value {
	var parts []value
	for _, part := range v.parts {
		parts, cells = append(parts, m.decode(part, cells)), cells[part.cells():]
	}
	switch v.example {
	case anyNumber:
		return number{node: cells[0]}
	case anyBoolean:
		return boolean(m.g.Truth(cells[0]))
	case anyList:
		list := m.newList(parts)
		list.frozen = changesRecord
		return list
	case anyObject:
		o := m.newObject()
		for i, key := range v.keys {
			m.setField(o, key, parts[i])
		}
		o.frozen = changesRecord
		return o
	}
	return v.example
}

// isRecord reports whether a value may have copies, or be one.
func isRecord(v value) bool {
	switch v := v.(type) {
	case *array:
		return v.frozen == changesRecord
	case *object:
		return v.frozen == changesRecord
	}
	return false
}

// recordsAt gives the form of the items in the arrays of a site, or nil if those are plain.
func (m *machine) recordsAt(where site) *form {
	if !m.irregular {
		return nil
	}
	return m.remedies.records[where]
}

// admit starts again, with room for v in the arrays of a site. It returns if they have room already, or can have none.
func (m *machine) admit(where site, v value) {
	if !m.irregular {
		return
	}
	if list, isArray := v.(*array); isArray && (list.home != nil || m.lengthLine(list).offset > mostParts) {
		m.makeRagged(where)
	}
	var known form
	if earlier := m.recordsAt(where); earlier != nil {
		known = *earlier
	}
	if wider := m.widened(known, v, 0); wider.variants() > known.variants() {
		m.remedies.records[where] = &wider
		panic(restart{})
	}
}

// allowsHoles reports whether an array's holes are records like its other items.
func (m *machine) allowsHoles(a *array) bool {
	f := m.recordsAt(a.site)
	return f != nil && f.find(variant{example: absent}) >= 0
}

// refuseGaps first tries that.
func (m *machine) refuseGaps(a *array) {
	m.admit(a.site, absent)
	m.refuse(gaps)
}

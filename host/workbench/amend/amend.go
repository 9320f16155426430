// Package amend changes one property in a study's source, and leaves the rest as its author wrote it.
package amend

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Get returns the source of the property at a path, such as sim1, set, dose. It is "" if there is none.
func Get(source string, path ...string) (string, error) {
	at, err := locate(source, path)
	if err != nil || at.found == nil {
		return "", err
	}
	return source[at.found.value:at.found.end], nil
}

// Set gives the property at a path a value, which is source too. It adds any objects that the path needs.
func Set(source, value string, path ...string) (string, error) {
	at, err := locate(source, path)
	if err != nil {
		return "", err
	}
	if at.found != nil {
		return source[:at.found.start] + key(path[len(path)-1]) + ": " + value + source[at.found.end:], nil
	}
	for _, inner := range slices.Backward(at.missing[1:]) {
		value = "{ " + key(inner) + ": " + value + " }"
	}
	return at.object.add(source, key(at.missing[0])+": "+value), nil
}

// Delete removes the property at a path, if it is there.
func Delete(source string, path ...string) (string, error) {
	at, err := locate(source, path)
	if err != nil || at.found == nil {
		return source, err
	}
	if len(at.object.properties) == 1 && strings.TrimSpace(source[at.object.open+1:at.found.start]+source[at.found.next:at.object.close]) == "" {
		return source[:at.object.open+1] + source[at.object.close:], nil
	}
	before, after := source[:at.found.start], source[at.found.next:]
	if strings.HasPrefix(strings.TrimLeft(after, " \t\r"), "\n") && onOwnLine(source, at.found.start) {
		return before[:strings.LastIndexByte(before, '\n')] + after, nil
	}
	return before + strings.TrimLeft(after, " "), nil
}

// place is as far along a path as the source goes.
type place struct {
	object  object
	found   *property
	missing []string
}

func locate(source string, path []string) (place, error) {
	tokens := scan(source)
	current, ok := tokens.study()
	if !ok {
		return place{}, errors.New("the study's object is not written out in this file, so make the change in its code")
	}
	for depth := 0; ; depth++ {
		found, last := current.find(path[depth]), depth == len(path)-1
		switch {
		case found == nil && !current.computed:
			return place{object: current, missing: path[depth:]}, nil
		case found != nil && last:
			return place{object: current, found: found}, nil
		case found == nil || found.inner == nil:
			return place{}, fmt.Errorf("the study works out %s in its code, so make the change there", strings.Join(path[:depth+1], "."))
		}
		current = *found.inner
	}
}

// add puts a property last, on a line of its own if the last one has that.
func (o object) add(source, written string) string {
	if len(o.properties) == 0 {
		return source[:o.open+1] + " " + written + cmp.Or(source[o.open+1:o.close], " ") + source[o.close:]
	}
	last := o.properties[len(o.properties)-1]
	if !onOwnLine(source, last.start) {
		return source[:last.end] + ", " + written + source[last.end:]
	}
	indent := source[strings.LastIndexByte(source[:last.start], '\n'):last.start]
	remark, _, broken := strings.Cut(source[last.next:o.close], "\n")
	if !broken || !strings.HasPrefix(strings.TrimSpace(remark), "//") {
		remark = ""
	}
	return source[:last.end] + "," + remark + indent + written + "," + source[last.next+len(remark):]
}

func onOwnLine(source string, at int) bool {
	return strings.HasSuffix(strings.TrimRight(source[:at], " \t"), "\n")
}

var plainKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func key(name string) string {
	switch {
	case name == "__proto__":
		return "[" + Quote(name) + "]" // written plainly, it would set the object's prototype
	case plainKey.MatchString(name):
		return name
	}
	return Quote(name)
}

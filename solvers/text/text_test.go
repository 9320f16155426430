package text

import "testing"

func TestDecodeFollowsTheByteOrderMark(t *testing.T) {
	for _, data := range []string{"aé", "\xef\xbb\xbfaé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9"} {
		if got, err := Decode([]byte(data)); err != nil || got != "aé" {
			t.Errorf("Decode(%q) = %q, %v", data, got, err)
		}
	}
}

func TestUnknownOffersHelp(t *testing.T) {
	known := []string{"tumour", "drug", "k"}
	for name, want := range map[string]string{
		"tumor": `unknown name "tumor"; did you mean "tumour"?`,
		"DRUG":  `unknown name "DRUG"; did you mean "drug"?`,
		"x":     `unknown name "x"; choose from tumour, drug, k`,
	} {
		if got := Unknown("name", name, known).Error(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

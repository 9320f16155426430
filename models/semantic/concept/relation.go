package concept

// Relation is the type of an edge between concepts. The numbers are stored in index files.
type Relation uint8

// The relations that similarity scores use (Schulz et al. 2011, Table 2).
const (
	IsA Relation = iota
	PartOf
	HasPart
	Regulates
	PositivelyRegulates
	NegativelyRegulates
	HasRole
	HasFunctionalParent
	HasParentHydride
	IsConjugateAcidOf
	IsConjugateBaseOf
	IsEnantiomerOf
	IsSubstituentGroupFrom
	IsTautomerOf
	HasFunction
	HasProcess
	InProcess
	IsPartOf
	Encodes
	InOrganism
	IsLocated

	// Relations is how many there are.
	Relations
)

// Facts that merging uses up.
const (
	alias = Relations + iota
	link
)

var relationNames = [Relations]string{
	"is_a", "part_of", "has_part", "regulates", "positively_regulates", "negatively_regulates",
	"has_role", "has_functional_parent", "has_parent_hydride", "is_conjugate_acid_of", "is_conjugate_base_of",
	"is_enantiomer_of", "is_substituent_group_from", "is_tautomer_of",
	"hasFunction", "hasProcess", "inProcess", "isPartOf", "encodes", "inOrganism", "isLocated",
}

// relationIDs are the Relation Ontology's identifiers, which newer OBO files write in place of names.
var relationIDs = [Relations]string{
	PartOf: "BFO:0000050", HasPart: "BFO:0000051", HasRole: "RO:0000087",
	Regulates: "RO:0002211", NegativelyRegulates: "RO:0002212", PositivelyRegulates: "RO:0002213",
	IsConjugateBaseOf: "RO:0018033", IsConjugateAcidOf: "RO:0018034", IsTautomerOf: "RO:0018036",
	IsSubstituentGroupFrom: "RO:0018037", HasFunctionalParent: "RO:0018038",
	IsEnantiomerOf: "RO:0018039", HasParentHydride: "RO:0018040",
}

func (r Relation) String() string { return relationNames[r] }

// RelationNamed returns the relation with a name or Relation Ontology identifier.
func RelationNamed(name string) (Relation, bool) {
	for r := range Relations {
		if name == relationNames[r] || name == relationIDs[r] && name != "" {
			return r, true
		}
	}
	return 0, false
}

// ID numbers an entry in a store. A concept has the ID of its leading entry.
type ID uint32

// Edge is a relation and the concept at its other end.
type Edge uint32

const relationBits = 5

func newEdge(r Relation, other ID) Edge { return Edge(other)<<relationBits | Edge(r) }

// Relation returns the edge's type.
func (e Edge) Relation() Relation { return Relation(e & (1<<relationBits - 1)) }

// Other returns the concept at the other end.
func (e Edge) Other() ID { return ID(e >> relationBits) }

package sbml_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/models/sbml"
)

func show(m *sbml.Math) string {
	switch m.Op {
	case sbml.Number:
		return fmt.Sprint(m.Value)
	case sbml.Symbol:
		return m.Name
	}
	var args []string
	for _, arg := range m.Args {
		args = append(args, show(arg))
	}
	return m.Op + m.Name + "(" + strings.Join(args, " ") + ")"
}

func ruleOf(mathML string) string {
	return document(`<model><listOfRules><assignmentRule variable="y"><math>` + mathML + `</math></assignmentRule></listOfRules></model>`)
}

func TestFormulas(t *testing.T) {
	for text, want := range map[string]string{
		levelOne("-a^2^b"):                "power(power(minus(a) 2) b)",
		levelOne("a - b - c*d/010"):       "minus(minus(a b) divide(times(c d) 10))",
		levelOne("log(a) + log10(1.e-3)"): "plus(ln(a) log(10 0.001))",
		levelOne("sqr(sqrt(acos(pi)))"):   "power(root(2 arccos(3.141592653589793)) 2)",

		ruleOf(`<cn type="e-notation"> 1.1 <sep/> -3 </cn>`):                                             "0.0011",
		ruleOf(`<cn type="rational">1<sep/>4</cn>`):                                                      "0.25",
		ruleOf(`<cn type="integer" base="16">ff</cn>`):                                                   "255",
		ruleOf(`<apply><root/><degree><cn>3</cn></degree><ci> x </ci></apply>`):                          "root(3 x)",
		ruleOf(`<semantics><apply><log/><ci><![CDATA[x]]></ci></apply></semantics>`):                     "log(10 x)",
		ruleOf(`<piecewise><otherwise><false/></otherwise><piece><ci>a</ci><true/></piece></piecewise>`): "piecewise(a 1 0)",
	} {
		model, err := sbml.Parse("m.xml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := show(model.Rules[0].Math); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

var composed = document(`<model>
<listOfParameters>
  <parameter id="f" value="60"/>
  <parameter id="x"><c:listOfReplacedElements><c:replacedElement c:submodelRef="a" c:portRef="p" c:conversionFactor="f"/></c:listOfReplacedElements></parameter>
  <parameter id="y"><c:replacedBy c:submodelRef="a" c:idRef="v"/></parameter>
</listOfParameters>
<c:listOfSubmodels><c:submodel c:id="a" c:modelRef="inner" c:timeConversionFactor="f">
  <c:listOfDeletions><c:deletion c:metaIdRef="gone"/></c:listOfDeletions></c:submodel></c:listOfSubmodels>
</model>
<c:listOfModelDefinitions><c:modelDefinition id="inner">
<listOfParameters><parameter id="u"/><parameter id="v"/><parameter id="w"/><parameter id="z" metaid="gone"/></listOfParameters>
<listOfRules><rateRule variable="u"><math><apply><plus/><ci>u</ci><ci>v</ci><ci>w</ci>
  <csymbol definitionURL="http://www.sbml.org/sbml/symbols/time"/></apply></math></rateRule></listOfRules>
<c:listOfPorts><c:port c:id="p" c:idRef="u"/></c:listOfPorts>
</c:modelDefinition></c:listOfModelDefinitions>`)

func TestSubmodelsAreMerged(t *testing.T) {
	model, err := sbml.Read(folder("m.xml", composed), "m.xml")
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, parameter := range model.Parameters {
		ids = append(ids, parameter.ID)
	}
	rule := model.Rules[0].Variable + "' = " + show(model.Rules[0].Math)
	if !slices.Equal(ids, []string{"f", "x", "y", "a__w"}) || rule != "x' = divide(times(plus(divide(x f) y a__w divide(time() f)) f) f)" {
		t.Error(ids, rule)
	}
}

func ExampleParse() {
	model, err := sbml.Parse("decay.xml", []byte(`<sbml level="1" version="2"><model>
	  <listOfReactions><reaction name="decay">
	    <listOfReactants><speciesReference species="A"/></listOfReactants>
	    <kineticLaw formula="k * A"/>
	  </reaction></listOfReactions>
	</model></sbml>`))
	if err != nil {
		panic(err)
	}
	reaction := model.Reactions[0]
	fmt.Println(reaction.ID, reaction.Reactants[0].Species, reaction.Rate.Op, reaction.Line)
	// Output: decay A times 2
}

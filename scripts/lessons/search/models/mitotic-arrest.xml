<?xml version="1.0" encoding="UTF-8"?>
<!-- A teaching model. Its numbers are fitted to no data. -->
<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4"
      xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:bqbiol="http://biomodels.net/biology-qualifiers/">
  <model id="mitotic_arrest" name="p53 and p21 hold back mitosis">
    <listOfCompartments>
      <compartment metaid="meta_nucleus" id="nucleus" name="nucleus" size="1">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_nucleus">
          <bqbiol:is><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0005634"/></rdf:Bag></bqbiol:is>
        </rdf:Description></rdf:RDF></annotation>
      </compartment>
    </listOfCompartments>
    <listOfSpecies>
      <species metaid="meta_TP53" id="TP53" name="TP53" compartment="nucleus" initialConcentration="1">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_TP53">
          <bqbiol:is><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/uniprot:P04637"/></rdf:Bag></bqbiol:is>
        </rdf:Description></rdf:RDF></annotation>
      </species>
      <species metaid="meta_p21" id="p21" name="p21" compartment="nucleus" initialConcentration="0">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_p21">
          <bqbiol:is><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/uniprot:P38936"/></rdf:Bag></bqbiol:is>
        </rdf:Description></rdf:RDF></annotation>
      </species>
      <species metaid="meta_CycB" id="CycB" name="cyclin B" compartment="nucleus" initialConcentration="0">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_CycB">
          <bqbiol:is><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/uniprot:P14635"/></rdf:Bag></bqbiol:is>
        </rdf:Description></rdf:RDF></annotation>
      </species>
      <species metaid="meta_MPF" id="MPF" name="Cdk1:cyclin B" compartment="nucleus" initialConcentration="0">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_MPF">
          <bqbiol:hasPart><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/uniprot:P06493"/></rdf:Bag></bqbiol:hasPart>
          <bqbiol:hasPart><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/uniprot:P14635"/></rdf:Bag></bqbiol:hasPart>
        </rdf:Description></rdf:RDF></annotation>
      </species>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="TP53_decay" value="0.05"/>
      <parameter id="k_induce" value="1"/>
      <parameter id="p21_decay" value="0.3"/>
      <parameter id="k_cyclin" value="0.1"/>
      <parameter id="k_bind" value="0.5"/>
      <parameter id="block" value="0.1"/>
      <parameter id="MPF_decay" value="0.2"/>
    </listOfParameters>
    <listOfReactions>
      <reaction metaid="meta_TP53_removal" id="TP53_removal" name="TP53 removal" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_TP53_removal">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0030163"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfReactants><speciesReference species="TP53"/></listOfReactants>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>nucleus</ci><ci>TP53_decay</ci><ci>TP53</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction metaid="meta_p21_synthesis" id="p21_synthesis" name="p21 synthesis" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_p21_synthesis">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0006412"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfProducts><speciesReference species="p21"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="TP53"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>nucleus</ci><ci>k_induce</ci><ci>TP53</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction metaid="meta_p21_degradation" id="p21_degradation" name="p21 degradation" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_p21_degradation">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0030163"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfReactants><speciesReference species="p21"/></listOfReactants>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>nucleus</ci><ci>p21_decay</ci><ci>p21</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction metaid="meta_cyclin_synthesis" id="cyclin_synthesis" name="cyclin synthesis" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_cyclin_synthesis">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0006412"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfProducts><speciesReference species="CycB"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>nucleus</ci><ci>k_cyclin</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction metaid="meta_Cdk1_activation" id="Cdk1_activation" name="Cdk1 activation" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_Cdk1_activation">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0006470"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfReactants><speciesReference species="CycB"/></listOfReactants>
        <listOfProducts><speciesReference species="MPF"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="p21"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><divide/><apply><times/><ci>nucleus</ci><ci>k_bind</ci><ci>CycB</ci><ci>block</ci></apply><apply><plus/><ci>block</ci><ci>p21</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
      <reaction metaid="meta_cyclin_degradation" id="cyclin_degradation" name="cyclin degradation" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_cyclin_degradation">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0030163"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfReactants><speciesReference species="MPF"/></listOfReactants>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>nucleus</ci><ci>MPF_decay</ci><ci>MPF</ci></apply>
        </math></kineticLaw>
      </reaction>
    </listOfReactions>
  </model>
</sbml>

<?xml version="1.0" encoding="UTF-8"?>
<!-- A teaching model. Its numbers are fitted to no data. -->
<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4"
      xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:bqbiol="http://biomodels.net/biology-qualifiers/">
  <model id="erk_cascade" name="Raf, MEK and ERK with negative feedback">
    <listOfCompartments>
      <compartment metaid="meta_cytoplasm" id="cytoplasm" name="cytoplasm" size="1">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_cytoplasm">
          <bqbiol:is><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0005737"/></rdf:Bag></bqbiol:is>
        </rdf:Description></rdf:RDF></annotation>
      </compartment>
    </listOfCompartments>
    <listOfSpecies>
      <species metaid="meta_Raf_P" id="Raf_P" name="Raf-P" compartment="cytoplasm" initialConcentration="0">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_Raf_P">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/uniprot:P04049"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
      </species>
      <species metaid="meta_MEK" id="MEK" name="MEK" compartment="cytoplasm" initialConcentration="1">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_MEK">
          <bqbiol:is><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/uniprot:Q02750"/></rdf:Bag></bqbiol:is>
        </rdf:Description></rdf:RDF></annotation>
      </species>
      <species metaid="meta_MEK_P" id="MEK_P" name="MEK-P" compartment="cytoplasm" initialConcentration="0">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_MEK_P">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/uniprot:Q02750"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
      </species>
      <species metaid="meta_ERK" id="ERK" name="ERK" compartment="cytoplasm" initialConcentration="1">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_ERK">
          <bqbiol:is><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/uniprot:P28482"/></rdf:Bag></bqbiol:is>
        </rdf:Description></rdf:RDF></annotation>
      </species>
      <species metaid="meta_ERK_P" id="ERK_P" name="ERK-P" compartment="cytoplasm" initialConcentration="0">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_ERK_P">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/uniprot:P28482"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
      </species>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="signal" value="0.2"/>
      <parameter id="feedback" value="0.2"/>
      <parameter id="k_on" value="1"/>
      <parameter id="k_off" value="0.2"/>
    </listOfParameters>
    <listOfReactions>
      <reaction metaid="meta_Raf_activation" id="Raf_activation" name="Raf activation" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_Raf_activation">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0006468"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfProducts><speciesReference species="Raf_P"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="ERK_P"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><divide/><apply><times/><ci>cytoplasm</ci><ci>signal</ci><ci>feedback</ci></apply><apply><plus/><ci>feedback</ci><ci>ERK_P</ci></apply></apply>
        </math></kineticLaw>
      </reaction>
      <reaction metaid="meta_Raf_inactivation" id="Raf_inactivation" name="Raf inactivation" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_Raf_inactivation">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0006470"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfReactants><speciesReference species="Raf_P"/></listOfReactants>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cytoplasm</ci><ci>k_off</ci><ci>Raf_P</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction metaid="meta_MEK_phosphorylation" id="MEK_phosphorylation" name="MEK phosphorylation" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_MEK_phosphorylation">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0006468"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfReactants><speciesReference species="MEK"/></listOfReactants>
        <listOfProducts><speciesReference species="MEK_P"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="Raf_P"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cytoplasm</ci><ci>k_on</ci><ci>Raf_P</ci><ci>MEK</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction metaid="meta_MEK_dephosphorylation" id="MEK_dephosphorylation" name="MEK dephosphorylation" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_MEK_dephosphorylation">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0006470"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfReactants><speciesReference species="MEK_P"/></listOfReactants>
        <listOfProducts><speciesReference species="MEK"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cytoplasm</ci><ci>k_off</ci><ci>MEK_P</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction metaid="meta_ERK_phosphorylation" id="ERK_phosphorylation" name="ERK phosphorylation" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_ERK_phosphorylation">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0006468"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfReactants><speciesReference species="ERK"/></listOfReactants>
        <listOfProducts><speciesReference species="ERK_P"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="MEK_P"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cytoplasm</ci><ci>k_on</ci><ci>MEK_P</ci><ci>ERK</ci></apply>
        </math></kineticLaw>
      </reaction>
      <reaction metaid="meta_ERK_dephosphorylation" id="ERK_dephosphorylation" name="ERK dephosphorylation" reversible="false">
        <annotation><rdf:RDF><rdf:Description rdf:about="#meta_ERK_dephosphorylation">
          <bqbiol:isVersionOf><rdf:Bag><rdf:li rdf:resource="https://identifiers.org/GO:0006470"/></rdf:Bag></bqbiol:isVersionOf>
        </rdf:Description></rdf:RDF></annotation>
        <listOfReactants><speciesReference species="ERK_P"/></listOfReactants>
        <listOfProducts><speciesReference species="ERK"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>cytoplasm</ci><ci>k_off</ci><ci>ERK_P</ci></apply>
        </math></kineticLaw>
      </reaction>
    </listOfReactions>
  </model>
</sbml>

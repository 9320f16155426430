<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4">
  <model id="pulse">
    <listOfParameters>
      <parameter id="free" value="1" constant="false"/>
      <parameter id="receptor" value="0" constant="false"/>
      <parameter id="kinase" value="0" constant="false"/>
      <parameter id="ligand" value="1"/>
      <parameter id="inhibitor" value="0"/>
      <parameter id="bind" value="0.1"/>
      <parameter id="activate" value="1"/>
      <parameter id="decay" value="0.1"/>
    </listOfParameters>
    <listOfRules>
      <rateRule variable="free">
        <math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><minus/><apply><times/><ci>bind</ci><ci>ligand</ci><ci>free</ci></apply></apply>
        </math>
      </rateRule>
      <rateRule variable="receptor">
        <math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><minus/>
            <apply><times/><ci>bind</ci><ci>ligand</ci><ci>free</ci></apply>
            <apply><times/><ci>decay</ci><ci>receptor</ci></apply>
          </apply>
        </math>
      </rateRule>
      <rateRule variable="kinase">
        <math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><minus/>
            <apply><divide/>
              <apply><times/><ci>activate</ci><ci>receptor</ci><apply><minus/><cn>1</cn><ci>kinase</ci></apply></apply>
              <apply><plus/><cn>1</cn><ci>inhibitor</ci></apply>
            </apply>
            <apply><times/><cn>0.3</cn><ci>kinase</ci></apply>
          </apply>
        </math>
      </rateRule>
    </listOfRules>
  </model>
</sbml>

<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="tiles" tilewidth="20" tileheight="20" tilecount="6" columns="6">
 <image source="tiles.png" width="120" height="20"/>
 <tile id="0" type="solid"/>
 <tile id="1" type="solid">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,20 20,20 20,0"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="2" type="solid">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,20 20,20 20,10"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="3" type="solid">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,20 20,20 20,0 0,10"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="4" type="platform">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="20" height="6"/>
  </objectgroup>
 </tile>
 <tile id="5" type="block">
  <properties>
   <property name="health" type="int" value="18"/>
   <property name="returns_after" type="int" value="600"/>
  </properties>
 </tile>
</tileset>

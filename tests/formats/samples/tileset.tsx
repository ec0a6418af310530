<?xml version="1.0" encoding="UTF-8"?>
<tileset name="props" tilewidth="8" tileheight="8">
 <tile id="0"><image source="props/barrel.png"/></tile>
 <tile id="1"><image source="props/crate.png"/></tile>
</tileset>

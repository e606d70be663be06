<?xml version="1.0" encoding="UTF-8"?>
<!-- For any system that has Java 25. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>bin</id>
  <formats>
    <format>tar.gz</format>
    <format>zip</format>
  </formats>
  <componentDescriptors>
    <componentDescriptor>src/release/contents.xml</componentDescriptor>
  </componentDescriptors>
  <files>
    <file>
      <source>src/release/bin/kmrank.cmd</source>
      <outputDirectory>bin</outputDirectory>
      <lineEnding>crlf</lineEnding>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>libexec/lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>info.picocli:picocli</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>

<?xml version="1.0" encoding="UTF-8"?>
<!-- For Linux, with its own runtime, which fits the architecture that it was built on. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>linux-${os.arch}</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <componentDescriptors>
    <componentDescriptor>src/release/contents.xml</componentDescriptor>
  </componentDescriptors>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/runtime</directory>
      <outputDirectory>runtime</outputDirectory>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>libexec/lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>info.picocli:picocli</exclude>
        <exclude>org.jcuda:*:jar:windows-x86_64:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tidecube</groupId>
    <artifactId>tidecube</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>compactor</artifactId>
  <description>Decides which segments to merge and which cuboids to build, and does it.</description>

  <dependencies>
    <dependency>
      <groupId>io.tidecube</groupId>
      <artifactId>segment-store</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tidecube</groupId>
      <artifactId>segment-store</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
    </dependency>
  </dependencies>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.verbena</groupId>
    <artifactId>verbena</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>platform</artifactId>
  <description>System calls, raw memory, host topology, and the link between a rank and its launcher</description>

  <properties>
    <verbena.internal>false</verbena.internal>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>mca-params</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <configuration>
            <additionalOptions>
              <additionalOption>--add-exports=java.base/jdk.internal.misc=io.verbena.platform</additionalOption>
              <additionalOption>--add-exports=java.base/jdk.internal.access=io.verbena.platform</additionalOption>
              <additionalOption>--add-exports=java.base/jdk.internal.foreign=io.verbena.platform</additionalOption>
              <additionalOption>--add-exports=java.base/jdk.internal.foreign.abi=io.verbena.platform</additionalOption>
            </additionalOptions>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- javac lets a module see the JDK's internals only without the option "release". -->
          <release combine.self="override"/>
          <source>25</source>
          <target>25</target>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>--add-exports=java.base/jdk.internal.misc=io.verbena.platform</arg>
                <arg>--add-exports=java.base/jdk.internal.access=io.verbena.platform</arg>
                <arg>--add-exports=java.base/jdk.internal.foreign=io.verbena.platform</arg>
                <arg>--add-exports=java.base/jdk.internal.foreign.abi=io.verbena.platform</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <!-- As under plain java, where memory is reached through the public API alone. -->
            <id>without-internals</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>--enable-native-access=ALL-UNNAMED -XX:+UseSerialGC</argLine>
              <reportNameSuffix>plain</reportNameSuffix>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

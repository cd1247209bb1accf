<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="BadTest" time="0.116" tests="2" errors="0" skipped="0" failures="1">
  <testcase name="a" classname="BadTest" time="0.007"/>
  <testcase name="b" classname="BadTest" time="0.006">
    <failure message="no" type="java.lang.AssertionError">java.lang.AssertionError: no
	at BadTest.b(BadTest.java:1)
</failure>
  </testcase>
</testsuite>
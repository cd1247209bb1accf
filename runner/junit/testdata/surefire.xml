<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="OkTest" time="0.182" tests="3" errors="0" skipped="1" failures="0">
  <testcase name="a" classname="OkTest" time="0.01"/>
  <testcase name="b" classname="OkTest" time="0.009"/>
  <testcase name="c" classname="OkTest" time="0">
    <skipped/>
  </testcase>
</testsuite>